import { hiddenEffects, UNKNOWN, type Description } from '../effects';
import { ANY, decide, isSubtype, NAN, NONZERO, PRIMITIVE, SYMBOL, UNDEFINED, type Type } from '../types';
import { ARRAY_ROWS } from './arrays';
import { COLLECTION_ROWS, NUMBER_ARRAYS } from './collections';
import { DATE_ROWS } from './dates';
import { NUMBER_ROWS } from './numbers';
import { OBJECT_ROWS } from './objects';
import type { Primitive, Signature } from './row';
import { STRING_ROWS } from './strings';

export const PRIMITIVES: ReadonlyMap<string, Primitive> = new Map(
  Object.entries({ ...NUMBER_ROWS, ...STRING_ROWS, ...ARRAY_ROWS, ...OBJECT_ROWS, ...COLLECTION_ROWS, ...DATE_ROWS }),
);

const METHODS = new Map<string, string[]>();
for (const name of PRIMITIVES.keys()) {
  const method = name.split('.prototype.')[1];
  if (method) METHODS.set(method, [...(METHODS.get(method) ?? []), name]);
}

export const isBuiltinMethod = (method: string | undefined): boolean => METHODS.has(method ?? '');

/** The name of the row that `receiver.method` certainly reaches. */
export function methodRowName(receiver: Type, method: string): string | undefined {
  return METHODS.get(method)?.find((name) => decide(receiver, PRIMITIVES.get(name)?.receiver ?? 0));
}

export function argumentsMatch({ args = [], rest = ANY }: Signature, types: readonly Type[]): boolean {
  return (
    args.every((expected, i) => isSubtype(types[i] ?? UNDEFINED, expected)) &&
    types.slice(args.length).every((type) => isSubtype(type, rest))
  );
}

/** The call's own result and effects, without those of its arguments. */
export function describePrimitive(row: Primitive, types: readonly Type[], pureGetters = false): Description {
  if (row.tests !== undefined && isSubtype(types[0] ?? UNDEFINED, PRIMITIVE)) return { type: row.returns, effects: 0 };
  const signature = row.overloads?.find((overload) => argumentsMatch(overload, types));
  if (signature) return { type: signature.returns, effects: signature.effects };
  if (argumentsMatch(row, types)) return { type: row.returns, effects: row.effects };
  const effects = row.coerces ? row.effects | hiddenEffects(pureGetters) : UNKNOWN;
  return { type: row.returnsOtherwise ?? row.returns, effects };
}

/** Globals that ECMAScript defines and every supported engine has, so that reading one cannot throw. */
export const STANDARD_GLOBALS: ReadonlySet<string> = new Set(
  `undefined NaN Infinity globalThis Array ArrayBuffer BigInt BigInt64Array BigUint64Array Boolean DataView Date
  Error EvalError Float32Array Float64Array Function Int16Array Int32Array Int8Array JSON Map Math Number Object
  Promise Proxy RangeError ReferenceError Reflect RegExp Set String Symbol SyntaxError TypeError URIError Uint16Array
  Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakSet decodeURI decodeURIComponent encodeURI encodeURIComponent
  isFinite isNaN parseFloat parseInt`.split(/\s+/),
);

const named = (prefix: string, names: string, type: Type): [string, Type][] =>
  names.split(' ').map((name) => [prefix + name, type]);

/**
 * Built-in data properties, which can be read without effect. Functions and namespaces have the
 * type `ANY`, so that a test for whether the engine has one is left for run time.
 */
export const BUILTIN_VALUES: ReadonlyMap<string, Type> = new Map([
  ...named('', [...STANDARD_GLOBALS].join(' '), ANY),
  ...named('', 'Array.prototype Function.prototype Object.prototype String.prototype', ANY),
  ...[...PRIMITIVES.keys()].flatMap((name) => named('', name.replace(/^new |\.call$/, ''), ANY)),
  ...named('', 'undefined', UNDEFINED),
  ...named('', 'NaN Number.NaN', NAN),
  ...named('', 'Infinity', NONZERO),
  ...named('Math.', 'E LN10 LN2 LOG10E LOG2E PI SQRT1_2 SQRT2', NONZERO),
  ...named('Number.', 'EPSILON MAX_SAFE_INTEGER MAX_VALUE MIN_SAFE_INTEGER MIN_VALUE', NONZERO),
  ...named('Number.', 'NEGATIVE_INFINITY POSITIVE_INFINITY', NONZERO),
  ...NUMBER_ARRAYS.flatMap((name) => named(`${name}.`, 'BYTES_PER_ELEMENT', NONZERO)),
  ...named('Symbol.', 'asyncIterator hasInstance iterator species toPrimitive toStringTag', SYMBOL),
]);

/** Runs a row's built-in in the compiler's own engine. Pass only data that the compiler made. */
export function callOnHost(name: string, receiver: unknown, args: readonly unknown[]): unknown {
  let [owner, callee]: unknown[] = [undefined, globalThis];
  for (const key of name.replace(/^new /, '').split('.')) [owner, callee] = [callee, Reflect.get(Object(callee), key)];
  if (typeof callee !== 'function') throw new TypeError(`this engine has no ${name}`);
  if (name.startsWith('new ')) return Reflect.construct(callee, args);
  return Reflect.apply(callee, /\.prototype\.\w+$/.test(name) ? receiver : owner, args);
}
