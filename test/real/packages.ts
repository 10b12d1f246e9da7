export interface RealPackage {
  /** The packages to optimise, each with the files of it that the work loads. */
  readonly files: Record<string, RegExp>;
  /** Small enough for every run of the tests. */
  readonly quick?: true;
}

/** Each has a script of the same name in ./work. */
export const PACKAGES: Record<string, RealPackage> = {
  babel: { files: { '@babel/parser': /^lib\/.*\.js$/, '@babel/generator': /^lib\/.*\.js$/ }, quick: true },
  marked: { files: { marked: /^lib\/marked\.esm\.js$/ }, quick: true },
  lodash: { files: { lodash: /^lodash\.js$/ }, quick: true },
  eslint: { files: { eslint: /^lib\/.*\.js$/ } },
  prettier: { files: { prettier: /^(index|doc|plugins\/(babel|estree|typescript|markdown|yaml))\.mjs$/ } },
  typescript: { files: { typescript: /^lib\/typescript\.js$/ } },
};
