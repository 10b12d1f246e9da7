import type { t } from '../babel';
import type { Unit } from '../unit';
import { isCall, memberName, type Member } from '../walk';
import { ownMethodsBehind } from './footprint';
import { COPYING_METHODS } from './methods';
import { asMethodCall, calleePath, constantValue, functionBehind, returnedExpressions } from './sources';

const MOST_CALLS = 3;
const MAKERS: Readonly<Record<'length' | 'size', RegExp>> = {
  length: /^(\w*Array(\.(from|of))?|Object\.(keys|values|entries))$/,
  size: /^(Map|Set)$/,
};

function isCountedBy(key: keyof typeof MAKERS, expression: t.Node, unit: Unit, callsLeft: number): boolean {
  const node = constantValue(expression, unit);
  if (!isCall(node) && node.type !== 'NewExpression') return key === 'length' && node.type === 'ArrayExpression';
  const path = calleePath(node.callee, unit);
  if (path !== undefined) return MAKERS[key].test(path);
  const method = asMethodCall(node);
  if (method) {
    const givesArray = COPYING_METHODS.has(method.name) || method.name === 'sort' || method.name === 'reverse';
    return key === 'length' && givesArray && ownMethodsBehind(method, unit).length === 0;
  }
  const fn = isCall(node) && callsLeft > 0 ? functionBehind(node.callee, unit) : undefined;
  return !!fn && returnedExpressions(fn).every((value) => isCountedBy(key, value, unit, callsLeft - 1));
}

/** The `length` of an array, or the `size` of a Map or a Set. A record can hold any object under those names. */
export function isCount(member: Member, unit: Unit): boolean {
  const key = memberName(member);
  return (key === 'length' || key === 'size') && isCountedBy(key, member.object, unit, MOST_CALLS);
}
