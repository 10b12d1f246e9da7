import { t } from '../babel';
import { childKeys, contains, slotsOf, walk } from '../walk';

const isCast = ({ type }: t.Node): boolean => type === 'TSAsExpression' || type === 'TSSatisfiesExpression';
const isLessThan = (node: t.Node): boolean => node.type === 'BinaryExpression' && node.operator === '<';
const isGreaterThan = (node: t.Node): boolean => node.type === 'BinaryExpression' && node.operator.startsWith('>');

/** Puts parentheses around the first node that matches among those that end where `node` does. */
function closeOff(node: t.Expression, matches: (inner: t.Node) => boolean): t.Expression {
  if (matches(node)) return t.parenthesizedExpression(node);
  if (node.type === 'BinaryExpression' || node.type === 'LogicalExpression') node.right = closeOff(node.right, matches);
  return node;
}

/**
 * Babel prints `a | (b as T) | c` and `f((a < b), c > (d || e))` without the parentheses that TypeScript needs,
 * which would then read `T | c` and `<b, c>` as types. Says whether it added any.
 */
export function keepTypesApart(program: t.Program): boolean {
  let changed = false;
  const note = (found: boolean): boolean => ((changed ||= found), found);
  walk(program, (node) => {
    if (node.type === 'BinaryExpression' && /^[|&>]/.test(node.operator) && t.isBinary(node.left)) {
      node.left = closeOff(node.left, (inner) => note(isCast(inner) || isLessThan(inner)));
    }
    if (!/^(Array|Sequence|New|Call|OptionalCall)Expression$/.test(node.type)) return;
    const items = slotsOf(node)[childKeys(node).find((key) => /^(elements|expressions|arguments)$/.test(key)) ?? ''];
    if (!Array.isArray(items) || items.length < 2 || !items.some((item) => t.isBinary(item))) return;
    const last = items.findLastIndex((item) => item && contains(item, isGreaterThan, (inner) => t.isBinary(inner)));
    items.forEach((item, index) => {
      if (index < last && t.isBinary(item)) items[index] = closeOff(item, (inner) => note(isLessThan(inner)));
    });
  });
  return changed;
}
