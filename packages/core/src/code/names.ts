import { t } from '../babel';
import type { Scopes } from '../scopes/scopes';

const NOT_IN_NAME = /[^\p{ID_Continue}$]+/gu;
const UNDECLARABLE = new Set(['undefined', 'NaN', 'Infinity', 'arguments', 'eval', 'async']);

/** Any text, such as a property key, as something that can be declared. */
export function toName(hint: string): string {
  const name = hint.replace(NOT_IN_NAME, '_').slice(0, 40).replace(NOT_IN_NAME, '');
  return t.isValidIdentifier(name) && !UNDECLARABLE.has(name) ? name : `_${name}`;
}

/** Hands out readable names that clash with nothing: `item`, `item2`, `item3`. */
export class Names {
  private readonly taken = new Set<string>();
  private readonly counts = new Map<string, number>();

  constructor(private readonly isTakenOutside: (name: string) => boolean = () => false) {}

  /** Names that differ from every name in the file, for declarations that any of its code may see. */
  static forFile(scopes: Scopes): Names {
    const names = new Names();
    for (const { name } of scopes.allBindings()) names.reserve(name);
    for (const name of scopes.globals.keys()) names.reserve(name);
    return names;
  }

  has(name: string): boolean {
    return this.taken.has(name) || this.isTakenOutside(name);
  }

  reserve(name: string): void {
    this.taken.add(name);
  }

  fresh(hint: string): string {
    const base = toName(hint);
    let count = this.counts.get(base) ?? 1;
    const numbered = (): string => (count === 1 ? base : `${base}${/\d$/.test(base) ? '_' : ''}${count}`);
    while (this.has(numbered())) count++;
    this.counts.set(base, count);
    this.reserve(numbered());
    return numbered();
  }
}
