import { t } from '../babel';
import { describe } from '../describe';
import { functionBehind, returnedExpressions } from '../footprint/sources';
import { isSubtype, NUMBER, NUMERIC, STRING } from '../types';
import type { Unit } from '../unit';
import { isCall, unwrap } from '../walk';
import { literal } from './literals';

/** Where the result of work that runs at its first use is kept. Each call gives a new node. */
export interface FirstUse {
  value(): t.Identifier | t.MemberExpression;
  ready(): t.Identifier | t.MemberExpression;
}

// ready ? value : (value = work(), ready = true, value)
// The flag is set last, so work that throws runs again. `keep` can refuse a result at run time.
export function atFirstUse(slot: FirstUse, store: t.Expression, keep: t.Expression = literal(true)): t.Expression {
  const run = t.sequenceExpression([store, t.assignmentExpression('=', slot.ready(), keep), slot.value()]);
  return t.conditionalExpression(slot.ready(), slot.value(), run);
}

/** What to keep in the slot until then, if anything: V8 boxes a number that shares its place with `undefined`. */
export function startValue(value: t.Node, unit: Unit): t.Expression | undefined {
  const node = unwrap(value);
  const fn = isCall(node) ? functionBehind(node.callee, unit) : undefined;
  const types = (fn ? returnedExpressions(fn) : [node]).map((result) => describe(result, unit).type);
  return types.some((type) => type & NUMBER && isSubtype(type, NUMERIC | STRING)) ? literal(0) : undefined;
}

// typeof a !== 'object' && typeof a !== 'function'
// The test under which a result that depends on `a` can be kept whatever other code does.
export function arePrimitives(values: readonly (() => t.Expression)[]): t.Expression {
  const [first = literal(true), ...rest] = values.flatMap((value) =>
    ['object', 'function'].map((tag) => t.binaryExpression('!==', t.unaryExpression('typeof', value()), literal(tag))),
  );
  return rest.reduce<t.Expression>((all, test) => t.logicalExpression('&&', all, test), first);
}
