import { parse } from '@babel/parser';
import * as t from '@babel/types';

const isWritten = (node: t.Node) => t.isLiteral(node) || t.isObjectExpression(node) || t.isArrayExpression(node);

/** Puts `@specialize` on every call by name that has a literal among its arguments. */
export function markCalls(source: string): string {
  const insertions: [position: number, text: string][] = [];
  t.traverseFast(parse(source, { sourceType: 'unambiguous' }), (node) => {
    if (!t.isCallExpression(node) || !t.isIdentifier(node.callee) || node.callee.name === 'require') return;
    if (node.arguments.some(isWritten)) insertions.push([node.start ?? 0, '(/* @specialize */ '], [node.end ?? 0, ')']);
  });
  let from = 0;
  const pieces = insertions
    .sort(([a], [b]) => a - b)
    .map(([position, text]) => source.slice(from, (from = position)) + text);
  return pieces.join('') + source.slice(from);
}
