import { cursorOf, drain } from '../evaluate/iteration';
import { createObject, entryKeys, isWhollyVirtual, isWritable, readEntry, readOwn, setEntry } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { ABSENT, builtin, isDynamic, isObj, type Obj, type Value } from '../machine/values';
import { compareWithEach, viewOf } from './arrays';
import { allocating, forEachName, type Intrinsic, type Intrinsics } from './intrinsic';
import { callSelfHosted } from './self-hosted';

const isCollection = (m: Machine, value: Value, path: string): value is Obj =>
  isWhollyVirtual(m, value) && !!value.entries && value.proto === builtin(path.replace(/\.\w+$/, ''));

/** An object that exists at run time may come back as any dynamic value, but as no other static one. */
const keyed =
  (work: (m: Machine, collection: Obj, key: Value, value: Value) => Value | typeof ABSENT): Intrinsic =>
  (m, self, [key, value], path) =>
    isCollection(m, self, path) && !isDynamic(key) ? work(m, self, key, value) : ABSENT;

const has: Intrinsic = (m, self, [key], path) => {
  if (!isCollection(m, self, path)) return ABSENT;
  return isDynamic(key) ? compareWithEach(m, key, entryKeys(m, self), false) : readEntry(m, self, key) !== ABSENT;
};

const get = keyed((m, map, key) => {
  const content = readEntry(m, map, key);
  return content === ABSENT ? undefined : (content as Value);
});

const add = keyed((m, collection, key, value) =>
  isWritable(m, collection)
    ? (setEntry(m, collection, key, collection.shape === 'set' ? true : value), collection)
    : ABSENT,
);

const remove = keyed((m, collection, key) => {
  if (!isWritable(m, collection)) return ABSENT;
  return readEntry(m, collection, key) !== ABSENT && (setEntry(m, collection, key, ABSENT), true);
});

const clear = keyed((m, collection) => {
  if (!isWritable(m, collection)) return ABSENT;
  for (const key of entryKeys(m, collection)) setEntry(m, collection, key, ABSENT);
  return undefined;
});

/** The keys and values that an iterable gives, if all the keys are static. Otherwise nothing has happened. */
export function staticEntries(m: Machine, source: Value, arePairs: boolean): (readonly [Value, Value])[] | undefined {
  const checkpoint = m.checkpoint();
  const cursor = cursorOf(m, source);
  const entries = (cursor ? drain(m, cursor) : []).map((item) => {
    if (!arePairs) return [item, true] as const;
    const [key, value] =
      isWhollyVirtual(m, item) && item.shape === 'array' ? [readOwn(m, item, '0'), readOwn(m, item, '1')] : [ABSENT];
    return key === ABSENT || value === ABSENT ? undefined : ([key, value] as readonly [Value, Value]);
  });
  if (cursor && entries.every((entry) => entry !== undefined) && !entries.some(([key]) => isDynamic(key)))
    return entries;
  m.rollback(checkpoint);
  return undefined;
}

const construct: Intrinsic = (m, _, [source], path) => {
  const [isMap, site] = [path === 'new Map', m.site(m.call)];
  const entries = source === undefined || source === null ? [] : staticEntries(m, source, isMap);
  if (!entries || !m.world.isWhollyIntact(isMap ? 'Map.prototype' : 'Set.prototype')) return ABSENT;
  const collection = createObject(m, isMap ? 'map' : 'set', site);
  for (const [key, value] of entries) setEntry(m, collection, key, value);
  return collection;
};

const forEach: Intrinsic = (m, self, args, path) =>
  isCollection(m, self, path) && args.length === 1 && isObj(args[0]) && m.isFunction(args[0])
    ? callSelfHosted(m, self.shape === 'map' ? 'forEachInMap' : 'forEachInSet', [self, args[0]])
    : ABSENT;

const methodsOf = (prefix: string): Intrinsics => ({
  ...forEachName(prefix, 'entries keys values', viewOf),
  [`${prefix}has`]: has,
  [`${prefix}delete`]: remove,
  [`${prefix}clear`]: clear,
  [`${prefix}forEach`]: forEach,
});

export const COLLECTION_INTRINSICS: Intrinsics = {
  ...methodsOf('Map.prototype.'),
  ...methodsOf('Set.prototype.'),
  'Map.prototype.get': get,
  'Map.prototype.set': add,
  'Set.prototype.add': add,
  ...forEachName('new ', 'Map Set', allocating(construct)),
};
