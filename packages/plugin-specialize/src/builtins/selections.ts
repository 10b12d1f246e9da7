import { isMember, isWriteTarget, memberName, t } from '@residuum/core';
import type { Machine } from '../machine/machine';
import type { SourceModule } from '../world/source-module';

/** A callback that is written in place and has no parameter for the array. */
const isBlind = (node: t.Node | undefined): boolean =>
  t.isArrowFunctionExpression(node) && node.params.length <= 2 && !node.params.some((param) => t.isRestElement(param));

function linksAfter(call: t.Node, module: SourceModule): number {
  const member = module.scopes.parentOf(call);
  if (member?.type !== 'MemberExpression' || member.object !== call) return 0;
  const [name, next] = [memberName(member), module.scopes.parentOf(member)];
  if (name === 'length') return isWriteTarget(member, next, module.scopes) ? 0 : 1;
  if (next?.type !== 'CallExpression' || next.callee !== member || next.arguments.length > 1) return 0;
  const [argument] = next.arguments;
  if (name === 'join') return !argument || t.isStringLiteral(argument) ? 1 : 0;
  if (!isBlind(argument)) return 0;
  return name === 'map' || name === 'filter' ? 1 + linksAfter(next, module) : name === 'forEach' ? 1 : 0;
}

/**
 * How many links of a chain follow the `filter` call at hand without seeing the array that it gives. For those,
 * the array can be the static items with a run-time flag each, so that they stay static.
 */
export function linksAfterFilter(m: Machine): number {
  const call = m.call as t.Node;
  if (!t.isCallExpression(call) || !isMember(call.callee) || memberName(call.callee) !== 'filter') return 0;
  return Math.max(0, ...[...m.world.imports.modules].map((module) => linksAfter(call, module)));
}
