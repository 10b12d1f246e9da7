import type { t } from '../babel';
import type { Binding, Reference } from '../scopes/model';
import { ANY, decide, FRESH_OBJECT, NEVER, NUMBER, shared, SHARED_OBJECT, TRUTHY, typeOfConstant } from '../types';
import type { Constant, Type } from '../types';

export interface Known {
  readonly kind: 'known';
  readonly value: Constant;
}

/** Only the type is known. Nothing can be done to an unknown object, so it may be an alias of anything. */
export interface Unknown {
  readonly kind: 'unknown';
  readonly type: Type;
  /** An integer small enough to count to, such as a length. */
  readonly countable?: boolean;
}

/** An object or function that no unseen code has had. */
export interface Heap {
  readonly kind: 'heap';
  /** `FUNCTION` or one of the fresh types. */
  readonly type: Type;
  readonly born: number;
  readonly fields: Map<string, Cell>;
  /** What it holds under keys that are not known, and all that a Map or Set holds. */
  readonly others: Cell;
  /** Of an array. Every change to the size of an array, Map or Set writes it. */
  readonly length: Cell;
  accessors?: Map<string, { get?: Heap; set?: Heap }>;
  prototype?: Heap;
  /** Frozen, or there before the rehearsal began. */
  readOnly: boolean;
  code?: { readonly node: t.Function | t.Class; readonly env: Env };
  /** How a function or class from outside was reached. Its properties are unknown until it is opened. */
  origin?: Reference;
}

export type Value = Known | Unknown | Heap;

/** Everything that can change is a cell. */
export interface Cell {
  value: Value;
  readonly born: number;
}

/** Where a jump lands. */
export interface Target {
  /** The length of the trail at the first jump, if there was one. */
  mark?: number;
  value: Value;
}

export interface Exit {
  /** `return`, `break`, `continue`, or either of the last two with a label. */
  readonly names: readonly string[];
  readonly target: Target;
  readonly outer: Exit | undefined;
}

/** One run of a scope. */
export interface Env {
  readonly node: t.Node | undefined;
  readonly born: number;
  readonly parent: Env | undefined;
  cells?: Map<Binding, Cell>;
  exits: Exit | undefined;
  self: { readonly cell: Cell; readonly runSuper?: (args: readonly Value[]) => Value } | undefined;
}

/** A further bit of a cell's type: the property may be missing, or the variable in its dead zone. */
const MISSING = 1 << 29;

export const known = (value: Constant): Known => ({ kind: 'known', value });
export const unknown = (type: Type): Unknown => ({ kind: 'unknown', type: shared(type) });

export const NOTHING = unknown(NEVER);
export const ABSENT = unknown(MISSING);
export const ANY_VALUE = unknown(ANY);
export const VOID = known(undefined);
export const SOME_LENGTH: Unknown = { kind: 'unknown', type: NUMBER, countable: true };

export function typeOf(value: Value): Type {
  if (value.kind === 'known') return typeOfConstant(value.value);
  const isExotic = value.kind === 'heap' && value.type === FRESH_OBJECT && (value.accessors || value.prototype);
  return isExotic ? SHARED_OBJECT : value.type;
}

export const truthOf = (value: Value): boolean | undefined => decide(typeOf(value), TRUTHY);

export const isCountable = (value: Value): boolean =>
  value.kind === 'known'
    ? Number.isInteger(value.value) && Math.abs(Number(value.value)) < 2 ** 32
    : value.kind === 'unknown' && !!value.countable;

export function isSame(a: Value, b: Value): boolean {
  if (a.kind === 'known' && b.kind === 'known') return Object.is(a.value, b.value);
  return a.kind === 'unknown' && b.kind === 'unknown' ? a.type === b.type && a.countable === b.countable : a === b;
}

export function join(a: Value, b: Value): Value {
  if (isSame(a, b) || typeOf(b) === NEVER) return a;
  return typeOf(a) === NEVER ? b : unknown(typeOf(a) | typeOf(b));
}

export const mayBeAbsent = (value: Value): boolean => (typeOf(value) & MISSING) !== NEVER;

export const present = (value: Value): Value => (mayBeAbsent(value) ? unknown(typeOf(value) & ~MISSING) : value);
