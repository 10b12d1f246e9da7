export type Rule =
  | { readonly type: 'string'; readonly minLength?: number }
  | { readonly type: 'number'; readonly min?: number }
  | { readonly type: 'array' };

export type Schema = Readonly<Record<string, Rule>>;

/* @specialize schema */
export function validate(schema: Schema, value: Record<string, unknown>): string[] {
  if (value === null) throw new TypeError('there is nothing to validate');
  const problems: string[] = [];
  for (const [key, rule] of Object.entries(schema)) {
    const field = value[key];
    if (rule.type === 'array') {
      if (!Array.isArray(field)) problems.push(`${key} must be a list`);
    } else if (typeof field !== rule.type) {
      problems.push(`${key} must be a ${rule.type}`);
    } else if (rule.type === 'string' && (field as string).length < (rule.minLength ?? 0)) {
      problems.push(`${key} is too short`);
    } else if (rule.type === 'number' && rule.min !== undefined && (field as number) < rule.min) {
      problems.push(`${key} is too small`);
    }
  }
  return problems;
}
