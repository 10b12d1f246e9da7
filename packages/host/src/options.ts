import { createFilter } from '@rollup/pluginutils';
import { checkOptions, FLAG, isRecord, type OptionRule, type OptionRules } from '@residuum/core';
import { checkPresetOptions, type Options } from '@residuum/preset';
import { version } from '../../../package.json';
import { isInPackage, isSourcePath } from './syntax';

/** Globs, relative to the working directory, or regular expressions over the absolute path. */
export type Patterns = string | RegExp | readonly (string | RegExp)[];

interface OwnOptions {
  /** The files to optimise. By default, every JavaScript and TypeScript file. */
  readonly include?: Patterns;
  /** The files to leave alone. Files in node_modules are also left alone, unless `include` names node_modules. */
  readonly exclude?: Patterns;
  /** `false` keeps every pass within one file. */
  readonly followImports?: boolean;
  /** As in Babel. */
  readonly assumptions?: { readonly pureGetters?: boolean };
  /** Print no summary. Warnings are still printed. */
  readonly quiet?: boolean;
}

/** The preset's options, and those of every host. */
export interface HostOptions extends OwnOptions, Omit<Options, 'modules'> {}

const listOf = (patterns: Patterns | undefined): (string | RegExp)[] => [patterns ?? []].flat();

const PATTERNS: OptionRule = {
  expected: 'a glob, a regular expression or a list of them',
  accepts: (value) => [value].flat().every((pattern) => typeof pattern === 'string' || pattern instanceof RegExp),
};

const OWN_RULES: OptionRules<OwnOptions> = {
  include: PATTERNS,
  exclude: PATTERNS,
  followImports: FLAG,
  assumptions: { expected: 'an object such as `{ pureGetters: true }`', accepts: isRecord },
  quiet: FLAG,
};

/** Throws on an unknown or ill-typed option. */
export function checkHostOptions(options: HostOptions): void {
  checkPresetOptions(options, OWN_RULES);
  checkOptions('residuum (assumptions)', options.assumptions ?? {}, { pureGetters: FLAG });
}

/** Globs start from `root`, or from the working directory. */
export const patternFilter = (include?: Patterns, exclude?: Patterns, root?: string): ((path: string) => boolean) =>
  createFilter(include, exclude, { resolve: root });

/** Which files a host optimises. */
export function fileFilter({ include, exclude }: HostOptions, root?: string): (path: string) => boolean {
  const packagePatterns = listOf(include).filter((pattern) => String(pattern).includes('node_modules'));
  const inProject = patternFilter(include, exclude, root);
  const inPackages = packagePatterns.length > 0 ? patternFilter(packagePatterns, exclude, root) : () => false;
  return (path) => isSourcePath(path) && (isInPackage(path) ? inPackages(path) : inProject(path));
}

/** Everything besides the files that decides the output, for cache keys. */
export const configurationOf = (options: HostOptions): string =>
  JSON.stringify([version, { ...options, include: undefined, exclude: undefined, quiet: undefined }]);
