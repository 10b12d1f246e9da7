interface Rule {
  readonly label: string;
  readonly minLength: number;
  readonly contains?: string;
}

/* @specialize schema */
export function validate(schema: Readonly<Record<string, Rule>>, values: Record<string, string>): string[] {
  const problems: string[] = [];
  for (const [key, rule] of Object.entries(schema)) {
    const value = values[key];
    if (value.length < rule.minLength) problems.push(`${rule.label} needs ${rule.minLength} characters`);
    else if (rule.contains && !value.includes(rule.contains)) problems.push(`${rule.label} needs ${rule.contains}`);
  }
  return problems;
}
