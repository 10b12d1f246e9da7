import { createArray, createObject, entryKeys, isIndexed, isWhollyVirtual, lengthOf, readEntry } from '../machine/heap';
import type { Machine } from '../machine/machine';
import type { Site } from '../machine/marks';
import { born } from '../machine/residualize';
import { Slot } from '../machine/store';
import { ABSENT, isBuiltin, type Obj, type Value } from '../machine/values';
import { getProperty } from './properties';

/** Gives the next item, or `ABSENT` at the end. */
export type Cursor = () => Value | typeof ABSENT;
export type View = 'keys' | 'values' | 'entries';

/** The position is a slot, so that forks and loops treat it like any other state. */
function cursorOver(m: Machine, site: Site, itemAt: (index: number) => Value | typeof ABSENT): Cursor {
  const position = new Slot(0, m.store.tick(), site, 'shape');
  return () => {
    const index = m.read(position);
    const item = index < 0 ? ABSENT : itemAt(index);
    m.write(position, item === ABSENT ? -1 : index + 1);
    return item;
  };
}

export const listCursor = (m: Machine, site: Site, items: readonly Value[]): Cursor =>
  cursorOver(m, site, (index) => (index < items.length ? items[index] : ABSENT));

/** Sees items that are added on the way, as the built-in iterators do. */
export function collectionCursor(m: Machine, source: Obj, view: View, site: Site): Cursor {
  const origin = source.site;
  let seen: readonly Value[] = [];
  return cursorOver(m, site, (index) => {
    if (!isWhollyVirtual(m, source)) return m.marks.demote([origin]);
    const keys = entryKeys(m, source);
    if (keys !== seen && seen.slice(0, index).some((key, i) => !Object.is(key, keys[i]))) m.marks.demote([source.site]);
    if (keys !== seen) m.step(keys.length);
    seen = keys;
    if (index >= (source.entries ? keys.length : lengthOf(m, source))) return ABSENT;
    const key = source.entries ? keys[index] : index;
    if (view === 'keys') return key;
    const value =
      source.shape === 'set'
        ? key
        : source.entries
          ? (readEntry(m, source, key) as Value)
          : getProperty(m, source, key);
    return view === 'values'
      ? value
      : born(m, createArray(m, { source: source.site.source, context: ~site.context }, [key, value]));
  });
}

export function createIterator(m: Machine, site: Site, next: Cursor): Obj {
  return Object.assign(createObject(m, 'iterator', site), { next });
}

/** How to iterate over a value at compile time, if that can be done. */
export function cursorOf(m: Machine, iterable: Value): Cursor | undefined {
  if (typeof iterable === 'string')
    return m.world.isIntact('String.prototype.*') ? listCursor(m, m.site(m.call), [...iterable]) : undefined;
  if (!isWhollyVirtual(m, iterable)) return undefined;
  if (iterable.next) return iterable.next;
  const isIterable =
    (isIndexed(iterable) || !!iterable.entries) &&
    isBuiltin(iterable.proto) &&
    m.world.isIntact(`${iterable.proto.path}.*`);
  return isIterable
    ? collectionCursor(m, iterable, iterable.shape === 'map' ? 'entries' : 'values', iterable.site)
    : undefined;
}

export function drain(m: Machine, cursor: Cursor): Value[] {
  const items: Value[] = [];
  for (let item = cursor(); item !== ABSENT; item = cursor()) m.step(items.push(item) && 1);
  return items;
}

export function staticItems(m: Machine, iterable: Value): Value[] | undefined {
  const cursor = cursorOf(m, iterable);
  return cursor && drain(m, cursor);
}
