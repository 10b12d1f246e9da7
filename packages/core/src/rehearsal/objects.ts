import { hiddenEffects } from '../effects';
import { FRESH_ARRAY, FRESH_MAP, FRESH_OBJECT, FRESH_SET, FUNCTION, isSubtype, NEVER, NULLISH } from '../types';
import { NUMBER, PRIMITIVE, STRING, STRINGABLE, UNDEFINED } from '../types';
import { callValue } from './calls';
import { opened } from './classes';
import { Stop, type Rehearsal } from './rehearsal';
import { ABSENT, ANY_VALUE, join, known, mayBeAbsent, present, SOME_LENGTH, typeOf, unknown, VOID } from './values';
import type { Heap, Value } from './values';

const INDEX = /^(0|[1-9]\d{0,8})$/;

export const isHeap = (value: Value, type: number): value is Heap =>
  value.kind === 'heap' && (typeOf(value) & type) !== NEVER;

export const knownLength = ({ length: { value } }: Heap): number | undefined =>
  value.kind === 'known' ? Number(value.value) : undefined;

export const hasUnknownKeys = (object: Heap): boolean => typeOf(object.others.value) !== NEVER;

/** Any one of the values that an object holds. A hole counts as `undefined`. */
export function contentsOf(run: Rehearsal, object: Heap): Value {
  run.step(object.fields.size);
  const hasHoles = object.type === FRESH_ARRAY && (knownLength(object) ?? 0) > object.fields.size;
  let all = hasHoles ? join(object.others.value, VOID) : object.others.value;
  for (const { value } of object.fields.values()) all = join(all, present(value));
  return all;
}

export function define(run: Rehearsal, object: Heap, key: string | undefined, value: Value): void {
  if (key === undefined ? object.accessors : object.accessors?.has(key)) throw new Stop('unknown');
  if (key === undefined) {
    for (const cell of [...object.fields.values(), object.others]) run.write(cell, join(cell.value, value));
    return;
  }
  const cell = object.fields.get(key) ?? { value: ABSENT, born: object.born };
  object.fields.set(key, cell);
  run.write(cell, value);
}

/** After a change to an array, Map or Set that may move, add and remove anything. */
export function shuffle(run: Rehearsal, object: Heap, added: readonly Value[]): void {
  if (object.readOnly) throw new Stop('writes');
  define(run, object, undefined, added.reduce(join, contentsOf(run, object)));
  run.write(object.length, SOME_LENGTH);
}

export function append(run: Rehearsal, array: Heap, value: Value): void {
  const length = knownLength(array);
  if (length === undefined || array.readOnly) return shuffle(run, array, [value]);
  define(run, array, String(length), value);
  run.write(array.length, known(length + 1));
}

export function arrayOf(run: Rehearsal, elements: readonly Value[]): Heap {
  const array = run.allocate(FRESH_ARRAY);
  for (const element of elements) append(run, array, element);
  return array;
}

/** An array, Map or Set of unknown size. */
export function collectionOf(run: Rehearsal, type: number, element: Value): Heap {
  const collection = run.allocate(type);
  shuffle(run, collection, [element]);
  return collection;
}

/** Converts a new array or object as the language does, where that runs no code. Other values stay. */
export function toPrimitive(run: Rehearsal, value: Value): Value {
  if (value.kind !== 'heap' || !run.unit.builtins.hasPlainPrototypes) return value;
  const isHarmless =
    value.type === FRESH_ARRAY
      ? isSubtype(typeOf(contentsOf(run, value)), STRINGABLE)
      : typeOf(value) === FRESH_OBJECT &&
        !hasUnknownKeys(value) &&
        !value.fields.has('toString') &&
        !value.fields.has('valueOf');
  return isHarmless ? unknown(STRING) : value;
}

/** The name of a key, or nothing if it is some primitive. */
export function toKey(run: Rehearsal, key: Value): string | undefined {
  if (!isSubtype(typeOf(key), PRIMITIVE)) run.allow(hiddenEffects(run.unit.pureGetters), 'coerces');
  return key.kind === 'known' ? String(key.value) : undefined;
}

function getFromPrimitive(run: Rehearsal, object: Value, key: Value): Value {
  const type = typeOf(object);
  const name = toKey(run, key);
  if (name === 'length' && isSubtype(type, STRING)) {
    return object.kind === 'known' ? known(String(object.value).length) : SOME_LENGTH;
  }
  run.needPlainPrototypes();
  if (type & NULLISH) run.mayThrow();
  return isSubtype(type, STRING) && isSubtype(typeOf(key), NUMBER) ? unknown(STRING | UNDEFINED) : ANY_VALUE;
}

function getElement(run: Rehearsal, array: Heap, key: Value): Value {
  const name = toKey(run, key);
  if (name === 'length') return array.length.value.kind === 'known' ? array.length.value : SOME_LENGTH;
  if (name !== undefined && INDEX.test(name) && knownLength(array) !== undefined) {
    const value = array.fields.get(name)?.value ?? join(array.others.value, VOID);
    return mayBeAbsent(value) ? join(join(present(value), array.others.value), VOID) : value;
  }
  return isSubtype(typeOf(key), NUMBER) ? join(contentsOf(run, array), VOID) : ANY_VALUE;
}

function lookUp(run: Rehearsal, holder: Heap, name: string | undefined, receiver: Value): Value {
  const object = opened(run, holder);
  if (name === undefined && (object.accessors || object.type === FUNCTION)) throw new Stop('reads');
  const accessor = name === undefined ? undefined : object.accessors?.get(name);
  if (accessor) return accessor.get ? callValue(run, accessor.get, receiver, []) : VOID;
  const own = (name === undefined ? undefined : object.fields.get(name)?.value) ?? ABSENT;
  if (!mayBeAbsent(own)) return own;
  const { prototype } = object;
  if (object.type === FUNCTION && (!prototype || /^(length|name|prototype)$/.test(name ?? ''))) throw new Stop('reads');
  const isInherited = name === undefined || name in Object.prototype;
  const rest = prototype ? run.maybe(() => lookUp(run, prototype, name, receiver)) : isInherited ? ANY_VALUE : VOID;
  return join(join(present(own), object.others.value), rest);
}

export function getProperty(run: Rehearsal, object: Value, key: Value): Value {
  if (isSubtype(typeOf(object), PRIMITIVE)) return getFromPrimitive(run, object, key);
  if (object.kind !== 'heap') {
    run.allow(hiddenEffects(run.unit.pureGetters), 'reads');
    return ANY_VALUE;
  }
  run.needPlainPrototypes();
  if (object.type === FRESH_ARRAY) return getElement(run, object, key);
  const name = toKey(run, key);
  if (object.type & (FRESH_OBJECT | FUNCTION)) return lookUp(run, object, name, object);
  return name === 'size' && object.type & (FRESH_MAP | FRESH_SET) ? SOME_LENGTH : ANY_VALUE;
}

function setElement(run: Rehearsal, array: Heap, key: Value, value: Value): void {
  if (!isSubtype(typeOf(key), NUMBER)) throw new Stop('writes');
  const [name, length] = [toKey(run, key), knownLength(array)];
  if (name === undefined || !INDEX.test(name) || length === undefined || Number(name) > length) {
    shuffle(run, array, [value, VOID]);
  } else if (Number(name) === length) append(run, array, value);
  else define(run, array, name, value);
}

export function setProperty(run: Rehearsal, object: Value, key: Value, value: Value): void {
  if (object.kind !== 'heap' || object.readOnly) throw new Stop('writes');
  run.needPlainPrototypes();
  if (object.type === FRESH_ARRAY) return setElement(run, object, key, value);
  const name = toKey(run, key);
  const mayBePrototype = name === undefined ? typeOf(key) & STRING : name === '__proto__';
  if (object.type !== FRESH_OBJECT || (mayBePrototype && !isSubtype(typeOf(value), PRIMITIVE & ~NULLISH))) {
    throw new Stop('writes');
  }
  for (let holder: Heap | undefined = object; holder; holder = holder.prototype) {
    if (name === undefined && holder.accessors) throw new Stop('writes');
    const accessor = name === undefined ? undefined : holder.accessors?.get(name);
    if (!accessor) continue;
    if (!accessor.set || object.fields.has(name ?? '')) throw new Stop('throws');
    return void callValue(run, accessor.set, object, [value]);
  }
  // Assigning a primitive to `__proto__` does nothing, so the old value may stay.
  if (mayBePrototype) run.maybe(() => define(run, object, name, value));
  else define(run, object, name, value);
}

/** Visits the own enumerable properties, in no particular order. A missing name stands for any. */
export function forEachOwn(
  run: Rehearsal,
  source: Value,
  visit: (name: string | undefined, value: Value) => void,
): void {
  if (isSubtype(typeOf(source), PRIMITIVE)) {
    if (typeOf(source) & STRING) run.repeat(() => visit(undefined, unknown(STRING)));
    return;
  }
  if (!isHeap(source, FRESH_ARRAY | FRESH_OBJECT)) throw new Stop('reads');
  const isLoose = source.type === FRESH_ARRAY && knownLength(source) === undefined;
  for (const [name, { value }] of [...source.fields]) {
    if (mayBeAbsent(value) || isLoose) run.maybe(() => visit(name, present(value)));
    else visit(name, value);
  }
  if (hasUnknownKeys(source)) run.repeat(() => visit(undefined, source.others.value));
}

/** Visits what iterating gives, until `visit` returns false. It ends, since the size must not change. */
export function forEachElement(run: Rehearsal, source: Value, visit: (element: Value, index: Value) => unknown): void {
  run.needPlainPrototypes();
  if (isSubtype(typeOf(source), STRING)) return run.repeat(() => visit(unknown(STRING), SOME_LENGTH));
  if (!isHeap(source, FRESH_ARRAY | FRESH_MAP | FRESH_SET)) throw new Stop('iterates');
  const { mark } = run;
  const length = knownLength(source);
  if (length === undefined) {
    run.repeat(() => {
      const element = contentsOf(run, source);
      visit(source.type === FRESH_MAP ? arrayOf(run, [element, element]) : element, SOME_LENGTH);
    });
  }
  for (let index = 0; index < (length ?? 0); index++) {
    run.step();
    if (visit(getElement(run, source, known(index)), known(index)) === false) break;
  }
  if (run.wasWritten(source.length, mark)) throw new Stop('loops');
}

export function toArray(run: Rehearsal, source: Value): Heap {
  const array = run.allocate(FRESH_ARRAY);
  forEachElement(run, source, (element) => append(run, array, element));
  return array;
}
