/** A set of kinds of value, one bit each. Union is `|` and intersection is `&`. */
export type Type = number;

export const NEVER = 0;
export const UNDEFINED = 1 << 0;
export const NULL = 1 << 1;
export const TRUE = 1 << 2;
export const FALSE = 1 << 3;
/** `0` and `-0`. */
export const ZERO = 1 << 4;
export const NAN = 1 << 5;
export const NONZERO = 1 << 6;
export const BIGINT_ZERO = 1 << 7;
export const BIGINT_NONZERO = 1 << 8;
export const EMPTY_STRING = 1 << 9;
export const NONEMPTY_STRING = 1 << 10;
export const SYMBOL = 1 << 11;
export const FUNCTION = 1 << 12;
/** Anything for which `Array.isArray` is true, subclasses and proxies included. */
export const SHARED_ARRAY = 1 << 13;
/** Any other object. Nothing is known about its properties. */
export const SHARED_OBJECT = 1 << 14;

// A fresh value has its built-in prototype and plain data properties, and no other code has seen it.
// Its contents may be anything. Storing it where code can reach it makes it shared: see `shared`.
export const FRESH_ARRAY = 1 << 15;
export const FRESH_OBJECT = 1 << 16;
export const FRESH_MAP = 1 << 17;
export const FRESH_SET = 1 << 18;
export const FRESH_REGEXP = 1 << 19;

export const NULLISH = UNDEFINED | NULL;
export const BOOLEAN = TRUE | FALSE;
export const NUMBER = ZERO | NAN | NONZERO;
export const BIGINT = BIGINT_ZERO | BIGINT_NONZERO;
export const NUMERIC = NUMBER | BIGINT;
export const STRING = EMPTY_STRING | NONEMPTY_STRING;
export const PRIMITIVE = NULLISH | BOOLEAN | NUMERIC | STRING | SYMBOL;
/** Converts to a string without running code or throwing. */
export const STRINGABLE = PRIMITIVE & ~SYMBOL;
/** Converts to a number without running code or throwing. */
export const NUMBERABLE = STRINGABLE & ~BIGINT;
export const ARRAY = SHARED_ARRAY | FRESH_ARRAY;
export const FRESH = FRESH_ARRAY | FRESH_OBJECT | FRESH_MAP | FRESH_SET | FRESH_REGEXP;
/** Not a primitive and not a function. */
export const OBJECT = SHARED_ARRAY | SHARED_OBJECT | FRESH;
export const ANY = PRIMITIVE | FUNCTION | OBJECT;
export const FALSY = NULLISH | FALSE | ZERO | NAN | BIGINT_ZERO | EMPTY_STRING;
export const TRUTHY = ANY & ~FALSY;

export const isSubtype = (type: Type, of: Type): boolean => (type & ~of) === 0;

/** What stays true of a value once other code may have changed it. */
export function shared(type: Type): Type {
  const array = type & FRESH_ARRAY ? SHARED_ARRAY : NEVER;
  const object = type & FRESH & ~FRESH_ARRAY ? SHARED_OBJECT : NEVER;
  return (type & ~FRESH) | array | object;
}

/** Whether every value of `type` is in `test` (true), none is (false), or it depends (undefined). */
export function decide(type: Type, test: Type): boolean | undefined {
  if (type === NEVER) return undefined;
  return isSubtype(type, test) ? true : (type & test) === NEVER ? false : undefined;
}

/** The values for which `typeof` gives each tag. */
export const TYPEOF_TAGS: ReadonlyMap<string, Type> = new Map([
  ['undefined', UNDEFINED],
  ['boolean', BOOLEAN],
  ['number', NUMBER],
  ['bigint', BIGINT],
  ['string', STRING],
  ['symbol', SYMBOL],
  ['function', FUNCTION],
  ['object', OBJECT | NULL],
]);

export function typeofTag(type: Type): string | undefined {
  for (const [tag, values] of TYPEOF_TAGS) if (decide(type, values)) return tag;
  return undefined;
}

/** Types with one member as far as `===` can tell, so that `x !== value` rules the type out. */
export const UNIT_TYPES = UNDEFINED | NULL | BOOLEAN | ZERO | BIGINT_ZERO | EMPTY_STRING;

export type Constant = undefined | null | boolean | number | bigint | string;

export function typeOfConstant(value: Constant | symbol): Type {
  switch (typeof value) {
    case 'undefined':
      return UNDEFINED;
    case 'boolean':
      return value ? TRUE : FALSE;
    case 'number':
      return value ? NONZERO : value === 0 ? ZERO : NAN;
    case 'bigint':
      return value ? BIGINT_NONZERO : BIGINT_ZERO;
    case 'string':
      return value ? NONEMPTY_STRING : EMPTY_STRING;
    case 'symbol':
      return SYMBOL;
    default:
      return NULL;
  }
}
