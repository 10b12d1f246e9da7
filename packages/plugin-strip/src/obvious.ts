import {
  definitionOf,
  isConstant,
  isMember,
  memberName,
  PRIMITIVE,
  PRIMITIVES,
  STANDARD_GLOBALS,
  unwrap,
} from '@residuum/core';
import type { Binding, Obstacle, t, Unit } from '@residuum/core';

const PRIMITIVE_METHODS = new Set(
  [...PRIMITIVES].flatMap(([name, { receiver = 0 }]) => (receiver & PRIMITIVE ? name.split('.').slice(-1) : [])),
);

function rootOf(expression: t.Node): t.Node {
  let node = unwrap(expression);
  while (isMember(node)) node = unwrap(node.object);
  return node;
}

const isOwnCode = (binding: Binding | undefined): boolean =>
  !!binding && isConstant(binding) && /Function|Class/.test(definitionOf(binding)?.type ?? '');

/**
 * Most statements call or write something that the file cannot see into. This finds those from
 * their syntax, so that they cost no analysis. Saying nothing is always right.
 */
export function obviousObstacle(
  node: t.Node,
  { scopes }: Unit,
  isUsed: (binding: Binding) => boolean,
): Obstacle | undefined {
  switch (node.type) {
    case 'AwaitExpression':
    case 'YieldExpression':
      return 'leaves';
    case 'AssignmentExpression':
    case 'UpdateExpression': {
      const root = rootOf(node.type === 'UpdateExpression' ? node.argument : node.left);
      const binding = scopes.referenceOf(root)?.binding;
      const isSeen = root.type === 'Identifier' ? !binding || isUsed(binding) : root.type === 'ThisExpression';
      return isSeen ? 'writes' : undefined;
    }
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression': {
      const callee = unwrap(node.callee);
      const root = rootOf(callee);
      if (root.type === 'ThisExpression' || root.type === 'Super') return 'calls';
      if (root.type !== 'Identifier') return undefined;
      const binding = scopes.referenceOf(root)?.binding;
      if (!binding) return STANDARD_GLOBALS.has(root.name) ? undefined : 'calls';
      if (isOwnCode(binding)) return undefined;
      if (!isMember(callee) || binding.kind === 'import') return 'calls';
      const mayBeOnPrimitive = unwrap(callee.object) === root && PRIMITIVE_METHODS.has(memberName(callee) ?? '');
      return mayBeOnPrimitive || (definitionOf(binding) && !isUsed(binding)) ? undefined : 'calls';
    }
    default:
      return undefined;
  }
}
