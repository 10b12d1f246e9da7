import type { Obj } from '../machine/values';
import { childrenOf } from './world';

/** A run-time value that is an existing object or, if wrapped, some new collection with that object inside. */
export interface Held {
  readonly object: Obj;
  readonly wrapped: boolean;
  /** One of the collections around it may have methods of its own. */
  readonly hasMethods?: boolean;
}

export const direct = (object: Obj): Held => ({ object, wrapped: false });
export const wrap = (held: Held): Held => ({ ...held, wrapped: true });
export const partsOf = (held: Held, key?: string): Held[] =>
  held.wrapped ? [held, direct(held.object)] : childrenOf(held.object, key).map(direct);
/** For code that takes the parts apart too: `flat`, and what reads them as pairs. */
export function contentsOf(held: Held): Held[] {
  const objects = new Set(partsOf(held).map(({ object }) => object));
  for (const object of objects) for (const child of childrenOf(object)) objects.add(child);
  return [...objects].map(direct);
}
/** A Map gives its parts in pairs. */
export const itemsOf = (held: Held): Held[] =>
  held.object.entries ? partsOf(held).flatMap((part) => [part, wrap(part)]) : partsOf(held);
