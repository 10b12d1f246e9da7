import { closest } from 'fastest-levenshtein';

/** The end of a message about a name that is not among the valid ones. */
export const didYouMean = (name: string, valid: readonly string[]): string =>
  valid.length === 0 ? '' : ` Did you mean \`${closest(name, valid)}\`?`;
