import { firstAtLeast, PURE_CALL, mustSurvive, walk, type t, type Unit } from '@residuum/core';

/** Besides what minifiers keep: other notices, and pragmas that speak of the whole file. */
const NOTICE = /^[*\s]*!|@(flow|ts-nocheck)\b|copyright|SPDX-|^\/\s*<reference/i;
const survives = (comment: t.Comment): boolean => mustSurvive(comment) || NOTICE.test(comment.value);

/**
 * Babel gives a comment to the statements on both sides, so one about removed code would pass to
 * its neighbour. For `#__PURE__` or an annotation, that would be a false statement.
 */
export function dropCommentsOf(node: t.Node, previous: t.Node | undefined): void {
  const drop = (comment: t.Comment): void => void (comment.ignore ||= !survives(comment));
  const sharesLine = (comment: t.Comment, before: t.Node | undefined): boolean =>
    !!before?.loc && comment.loc?.start.line === before.loc.end.line && comment.type === 'CommentLine';
  for (const comment of node.leadingComments ?? []) if (!sharesLine(comment, previous)) drop(comment);
  for (const comment of node.trailingComments ?? []) if (sharesLine(comment, node)) drop(comment);
}

/** For code that takes the place of `node` but starts with another call. */
export function passComments(node: t.Node, first: t.Node, last: t.Node): void {
  for (const comment of node.leadingComments ?? []) comment.ignore ||= PURE_CALL.test(comment.value);
  if (first !== node) first.leadingComments = node.leadingComments;
  if (last !== node) last.trailingComments = node.trailingComments;
}

/** Moves licences that stood in removed code to the top of the file. */
export function rescueComments({ file, program }: Unit): void {
  const lost = new Set(file.comments?.filter(survives));
  if (lost.size === 0) return;
  const starts = [...lost].map(({ start }) => start ?? 0);
  walk(program, ({ leadingComments, innerComments, trailingComments, start, end }) => {
    if (leadingComments || innerComments || trailingComments) {
      for (const comment of [leadingComments, innerComments, trailingComments].flat())
        if (comment) lost.delete(comment);
    }
    return lost.size > 0 && (starts[firstAtLeast(starts, start ?? 0)] ?? Infinity) < (end ?? Infinity);
  });
  const first = program.directives[0] ?? program.body[0];
  if (lost.size === 0) return;
  if (first) first.leadingComments = [...lost, ...(first.leadingComments ?? [])];
  else program.innerComments = [...lost, ...(program.innerComments ?? [])];
}
