import type { Machine } from '../machine/machine';
import { ABSENT, type Value } from '../machine/values';

/** A built-in on virtual values. Gives `ABSENT`, with nothing done, to leave the call to run time. */
export type Intrinsic = (m: Machine, self: Value, args: readonly Value[], path: string) => Value | typeof ABSENT;

export type Intrinsics = Readonly<Record<string, Intrinsic>>;

export const forEachName = (prefix: string, names: string, intrinsic: Intrinsic): Intrinsics =>
  Object.fromEntries(names.split(' ').map((name) => [prefix + name, intrinsic]));

export const lastPart = (path: string): string => path.slice(path.lastIndexOf('.') + 1);

/** For a built-in that makes an object, unless an earlier attempt found that this one must exist at run time. */
export const allocating =
  (intrinsic: Intrinsic): Intrinsic =>
  (m, ...rest) =>
    m.marks.dynamic.has(m.site(m.call)) ? ABSENT : intrinsic(m, ...rest);
