import {
  bodyOf,
  ANY,
  contains,
  describe,
  FRESH_ARRAY,
  isSubtype,
  literalKey,
  memberName,
  OBJECT,
  STRING,
  t,
  unwrap,
  type Unit,
} from '@residuum/core';
import { bindingsIn, functionNamedBy, isInlinable, readCallback } from './callbacks';
import { linkOn } from './links';
import { seesArray, type Collection, type Range, type Source, type Step } from './model';

function argumentsOf(node: t.Node, path: string, unit: Unit): t.Expression[] | undefined {
  const isCall = node.type === 'CallExpression' || (node.type === 'NewExpression' && path === 'Array');
  if (!isCall || unit.builtins.pathOf(node.callee) !== path) return undefined;
  const args = node.arguments;
  return args.every((one) => t.isExpression(one)) ? args : undefined;
}

function methodCall(node: t.Node, name: string): { object: t.Expression; count: number } | undefined {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  if (memberName(node.callee) !== name || node.callee.object.type === 'Super') return undefined;
  return { object: unwrap(node.callee.object), count: node.arguments.length };
}

type Extent = Pick<Range, 'length' | 'madeBy' | 'givesIndexes'>;

/** `Array(n)` and `Array(n).keys()`, as something to iterate. */
function sizedArray(node: t.Node, unit: Unit): Extent | undefined {
  const keys = methodCall(node, 'keys');
  const [length, extra] = argumentsOf(keys?.count === 0 ? keys.object : node, 'Array', unit) ?? [];
  // `Array('a')` is `['a']`, whose keys are those of `Array(1)` but whose element is no `undefined`.
  const isPlain = length && !extra && (keys || length.type === 'NumericLiteral');
  return isPlain ? { length, madeBy: 'Array', givesIndexes: !!keys } : undefined;
}

function arrayLike(node: t.Node): Extent | undefined {
  const only = node.type === 'ObjectExpression' && node.properties.length === 1 ? node.properties[0] : undefined;
  if (only?.type !== 'ObjectProperty' || literalKey(only.key, only.computed) !== 'length') return undefined;
  return { length: only.value as t.Expression, madeBy: 'from', givesIndexes: false };
}

/** `[...items]`, or `Array.from(items)` with or without a callback. */
function readCopy(node: t.Expression, unit: Unit): { items: t.Expression; mapper?: Step } | undefined {
  if (node.type === 'ArrayExpression') {
    const [only] = node.elements;
    return node.elements.length === 1 && only?.type === 'SpreadElement' ? { items: unwrap(only.argument) } : undefined;
  }
  const [object, mapper, extra] = argumentsOf(node, 'Array.from', unit) ?? [];
  if (!object || extra) return undefined;
  const items = unwrap(object);
  if (!mapper) return { items };
  const callback = readCallback(mapper, undefined, 2, unit);
  // The callback is evaluated before the items are looked at, and `undefined` stands for none.
  if (!callback.isFunction || (callback.node.type === 'Identifier' && describe(mapper, unit).effects)) return undefined;
  return { items, mapper: { kind: 'map', name: 'Array.from', node, object, operands: [], callback } };
}

function writtenRange(node: t.Expression, unit: Unit): Range | undefined {
  const copy = readCopy(node, unit);
  if (!copy) return undefined;
  const extent = sizedArray(copy.items, unit) ?? (node.type === 'CallExpression' ? arrayLike(copy.items) : undefined);
  return extent && { kind: 'range', node, ...extent, mapper: copy.mapper };
}

/** Needs `pureGetters`, since its guard reads a method of an object that may be no array. */
function readCollection(node: t.Expression, unit: Unit): Collection | undefined {
  const { builtins, pureGetters } = unit;
  const copy = pureGetters ? readCopy(node, unit) : undefined;
  if (!copy || !builtins.hasPlainPrototypes || !['Map', 'Set'].every((name) => builtins.isWhollyIntact(name)))
    return undefined;
  const { items, mapper } = copy;
  for (const method of ['keys', 'values', 'entries'] as const) {
    const call = methodCall(items, method);
    if (call?.count === 0) return { kind: 'collection', node, owner: call.object, method, mapper };
  }
  const mayBeCollection = items.type !== 'ObjectExpression' && describe(items, unit).type & OBJECT;
  return mayBeCollection ? { kind: 'collection', node, owner: items, method: 'iterator', mapper } : undefined;
}

/** A written range, or one with a single `map`. */
function rangeInHelper(body: t.Expression, unit: Unit): Range | undefined {
  const mapped = methodCall(body, 'map');
  const range = writtenRange(mapped?.object ?? body, unit);
  if (!range || !mapped) return range;
  const mapper = linkOn(mapped.object, unit);
  return mapper && !range.mapper && !seesArray(mapper) ? { ...range, mapper } : undefined;
}

/** `range(n)`, where `const range = (n) => Array.from({ length: n }, (_, i) => i)`. */
function calledRange(node: t.Expression, unit: Unit): Range | undefined {
  if (node.type !== 'CallExpression') return undefined;
  const { scopes } = unit;
  const fn = functionNamedBy(unwrap(node.callee), unit);
  const body = fn && bodyOf(fn);
  const range = body && body.type !== 'BlockStatement' && rangeInHelper(unwrap(body), unit);
  if (!range || describe(node.callee, unit).effects || !isInlinable(fn, unit)) return undefined;
  const values = node.arguments;
  const params = bindingsIn(fn.params, unit);
  const [inside, site] = [scopes.scopeOf(fn), scopes.scopeAt(node)];
  const changesMeaning = (inner: t.Node): boolean => {
    const reference = scopes.referenceOf(inner);
    if (!reference) return /^(ThisExpression|Super|MetaProperty|PrivateName|JSX\w+)$/.test(inner.type);
    const { binding } = reference;
    if (binding && inside.encloses(binding.scope)) return binding.scope === inside && binding.reassigned;
    return (
      !!binding?.scope.parent || reference.node.name === 'arguments' || site.lookup(reference.node.name) !== binding
    );
  };
  const isSimple = fn.params.every(({ type }) => type === 'Identifier') && values.length <= params.length;
  if (!isSimple || inside.strict !== site.strict || !values.every((one) => t.isExpression(one))) return undefined;
  if (contains(body, changesMeaning)) return undefined;
  return {
    ...range,
    node,
    mapper: range.mapper && { ...range.mapper, node },
    helper: { body, args: params.map((binding, i) => ({ binding, value: values[i] })) },
  };
}

export const readRange = (node: t.Expression, unit: Unit): Range | undefined =>
  writtenRange(node, unit) ?? calledRange(node, unit);

/** Whether a loop may compute the elements itself, so that even one step saves an array. */
export const mayBeVirtual = (node: t.Expression, unit: Unit): boolean =>
  !!(readRange(node, unit) ?? readCollection(node, unit)) ||
  (unit.pureGetters && !!argumentsOf(node, 'Object.entries', unit));

/** An inner chain, which runs for each element of another, takes a collection as the array that the engine makes. */
export function readSource(expression: t.Expression, isInner: boolean, unit: Unit): Source {
  const node = unwrap(expression);
  const computed = readRange(node, unit) ?? (isInner ? undefined : readCollection(node, unit));
  if (computed) return computed;
  const [owner, extra] = argumentsOf(node, 'Object.entries', unit) ?? [];
  if (owner && !extra) return { kind: 'entries', node, owner };
  // What a name holds has been stored, so other code may see it.
  const isMade = node.type === 'CallExpression' || node.type === 'NewExpression' || node.type === 'ArrayExpression';
  if (!isMade || !isSubtype(describe(node, unit).type, FRESH_ARRAY)) return { kind: 'unknown', node: expression };
  if (node.type === 'ArrayExpression')
    return { kind: 'fresh', node, sparse: node.elements.includes(null), elements: ANY };
  if (argumentsOf(node, 'Object.keys', unit)) return { kind: 'fresh', node, sparse: false, elements: STRING };
  const isPacked =
    ['Object.values', 'Array.from'].some((path) => argumentsOf(node, path, unit)) || methodCall(node, 'split');
  return { kind: 'fresh', node, sparse: !isPacked, elements: ANY };
}
