import { BIGINT, BOOLEAN, FRESH_ARRAY, FRESH_MAP, FRESH_OBJECT, FRESH_SET, FUNCTION, isSubtype } from '../types';
import { NULLISH, NUMBER, NUMBERABLE, PRIMITIVE, STRING, STRINGABLE, UNDEFINED } from '../types';
import { callValue } from './calls';
import { append, arrayOf, collectionOf, contentsOf, define, forEachElement, forEachOwn, getProperty } from './objects';
import { hasUnknownKeys, isHeap, knownLength, setProperty, shuffle, toArray, toKey } from './objects';
import { Stop, type Rehearsal } from './rehearsal';
import { join, known, NOTHING, SOME_LENGTH, truthOf, typeOf, unknown, VOID } from './values';
import type { Heap, Value } from './values';

/** What a built-in does with callbacks and contents, which its row cannot say. Nothing leaves it to the row. */
type Model = (run: Rehearsal, receiver: Value, args: readonly Value[]) => Value | undefined;
type ArrayModel = (run: Rehearsal, array: Heap, args: readonly Value[]) => Value | undefined;

function need(holds: boolean, obstacle: Stop['obstacle']): asserts holds {
  if (!holds) throw new Stop(obstacle);
}

/** Checked first, since a callback that cannot be called throws even for an empty array. */
function callback(run: Rehearsal, fn: Value = VOID, receiver: Value = VOID): (...args: Value[]) => Value {
  need(isHeap(fn, FUNCTION), 'calls');
  return (...args) => callValue(run, fn, receiver, args);
}

/** Calls back for each element, except perhaps a hole. */
function callEach(
  run: Rehearsal,
  array: Heap,
  args: readonly Value[],
  use: (result: Value, element: Value) => void,
): void {
  const call = callback(run, args[0], args[1]);
  forEachElement(run, array, (element, index) => {
    const visit = (): void => use(call(element, index, array), element);
    if (typeOf(element) & UNDEFINED) run.maybe(visit);
    else visit();
  });
}

const collecting =
  (add: (run: Rehearsal, output: Heap, result: Value, element: Value) => void): ArrayModel =>
  (run, array, args) => {
    const output = arrayOf(run, []);
    callEach(run, array, args, (result, element) => add(run, output, result, element));
    return output;
  };

/** A search visits some of the elements, in either direction. */
const searching =
  (result: (held: Value) => Value): ArrayModel =>
  (run, array, args) => {
    const call = callback(run, args[0], args[1]);
    const { mark } = run;
    run.repeat(() => call(contentsOf(run, array), SOME_LENGTH, array));
    need(!run.wasWritten(array.length, mark), 'loops');
    return result(contentsOf(run, array));
  };

const reduce: ArrayModel = (run, array, args) => {
  const held = contentsOf(run, array);
  if (args.length < 2 && (!knownLength(array) || typeOf(held) & UNDEFINED)) run.mayThrow();
  const call = callback(run, args[0]);
  const total = run.cell(args[1] ?? held);
  const { mark } = run;
  run.repeat(() => run.write(total, call(total.value, contentsOf(run, array), SOME_LENGTH, array)));
  need(!run.wasWritten(array.length, mark), 'loops');
  return total.value;
};

const sort: ArrayModel = (run, array, [compare = VOID]) => {
  const held = contentsOf(run, array);
  if (typeOf(compare) === UNDEFINED) need(isSubtype(typeOf(held), STRINGABLE), 'coerces');
  else {
    const call = callback(run, compare);
    run.repeat(() => need(isSubtype(typeOf(call(held, held)), NUMBERABLE), 'coerces'));
  }
  shuffle(run, array, [held]);
  return array;
};

function appendFlat(run: Rehearsal, output: Heap, value: Value): void {
  if (isHeap(value, FRESH_ARRAY)) return shuffle(run, output, [contentsOf(run, value)]);
  need(typeOf(value) === FRESH_OBJECT || isSubtype(typeOf(value), PRIMITIVE), 'iterates');
  append(run, output, value);
}

const ARRAY_MODELS: Readonly<Record<string, ArrayModel>> = {
  push(run, array, args) {
    need(!array.readOnly, 'writes');
    for (const value of args) append(run, array, value);
    return SOME_LENGTH;
  },
  forEach: (run, array, args) => (callEach(run, array, args, () => {}), VOID),
  map(run, array, args) {
    const output = collecting(append)(run, array, args) as Heap;
    if (typeOf(contentsOf(run, array)) & UNDEFINED) shuffle(run, output, [VOID]);
    return output;
  },
  flatMap: collecting(appendFlat),
  filter: collecting((run, output, result, element) => {
    if (truthOf(result)) append(run, output, element);
    else if (truthOf(result) === undefined) shuffle(run, output, [element]);
  }),
  flat(run, array, args) {
    const output = collectionOf(run, FRESH_ARRAY, NOTHING);
    forEachElement(run, array, (element) => appendFlat(run, output, element));
    return args.length === 0 ? output : undefined;
  },
  every: searching(() => unknown(BOOLEAN)),
  some: searching(() => unknown(BOOLEAN)),
  find: searching((held) => join(held, VOID)),
  findLast: searching((held) => join(held, VOID)),
  findIndex: searching(() => unknown(NUMBER)),
  findLastIndex: searching(() => unknown(NUMBER)),
  reduce,
  reduceRight: reduce,
  sort,
  toSorted: (run, array, args) => sort(run, toArray(run, array), args),
  join(run, array, [separator = VOID]) {
    need(isSubtype(typeOf(contentsOf(run, array)) | typeOf(separator), STRINGABLE), 'coerces');
    return unknown(STRING);
  },
};

function forEachEntry(run: Rehearsal, entries: Value, visit: (key: Value, value: Value) => void): void {
  forEachElement(run, entries, (entry) => {
    need(isHeap(entry, FRESH_ARRAY), 'iterates');
    visit(getProperty(run, entry, known(0)), getProperty(run, entry, known(1)));
  });
}

function checkSerializable(run: Rehearsal, value: Value, within: readonly Value[]): void {
  if (isSubtype(typeOf(value), PRIMITIVE & ~BIGINT)) return;
  need(isHeap(value, FRESH_ARRAY | FRESH_OBJECT) && !within.includes(value) && within.length < 32, 'calls');
  need(!value.fields.has('toJSON') && (value.type === FRESH_ARRAY || !hasUnknownKeys(value)), 'calls');
  run.step(value.fields.size);
  forEachOwn(run, value, (_, field) => checkSerializable(run, field, [...within, value]));
}

const keyOf = (name: string | undefined): Value => (name === undefined ? unknown(STRING) : known(name));

/** The order of keys is not tracked, so the list has no known positions. */
const listing =
  (entry: (run: Rehearsal, key: Value, value: Value) => Value): Model =>
  (run, _, [source = VOID]) => {
    if (source.kind !== 'heap') return undefined;
    need(isHeap(source, FRESH_ARRAY | FRESH_OBJECT), 'reads');
    const held = contentsOf(run, source);
    const element = entry(run, unknown(STRING), held);
    // One pair stands for all of them, so it must not be changed.
    if (element !== held && element.kind === 'heap') element.readOnly = true;
    return collectionOf(run, FRESH_ARRAY, element);
  };

const forEachOfCollection: Model = (run, collection, args) => {
  if (collection.kind !== 'heap') return undefined;
  const call = callback(run, args[0], args[1]);
  forEachElement(run, collection, () => call(contentsOf(run, collection), contentsOf(run, collection), collection));
  return VOID;
};

const freeze: Model = (run, _, [object = VOID]) => {
  if (!isHeap(object, FRESH_ARRAY | FRESH_OBJECT)) return undefined;
  // A write tells a loop around this that the state has changed.
  if (!object.readOnly) run.write({ value: known(false), born: object.born }, known(true));
  object.readOnly = true;
  return object;
};

const onArray =
  (model: ArrayModel): Model =>
  (run, receiver, args) =>
    receiver.kind === 'heap' ? model(run, receiver, args) : undefined;

export const MODELS: Readonly<Record<string, Model>> = {
  ...Object.fromEntries(
    Object.entries(ARRAY_MODELS).map(([name, model]) => [`Array.prototype.${name}`, onArray(model)]),
  ),
  'Array.of': (run, _, args) => arrayOf(run, args),
  'Array.from'(run, _, [source = VOID, map = VOID, receiver]) {
    const length = isHeap(source, FRESH_OBJECT) && source.fields.size === 1 && source.fields.get('length')?.value;
    const isCount =
      length && length.kind === 'known' && Number(length.value) < 2 ** 24 && typeof length.value === 'number';
    const elements = isCount && !hasUnknownKeys(source) ? collectionOf(run, FRESH_ARRAY, VOID) : source;
    if (typeOf(map) === UNDEFINED) return toArray(run, elements);
    const [call, output, { mark }] = [callback(run, map, receiver), arrayOf(run, []), run];
    forEachElement(run, elements, (element, index) => append(run, output, call(element, index)));
    need(!isCount || (source.fields.size === 1 && !run.wasWritten(source.others, mark)), 'writes');
    return output;
  },
  'new Set': (run, _, [source = VOID]) =>
    collectionOf(run, FRESH_SET, isSubtype(typeOf(source), NULLISH) ? NOTHING : contentsOf(run, toArray(run, source))),
  'new Map'(run, _, [entries = VOID]) {
    const map = collectionOf(run, FRESH_MAP, NOTHING);
    if (!isSubtype(typeOf(entries), NULLISH)) forEachEntry(run, entries, (...pair) => shuffle(run, map, pair));
    return map;
  },
  'Map.prototype.forEach': forEachOfCollection,
  'Set.prototype.forEach': forEachOfCollection,
  'Object.values': listing((_run, _key, value) => value),
  'Object.entries': listing((run, key, value) => arrayOf(run, [key, value])),
  'Object.fromEntries'(run, _, [entries = VOID]) {
    const object = run.allocate(FRESH_OBJECT);
    forEachEntry(run, entries, (key, value) => define(run, object, toKey(run, key), value));
    return object;
  },
  'Object.assign'(run, _, [target = VOID, ...sources]) {
    need(isHeap(target, FRESH_OBJECT), 'writes');
    for (const source of sources)
      forEachOwn(run, source, (name, value) => setProperty(run, target, keyOf(name), value));
    return target;
  },
  'Object.freeze': freeze,
  'Object.seal': freeze,
  'Object.preventExtensions': freeze,
  'JSON.stringify'(run, _, [value = VOID, replacer = VOID, indent = VOID]) {
    if (value.kind !== 'heap' || !isSubtype(typeOf(replacer), NULLISH)) return undefined;
    need(isSubtype(typeOf(indent), PRIMITIVE), 'coerces');
    checkSerializable(run, value, []);
    return unknown(STRING);
  },
};
