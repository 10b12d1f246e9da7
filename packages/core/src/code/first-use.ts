import { t } from '../babel';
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

// typeof a !== 'object' && typeof a !== 'function'
// The test under which a result that depends on `a` can be kept whatever other code does.
export function arePrimitives(values: readonly (() => t.Expression)[]): t.Expression {
  const [first = literal(true), ...rest] = values.flatMap((value) =>
    ['object', 'function'].map((tag) => t.binaryExpression('!==', t.unaryExpression('typeof', value()), literal(tag))),
  );
  return rest.reduce<t.Expression>((all, test) => t.logicalExpression('&&', all, test), first);
}
