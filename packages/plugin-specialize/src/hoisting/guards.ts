import { asMethodCall, CREATING_BUILTIN, describe, FRESH, isCall, isSubtype, ITERATING_METHODS } from '@residuum/core';
import { ITERATOR_METHODS, PRIMITIVE, t, unwrap } from '@residuum/core';
import type { MethodCall, Unit } from '@residuum/core';

/**
 * A check that switches the cache off at run time.
 * - A collection must have the built-in method. A look-alike may run any code between two elements, or keep the callback.
 * - What is iterated must be `pairless`, since a Map makes new pairs each time.
 * - A pattern must not be sticky, since each match would start where the last one ended.
 * - A text must be a string, since a look-alike's `replace` could hold on to a pattern that is kept.
 * - A key must not be `'buffer'`, which would let out the memory of a typed array that is kept.
 */
export interface Guard {
  readonly operand: t.Node;
  readonly kind: 'collection' | 'pairless' | 'pattern' | 'text' | 'key';
  /** Missing for the iterator. */
  readonly method?: string;
}

export function guardsOn(collection: t.Node, method: string | undefined, unit: Unit): Guard[] {
  const node = unwrap(collection);
  const maker = isCall(node) || node.type === 'NewExpression' ? unit.builtins.pathOf(node.callee) : undefined;
  const isLength =
    !method &&
    t.isObjectExpression(node) &&
    node.properties.every((part) => t.isObjectProperty(part, { computed: false }));
  const isKnown =
    isLength ||
    node.type === 'ArrayExpression' ||
    (maker !== undefined && CREATING_BUILTIN.test(maker) && !/^(JSON|Object\.(create|fromEntries))/.test(maker)) ||
    (node.type !== 'ObjectExpression' && isSubtype(describe(node, unit).type, PRIMITIVE | FRESH));
  return isKnown ? [] : [{ operand: collection, kind: 'collection', method }];
}

/** `for (… of items)` and `for (… of items.entries())`. */
export function iterationGuards(iterable: t.Node, unit: Unit): Guard[] {
  const method = asMethodCall(unwrap(iterable));
  const isView =
    method?.call.type === 'CallExpression' &&
    ITERATOR_METHODS.has(method.name) &&
    !unit.builtins.pathOf(method.call.callee);
  return isView && method.receiver.type !== 'Super'
    ? guardsOn(method.receiver, method.name, unit)
    : guardsOn(iterable, undefined, unit);
}

/** Wrapping `a?.b` in `a?.b.map(…)` would end the chain early. */
export const canWrapReceiver = ({ call, receiver }: MethodCall): boolean =>
  receiver.type !== 'Super' &&
  (!receiver.type.startsWith('Optional') || t.isOptionalMemberExpression(call.callee, { optional: true }));

/** The call that takes a function as its callback, if a built-in would be done with it when it returns. */
export function callbackUse(callback: t.Node, unit: Unit): { call: t.Node; guards: Guard[] } | undefined {
  const argument = unit.scopes.wrapped(callback);
  const method = asMethodCall(unit.scopes.parentOf(argument));
  if (!method) return undefined;
  const { call, receiver, name } = method;
  const [first, second] = call.arguments;
  if (unit.builtins.pathOf(call.callee) === 'Array.from' && first && second === argument && !t.isSpreadElement(first)) {
    return { call, guards: iterationGuards(first, unit) };
  }
  const callsBack = ITERATING_METHODS.has(name) || name === 'sort' || name === 'toSorted';
  if (!callsBack || first !== argument || !canWrapReceiver(method)) return undefined;
  return unit.builtins.isIntact(`Array.prototype.${name}`)
    ? { call, guards: guardsOn(receiver, name, unit) }
    : undefined;
}
