import { readExisting } from '../world/existing';
import type { Machine } from './machine';
import { RESTART, type Site } from './marks';
import { Conflict, Slot } from './store';
import { ABSENT, builtin, isObj, keysIn, nameValue, Obj } from './values';
import type { Builtin, Content, KeyList, Shape, Value } from './values';

const PROTOTYPES: Readonly<Record<Shape, string>> = {
  plain: 'Object',
  arguments: 'Object',
  iterator: 'Object',
  array: 'Array',
  typed: 'Uint8Array',
  map: 'Map',
  set: 'Set',
  regexp: 'RegExp',
  function: 'Function',
  symbol: 'Symbol',
};

export function createObject(
  m: Machine,
  shape: Shape,
  site: Site,
  proto: Obj | Builtin | null = builtin(`${PROTOTYPES[shape]}.prototype`),
  birth = m.store.tick(),
): Obj {
  m.step(4);
  const object = new Obj(shape, proto, site, birth);
  if (shape === 'map' || shape === 'set')
    object.entries = { slots: new Map(), keys: new Slot(undefined, object.birth, site, 'shape') };
  return object;
}

export function createArray(
  m: Machine,
  site: Site,
  items: readonly Content[],
  shape: Shape = 'array',
  proto?: Builtin,
): Obj {
  const array = createObject(m, shape, site, proto);
  setElements(m, array, items);
  return array;
}

export const isIndexed = ({ shape }: Obj): boolean => shape === 'array' || shape === 'arguments' || shape === 'typed';

export function indexOf(key: string): number | undefined {
  const index = Number(key);
  return index >>> 0 === index && index < 2 ** 32 - 1 && String(index) === key ? index : undefined;
}

/** Whether the evaluator knows an object's contents here. */
export function isVirtual(m: Machine, value: unknown): value is Obj {
  if (!isObj(value) || value.shape === 'symbol') return false;
  if (!value.existing) return !m.read(value.real);
  const isClosed = !m.world.isOpen(value);
  value.existing.wasRead ||= isClosed;
  return isClosed;
}

/** The same, where the whole layout matters and not just one key. */
export const isWhollyVirtual = (m: Machine, value: unknown): value is Obj =>
  isVirtual(m, value) && !m.world.hasOpenKeys(value);

/** Whether a write can be done at compile time. */
export function isWritable(m: Machine, value: unknown): value is Obj {
  if (!isVirtual(m, value)) return false;
  if (value.existing && value.existing.id === undefined) giveUpSharing(m, value);
  return !value.existing && !m.read(value.frozen);
}

/** A table that was to be built once is needed anew in each call. */
export function giveUpSharing(m: Machine, table: Obj): never {
  let root = table;
  for (let home = root.existing?.home; home && 'parent' in home; home = root.existing?.home) root = home.parent;
  if (!m.marks.perCall.add(root.site)) m.marks.demote([root.site]);
  throw RESTART;
}

function slotIn<K>(slots: Map<K, Slot<Content>>, object: Obj, key: K, hint: string): Slot<Content> {
  let slot = slots.get(key);
  if (!slot) slots.set(key, (slot = new Slot<Content>(ABSENT, object.birth, object.site, 'value', hint)));
  return slot;
}

const propertySlot = (object: Obj, key: string): Slot<Content> =>
  slotIn(object.properties, object, key, isIndexed(object) ? 'item' : writtenKey(key).replace('#', ''));

/** Existing objects never change, so their slots are read without the store. */
function readLayout<T>(m: Machine, object: Obj, slot: Slot<T>): T {
  if (!object.existing) return m.read(slot);
  object.existing.wasRead = true;
  return slot.state as T;
}

export const lengthOf = (m: Machine, object: Obj): number => readLayout(m, object, object.length);

export function readOwn(m: Machine, object: Obj, key: string): Content {
  const content = object.existing
    ? readExisting(m, object, object.properties.get(key), key, false)
    : m.read(propertySlot(object, key));
  return content === ABSENT && object.shape === 'typed' && (indexOf(key) ?? Infinity) < lengthOf(m, object)
    ? 0
    : content;
}

function appendKey(m: Machine, keys: Slot<KeyList | undefined>, key: Value): void {
  m.write(keys, { key, before: m.read(keys) });
}

function removeKey(m: Machine, keys: Slot<KeyList | undefined>, removed: Value): void {
  const rest = keysIn(m.read(keys)).filter((key) => !Object.is(key, removed));
  m.step(rest.length);
  m.write(
    keys,
    rest.reduce<KeyList | undefined>((before, key) => ({ key, before }), undefined),
  );
}

/** Private names and class members are not enumerable. */
export function setOwn(m: Machine, object: Obj, key: string, content: Content, enumerable = true): void {
  const slot = propertySlot(object, key);
  const index = isIndexed(object) ? indexOf(key) : undefined;
  if (index === undefined) nameValue(content, slot.hint);
  if (index === undefined) {
    if (enumerable && m.read(slot) === ABSENT) appendKey(m, object.keys, key);
  } else if (!(m.peek(object.length) instanceof Conflict) && index >= m.read(object.length)) {
    // A stack that is indexed by a pointer may leave its length unsettled and never read it.
    m.write(object.length, index + 1);
  }
  m.write(slot, content);
}

export function deleteOwn(m: Machine, object: Obj, key: string): void {
  if (!isIndexed(object) || indexOf(key) === undefined) removeKey(m, object.keys, key);
  m.write(propertySlot(object, key), ABSENT);
}

export function setLength(m: Machine, array: Obj, length: number): void {
  const before = m.read(array.length);
  m.step(Math.max(0, before - length));
  for (let index = length; index < before; index++) m.write(propertySlot(array, String(index)), ABSENT);
  m.write(array.length, length);
}

export function elementsOf(m: Machine, array: Obj): Content[] {
  const length = lengthOf(m, array);
  m.step(length);
  return Array.from({ length }, (_, index) => readOwn(m, array, String(index)));
}

export function setElements(m: Machine, array: Obj, items: readonly Content[]): void {
  m.step(items.length);
  setLength(m, array, items.length);
  items.forEach((item, index) => {
    if (item !== ABSENT || array.properties.has(String(index))) m.write(propertySlot(array, String(index)), item);
  });
}

export const namedKeys = (m: Machine, object: Obj): readonly string[] =>
  keysIn(readLayout(m, object, object.keys)) as string[];

/** The enumerable own keys, integers first. */
export function ownKeys(m: Machine, object: Obj): string[] {
  const names = namedKeys(m, object);
  m.step(names.length);
  const indexes = isIndexed(object)
    ? elementsOf(m, object).flatMap((item, index) => (item === ABSENT ? [] : String(index)))
    : names.filter((key) => indexOf(key) !== undefined).sort((a, b) => Number(a) - Number(b));
  return [...indexes, ...names.filter((key) => indexOf(key) === undefined)];
}

export const entryKeys = (m: Machine, collection: Obj): readonly Value[] =>
  collection.entries ? keysIn(readLayout(m, collection, collection.entries.keys)) : [];

const entryHint = (key: Value): string => (typeof key === 'string' && /^[a-z]\w*$/i.test(key) ? key : 'entry');

export function readEntry(m: Machine, collection: Obj, key: Value): Content {
  const { entries } = collection;
  if (!entries) return ABSENT;
  if (collection.existing) return readExisting(m, collection, entries.slots.get(key), key, true);
  return m.read(slotIn(entries.slots, collection, key, entryHint(key)));
}

export function setEntry(m: Machine, collection: Obj, key: Value, content: Content): void {
  const { entries } = collection;
  if (!entries) return;
  const present = readEntry(m, collection, key) !== ABSENT;
  if (isObj(key)) key.heldSince = 0;
  if (content === ABSENT) removeKey(m, entries.keys, key === 0 ? 0 : key);
  else if (!present) appendKey(m, entries.keys, key === 0 ? 0 : key);
  m.write(slotIn(entries.slots, collection, key, entryHint(key)), content);
}

/** Private names are kept as keys that no program can write. */
export const isPrivateKey = (key: Value): boolean => typeof key === 'string' && key.startsWith('\0private');

export const writtenKey = (key: string): string => key.replace(/^\0private.*#/, '#');
