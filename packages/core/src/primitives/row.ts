import type { Effects } from '../effects';
import type { Type } from '../types';

/** One built-in function. Rows are named by their path: `Math.max`, `String.prototype.trim`, `new Map`. */
export interface Primitive {
  /** What `this` must be for a method call to reach this row. A method without one is reached on `new X()` only. */
  readonly receiver?: Type;
  /** The types for which `effects` holds. A missing argument is `undefined`. */
  readonly args?: readonly Type[];
  /** The same for all further arguments. By default they are ignored. */
  readonly rest?: Type;
  /** Holds whenever the call returns, unless `returnsOtherwise` is given. */
  readonly returns: Type;
  /** The result when the arguments do not match, for built-ins that hand over to a `Symbol.split` or the like. */
  readonly returnsOtherwise?: Type;
  /** With other argument types the call may run any code. */
  readonly effects: Effects;
  /** With other argument types the call does no more than coerce them, which `pureGetters` covers. */
  readonly coerces?: boolean;
  /** Every engine gives the same result, whatever the locale and the time zone. */
  readonly folds?: boolean;
  /** Limits `folds` to the values for which the standard fixes the result. */
  readonly foldsFor?: (receiver: unknown, args: readonly unknown[]) => boolean;
  /** Changes its receiver or, if it has none, its first argument. */
  readonly mutates?: boolean;
  /** Other argument types about which more is known. The first that matches wins. */
  readonly overloads?: readonly Signature[];
  /** The call is true exactly when its first argument has this type. */
  readonly tests?: Type;
}

export type Signature = Pick<Primitive, 'args' | 'rest' | 'returns' | 'effects'>;

export type Rows = Readonly<Record<string, Primitive>>;

/** The same row under each of several space-separated names. */
export const each = (prefix: string, names: string, row: Primitive): Rows =>
  Object.fromEntries(names.split(' ').map((name) => [prefix + name, row]));
