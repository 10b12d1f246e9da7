import { asMethodCall, CREATING_BUILTIN, describe, FRESH, isCall, isSubtype, ITERATING_METHODS } from '@residuum/core';
import { ITERATOR_METHODS, STRING, t, unwrap } from '@residuum/core';
import { ANY_DEPTH, calleePath, constantValue, isMember, isReadingMethod, PRIMITIVE, walk } from '@residuum/core';
import type { MethodCall, Unit } from '@residuum/core';
import { ReadOnlyProof } from './read-only';

/**
 * A check that switches the cache off at run time.
 * - A collection must have the built-in method. A look-alike may run any code between two elements, or keep the callback.
 * - A key must not be `'buffer'`, which would let out the memory of a typed array that is kept.
 */
export interface Guard {
  readonly operand: t.Node;
  readonly kind: 'collection' | 'key';
  /** Missing for the iterator. */
  readonly method?: string;
}

function guardsOn(collection: t.Node, method: string | undefined, unit: Unit): Guard[] {
  const node = unwrap(collection);
  const maker = isCall(node) || node.type === 'NewExpression' ? unit.builtins.pathOf(node.callee) : undefined;
  const isKnown =
    node.type === 'ArrayExpression' ||
    (maker !== undefined && CREATING_BUILTIN.test(maker) && !/^(JSON|Object\.(create|fromEntries))/.test(maker)) ||
    (node.type !== 'ObjectExpression' && isSubtype(describe(node, unit).type, STRING | FRESH));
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
const canWrapReceiver = ({ call, receiver }: MethodCall): boolean =>
  receiver.type !== 'Super' &&
  (!receiver.type.startsWith('Optional') || t.isOptionalMemberExpression(call.callee, { optional: true }));

/**
 * For work whose result is let out. A look-alike's `get` or `search` may make a new object each time, where the
 * built-in gives an old one or a primitive. Gives nothing if a call cannot be guarded.
 */
export function lookAlikeGuards(code: readonly t.Node[], unit: Unit): Guard[] | undefined {
  const methods: MethodCall[] = [];
  const collect = (node: t.Node): void => {
    const method = asMethodCall(node);
    if (!method || !isReadingMethod(method.name) || isKnownBuiltIn(method, unit)) return;
    if (!new ReadOnlyProof(unit).value(node, ANY_DEPTH)) methods.push(method);
  };
  for (const root of code) walk(root, collect);
  if (!methods.every(canWrapReceiver)) return undefined;
  return methods.map(({ receiver, name }) => ({ operand: receiver, kind: 'collection', method: name }));
}

const isKnownBuiltIn = ({ call, receiver, name }: MethodCall, unit: Unit): boolean =>
  calleePath(call.callee, unit) !== undefined || guardsOn(constantValue(receiver, unit), name, unit).length === 0;

const COPIES_TYPED_ARRAY = /^(filter|map|slice|toReversed|toSorted|with)$/;

export function mayMakeTypedArray(node: t.Node, unit: Unit): boolean {
  if (!isCall(node) && node.type !== 'NewExpression') return false;
  const method = asMethodCall(node);
  const copies = !!method && COPIES_TYPED_ARRAY.test(method.name) && !isKnownBuiltIn(method, unit);
  return copies || /^\w+Array\b/.test(unit.builtins.pathOf(node.callee) ?? '');
}

/** For a member expression or a property of a pattern. */
export function keyGuards(read: t.Node, unit: Unit): Guard[] {
  const isPattern = read.type === 'ObjectProperty' && t.isObjectPattern(unit.scopes.parentOf(read));
  const key = isMember(read) ? read.computed && read.property : isPattern && read.computed && read.key;
  if (!key || t.isStringLiteral(key) || isSubtype(describe(key, unit).type, PRIMITIVE & ~STRING)) return [];
  const isStore = t.isAssignmentExpression(unit.scopes.parentOf(read), { operator: '=', left: read });
  const staysIn = isMember(read) && (isStore || new ReadOnlyProof(unit).value(read, 1));
  return staysIn ? [] : [{ operand: key, kind: 'key' }];
}

/** The call that takes a function as its callback, if a built-in would be done with it when it returns. */
export function callbackUse(callback: t.Node, unit: Unit): { call: t.Node; guards: Guard[] } | undefined {
  const argument = unit.scopes.wrapped(callback);
  const method = asMethodCall(unit.scopes.parentOf(argument));
  if (!method) return undefined;
  const { call, receiver, name } = method;
  const [first, second] = call.arguments;
  if (unit.builtins.pathOf(call.callee) === 'Array.from' && first && second === argument && !t.isSpreadElement(first)) {
    const isLength =
      t.isObjectExpression(first) && first.properties.every((part) => t.isObjectProperty(part, { computed: false }));
    return { call, guards: isLength ? [] : iterationGuards(first, unit) };
  }
  const callsBack = ITERATING_METHODS.has(name) || name === 'sort' || name === 'toSorted';
  if (!callsBack || first !== argument || !canWrapReceiver(method)) return undefined;
  return unit.builtins.isIntact(`Array.prototype.${name}`)
    ? { call, guards: guardsOn(receiver, name, unit) }
    : undefined;
}
