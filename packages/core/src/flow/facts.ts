import type { Binding } from '../scopes/model';
import { ANY, BIGINT_NONZERO, BIGINT_ZERO, EMPTY_STRING, FALSE, FRESH, FUNCTION, isSubtype, NAN } from '../types';
import { NEVER, NONEMPTY_STRING, NONZERO, NULL, PRIMITIVE, shared, TRUE, typeOfConstant } from '../types';
import { UNDEFINED, ZERO, type Constant, type Type } from '../types';

/** What follows for other variables, which keep their values. */
export type Implied = readonly (readonly [Binding, Fact])[];

/** How a value was made from variables that never change afterwards. */
export type Origin =
  | { readonly kind: 'copy' | 'typeof'; readonly binding: Binding }
  | { readonly kind: 'condition'; readonly yes: Implied; readonly no: Implied };

/** What is known about a value. The type is never fresh, so a fact holds whoever else sees the value. */
export interface Fact {
  readonly type: Type;
  /** If the value is a truthy number, BigInt or string, it is one of these. */
  readonly only: readonly Constant[] | undefined;
  /** Truthy numbers, BigInts and strings that it is not. */
  readonly except: readonly Constant[];
  /** If it is an object, it is no Proxy, so `Array.isArray` cannot throw on it. */
  readonly proxyFree: boolean;
  readonly origin: Origin | undefined;
}

/** The types with too many values to have a bit for each. */
const OPEN = NONZERO | BIGINT_NONZERO | NONEMPTY_STRING;
const MAX_LISTED = 16;
const MAX_STRING = 256;
const NO_VALUES: readonly Constant[] = [];

/** `0` stands for `-0` too. No comparison tells them apart. */
const SINGLE_VALUES: readonly (readonly [Type, Constant])[] = [
  [UNDEFINED, undefined],
  [NULL, null],
  [TRUE, true],
  [FALSE, false],
  [ZERO, 0],
  [NAN, NaN],
  [BIGINT_ZERO, 0n],
  [EMPTY_STRING, ''],
];

const SOLE_VALUES = new Map(SINGLE_VALUES.map(([type, value]) => [type, { value }]));

function create(type: Type, only: Fact['only'], except: Fact['except'], proxyFree: boolean, origin?: Origin): Fact {
  const listed = type & OPEN ? only?.filter((value) => typeOfConstant(value) & type) : NO_VALUES;
  const open = listed?.reduce<Type>((all, value) => all | typeOfConstant(value), NEVER) ?? OPEN;
  return {
    type: type & (~OPEN | open),
    only: listed && listed.length <= MAX_LISTED ? listed : undefined,
    except: listed ? NO_VALUES : except.length > MAX_LISTED ? except.slice(-MAX_LISTED) : except,
    proxyFree: proxyFree || isSubtype(type, PRIMITIVE),
    origin,
  };
}

const factsOfTypes = new Map<Type, Fact>();

export function ofType(type: Type): Fact {
  let fact = factsOfTypes.get(type);
  if (!fact) factsOfTypes.set(type, (fact = create(shared(type), undefined, [], isSubtype(type, PRIMITIVE | FRESH))));
  return fact;
}

export const ANYTHING = ofType(ANY);
export const NOTHING = ofType(NEVER);
export const PLAIN_FUNCTION = create(FUNCTION, undefined, NO_VALUES, true);

export function ofConstant(value: Constant): Fact {
  const type = typeOfConstant(value);
  const listed = type & OPEN && !(typeof value === 'string' && value.length > MAX_STRING);
  return listed ? { type, only: [value], except: NO_VALUES, proxyFree: true, origin: undefined } : ofType(type);
}

export const oneOf = (values: readonly Constant[]): Fact => create(OPEN, values, NO_VALUES, true);

export const withOrigin = (fact: Fact, origin: Origin | undefined): Fact =>
  fact.origin === origin
    ? fact
    : { type: fact.type, only: fact.only, except: fact.except, proxyFree: fact.proxyFree, origin };

/** The one value that the fact allows, up to the sign of a zero. */
export function soleValue({ type, only }: Fact): { readonly value: Constant } | undefined {
  if (type & (type - 1)) return undefined;
  if (type & OPEN) return only?.length === 1 ? { value: only[0] } : undefined;
  return SOLE_VALUES.get(type);
}

export const allows = ({ type, only, except }: Fact, value: Constant): boolean =>
  (type & typeOfConstant(value)) !== NEVER && (only?.includes(value) ?? !except.includes(value));

export function restrict(fact: Fact, type: Type): Fact {
  if (isSubtype(fact.type, type)) return fact;
  const { only, except, proxyFree, origin } = fact;
  const isBare = !only && except.length === 0 && !proxyFree && !origin;
  return isBare ? ofType(fact.type & type) : create(fact.type & type, only, except, proxyFree, origin);
}

/** Drops the values, of those that the fact can list, which fail a test. */
export function filter(fact: Fact, keeps: (value: Constant) => boolean): Fact {
  let { type } = fact;
  for (const [bit, value] of SINGLE_VALUES) if (type & bit && !keeps(value)) type &= ~bit;
  return create(type, fact.only?.filter(keeps), fact.except, fact.proxyFree, fact.origin);
}

/** What is left when `value !== constant` is true. */
export function without(fact: Fact, constant: Constant): Fact {
  const type = typeOfConstant(constant);
  if (!(type & OPEN)) return restrict(fact, ~type | NAN);
  if (!allows(fact, constant)) return fact;
  const only = fact.only?.filter((value) => value !== constant);
  return create(fact.type, only, [...fact.except, constant], fact.proxyFree, fact.origin);
}

function answersAll(fact: Fact, values: readonly Constant[], answer: boolean): boolean {
  for (const value of values) if (allows(fact, value) !== answer) return false;
  return true;
}

/** The values that both facts allow, or that both rule out. */
const agreedOn = (a: Fact, b: Fact, values: readonly Constant[], answer: boolean): Constant[] =>
  values.filter((value) => allows(a, value) === answer && allows(b, value) === answer);

const union = (a: readonly Constant[], b: readonly Constant[]): readonly Constant[] =>
  a.length === 0 ? b : b.length === 0 ? a : [...new Set([...a, ...b])];

/** Whether `b` adds nothing to what `a` says about a value, its origin aside. */
const isWithin = (a: Fact, b: Fact): boolean =>
  isSubtype(a.type, b.type) &&
  (a.proxyFree || !b.proxyFree) &&
  (a.only ? answersAll(b, a.only, true) : !b.only && answersAll(a, b.except, false));

/** Both hold. The origin is that of the first. */
export function meet(a: Fact, b: Fact): Fact {
  if (a === b || isWithin(a, b)) return a;
  if (isWithin(b, a)) return withOrigin(b, a.origin);
  const listed = a.only ?? b.only;
  const only = listed && agreedOn(a, b, listed, true);
  return create(a.type & b.type, only, union(a.except, b.except), a.proxyFree || b.proxyFree, a.origin);
}

/** Either holds. */
export function join(a: Fact, b: Fact): Fact {
  if (a === b || b.type === NEVER) return a;
  if (a.type === NEVER) return b;
  const origin = a.origin === b.origin ? a.origin : undefined;
  if (isWithin(b, a)) return withOrigin(a, origin);
  if (isWithin(a, b)) return withOrigin(b, origin);
  const only = a.only && b.only && union(a.only, b.only);
  const except = agreedOn(a, b, union(a.except, b.except), false);
  return create(a.type | b.type, only, except, a.proxyFree && b.proxyFree, origin);
}
