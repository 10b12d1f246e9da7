import type { ModuleLoader } from './modules';
import { didYouMean } from './suggest';

/** Options that every pass and the preset take. */
export interface CommonOptions {
  /** An annotation that has no effect fails the build. */
  readonly strict?: boolean;
  /** Report the bytes that each site adds. This prints the code involved, so it is off by default. */
  readonly sizes?: boolean;
  /** Given by hosts that can follow imports. */
  readonly modules?: ModuleLoader;
}

export interface OptionRule {
  /** Ends the sentence "The option must be …". */
  readonly expected: string;
  readonly accepts: (value: unknown) => boolean;
}

export type OptionRules<Options> = { readonly [Name in keyof Options]-?: OptionRule };

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const FLAG: OptionRule = { expected: 'true or false', accepts: (value) => typeof value === 'boolean' };

export const COUNT: OptionRule = {
  expected: 'a positive whole number',
  accepts: (value) => Number.isSafeInteger(value) && Number(value) > 0,
};

export const COMMON_RULES: OptionRules<CommonOptions> = {
  strict: FLAG,
  sizes: FLAG,
  modules: { expected: 'a module loader', accepts: (value) => isRecord(value) && typeof value['load'] === 'function' },
};

export function checkOptions(owner: string, options: object, rules: Readonly<Record<string, OptionRule>>): void {
  for (const [name, value] of Object.entries(options)) {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (!rule) throw new Error(`${owner}: unknown option \`${name}\`.${didYouMean(name, Object.keys(rules))}`);
    if (value !== undefined && !rule.accepts(value))
      throw new Error(`${owner}: the option \`${name}\` must be ${rule.expected}.`);
  }
}
