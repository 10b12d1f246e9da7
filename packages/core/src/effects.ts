import type { Type } from './types';

/** What evaluating some code may do besides giving a value, one bit each. */
export type Effects = number;

export const NONE = 0;
/** Reads state that other code can change. */
export const READS = 1 << 0;
export const WRITES = 1 << 1;
/** Gives an object with a new identity each time. */
export const ALLOCATES = 1 << 2;
export const THROWS = 1 << 3;
export const MAY_NOT_END = 1 << 4;
/** Gives another value each time, as `Math.random` does. */
export const VARIES = 1 << 5;
/** May run code that the compiler cannot see. */
export const UNKNOWN = READS | WRITES | ALLOCATES | THROWS | MAY_NOT_END | VARIES;

const OBSERVABLE = WRITES | THROWS | MAY_NOT_END;

export const canDrop = (effects: Effects): boolean => (effects & OBSERVABLE) === NONE;

export const canDuplicate = (effects: Effects): boolean => (effects & (WRITES | ALLOCATES | VARIES)) === NONE;

/** With `pureGetters`, which of two errors comes first does not matter. */
export function canReorder(first: Effects, second: Effects, pureGetters = false): boolean {
  const disturbs = (a: Effects, b: Effects): boolean => (a & WRITES) !== NONE && (b & (READS | OBSERVABLE)) !== NONE;
  if (disturbs(first, second) || disturbs(second, first)) return false;
  const stops = THROWS | MAY_NOT_END;
  return pureGetters || (first & stops) === NONE || (second & stops) === NONE;
}

/** What reading a property of, or coercing, an unknown object may do. */
export const hiddenEffects = (pureGetters: boolean): Effects => (pureGetters ? READS | THROWS : UNKNOWN);

export interface Description {
  readonly type: Type;
  readonly effects: Effects;
}
