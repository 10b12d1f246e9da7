import type { t } from '../babel';
import { walk } from '../walk';

/** Comments that minifiers keep, and pragmas that later tools read. */
export const mustSurvive = ({ value }: t.Comment): boolean => /^!|@(license|preserve|copyright|cc_on|jsx)/i.test(value);

/** The comments on and inside some code that must not go with it. */
export function survivingComments(root: t.Node): t.Comment[] {
  const found = new Set<t.Comment>();
  walk(root, ({ leadingComments, innerComments, trailingComments }) => {
    for (const comments of [leadingComments, innerComments, trailingComments])
      for (const comment of comments ?? []) if (mustSurvive(comment)) found.add(comment);
  });
  return [...found];
}
