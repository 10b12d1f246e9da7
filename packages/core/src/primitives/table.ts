import { hiddenEffects, UNKNOWN, type Description } from '../effects';
import { ANY, decide, isSubtype, PRIMITIVE, UNDEFINED, type Type } from '../types';
import { NUMBER_ROWS } from './numbers';
import { OBJECT_ROWS } from './objects';
import type { Primitive } from './row';
import { STRING_ROWS } from './strings';

export const PRIMITIVES: ReadonlyMap<string, Primitive> = new Map(
  Object.entries({ ...NUMBER_ROWS, ...STRING_ROWS, ...OBJECT_ROWS }),
);

const METHODS = new Map<string, string[]>();
for (const name of PRIMITIVES.keys()) {
  const method = name.split('.prototype.')[1];
  if (method) METHODS.set(method, [...(METHODS.get(method) ?? []), name]);
}

/** The name of the row that `receiver.method` certainly reaches. */
export function methodRowName(receiver: Type, method: string): string | undefined {
  return METHODS.get(method)?.find((name) => decide(receiver, PRIMITIVES.get(name)?.receiver ?? 0));
}

export function argumentsMatch({ args = [], rest = ANY }: Primitive, types: readonly Type[]): boolean {
  return (
    args.every((expected, i) => isSubtype(types[i] ?? UNDEFINED, expected)) &&
    types.slice(args.length).every((type) => isSubtype(type, rest))
  );
}

/** The call's own result and effects, without those of its arguments. */
export function describePrimitive(row: Primitive, types: readonly Type[], pureGetters = false): Description {
  if (row.tests !== undefined && isSubtype(types[0] ?? UNDEFINED, PRIMITIVE)) return { type: row.returns, effects: 0 };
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
