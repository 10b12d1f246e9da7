import type { t } from '../babel';
import { walk } from '../walk';

/** Comments that minifiers keep, and pragmas that later tools read. */
export const mustSurvive = ({ value }: t.Comment): boolean => /^!|@(license|preserve|copyright|cc_on|jsx)/i.test(value);

const isAboutTheFile = (comment: t.Comment): boolean =>
  mustSurvive(comment) || /@(flow|ts-(no)?check|\w+-environment)\b|^\/\s*<reference\b/.test(comment.value);

/** Gives the comments that count only at the top of a file to the program, so that no new code gets above them. */
export function pinHeader(program: t.Program): void {
  const comments = program.directives.length > 0 ? [] : (program.body[0]?.leadingComments ?? []);
  const header = comments.slice(0, comments.findLastIndex(isAboutTheFile) + 1);
  if (header.length > 0) program.leadingComments = header;
}

/** The comments on and inside some code that must not go with it. */
export function survivingComments(root: t.Node): t.Comment[] {
  const found = new Set<t.Comment>();
  walk(root, ({ leadingComments, innerComments, trailingComments }) => {
    for (const comments of [leadingComments, innerComments, trailingComments])
      for (const comment of comments ?? []) if (mustSurvive(comment)) found.add(comment);
  });
  return [...found];
}
