import { canDrop, decide, describe, isSubtype, locatedAt, NULLISH, STRINGABLE, t, unwrap } from '@residuum/core';
import type { Folder } from './folder';

/** Whether the right side of a logical operator always runs (true), never runs (false) or may (undefined). */
export function reachesRight(folder: Folder, operator: string, left: t.Node): boolean | undefined {
  if (operator === '??') return decide(folder.typeOf(left), NULLISH);
  const outcome = folder.facts.outcomeOf(left);
  return outcome === undefined ? undefined : outcome === (operator === '&&');
}

/** Whether comparing the operands can neither run code nor throw. */
function comparesQuietly(folder: Folder, { operator, left, right }: t.BinaryExpression): boolean {
  if (operator === '===' || operator === '!==') return true;
  if (!/^([=!]=|[<>]=?)$/.test(operator)) return false;
  const [a, b] = [folder.typeOf(left), folder.typeOf(right)];
  return isSubtype(a | b, STRINGABLE) || (/^[=!]/.test(operator) && (isSubtype(a, NULLISH) || isSubtype(b, NULLISH)));
}

/**
 * The parts of an expression that must still run when its value is known, in order and not yet folded.
 *
 * typeof next() === 'array'  →  next()
 */
export function residueOf(folder: Folder, expression: t.Node): t.Expression[] {
  const node = unwrap(expression) as t.Expression;
  const within = (...parts: t.Node[]): t.Expression[] => parts.flatMap((part) => residueOf(folder, part));
  switch (node.type) {
    case 'UnaryExpression': {
      // `typeof` shields a missing global.
      const shields = node.operator === 'typeof' && unwrap(node.argument).type === 'Identifier';
      if (/^(!|void|typeof)$/.test(node.operator) && !shields) return within(node.argument);
      break;
    }
    case 'BinaryExpression':
      if (comparesQuietly(folder, node)) return within(node.left, node.right);
      break;
    case 'SequenceExpression':
      return within(...node.expressions);
    case 'LogicalExpression': {
      const reaches = reachesRight(folder, node.operator, node.left);
      const right = reaches === false ? [] : within(node.right);
      return reaches || right.length === 0 ? [...within(node.left), ...right] : [node];
    }
    case 'ConditionalExpression': {
      const outcome = folder.facts.outcomeOf(node.test);
      if (outcome !== undefined) return within(node.test, outcome ? node.consequent : node.alternate);
      return within(node.consequent, node.alternate).length === 0 ? within(node.test) : [node];
    }
    case 'CallExpression':
      if (folder.facts.harmless.has(node)) return within(...node.arguments);
      break;
    case 'OptionalMemberExpression':
    case 'OptionalCallExpression': {
      const root = missingRootOf(folder, node);
      if (root) return within(root);
    }
  }
  return canDrop(describe(node, folder.unit).effects) ? [] : [node];
}

export type Link = t.OptionalMemberExpression | t.OptionalCallExpression;

export const isLink = (node: t.Node): node is Link =>
  node.type === 'OptionalMemberExpression' || node.type === 'OptionalCallExpression';

export const innerOf = (link: Link): t.Expression =>
  link.type === 'OptionalCallExpression' ? (link.callee as t.Expression) : link.object;

/** What a chain starts with, if that is always `null` or `undefined` and so ends it. */
export function missingRootOf(folder: Folder, chain: Link): t.Expression | undefined {
  const inner = innerOf(chain);
  if (isLink(inner)) return missingRootOf(folder, inner);
  return chain.optional && decide(folder.typeOf(inner), NULLISH) ? inner : undefined;
}

export function sequenceOf(origin: t.Node, parts: readonly t.Expression[]): t.Expression {
  const [first] = parts;
  return first && parts.length === 1 ? first : locatedAt(origin, t.sequenceExpression([...parts]));
}
