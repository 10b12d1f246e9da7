import { callOnHost, isSubtype, NUMBER, NUMBER_ARRAYS } from '@residuum/core';
import { callValue } from '../evaluate/calls';
import { staticItems } from '../evaluate/iteration';
import { applyBinary } from '../evaluate/operators';
import { getProperty } from '../evaluate/properties';
import { typeOf } from '../machine/facts';
import * as heap from '../machine/heap';
import type { Machine } from '../machine/machine';
import { ABSENT, builtin, isConstant, isDynamic, type Obj, type Value } from '../machine/values';
import { isList, isShort, lengthOfRecord, reduceOver, viewOf, withCallbackOver } from './arrays';
import { callBuiltin } from './call';
import { constructorNameOf, hostValueAt, tryOnHost } from './host';
import { allocating, forEachName, lastPart, type Intrinsic, type Intrinsics } from './intrinsic';

/** The engine builds a longer array, since its literal would cost more bytes than it saves time. */
const MOST_ELEMENTS = 4096;
/** The same where each element is an expression. */
const MOST_COMPUTED = 512;
const ELEMENT_COST = 12;

type Element = Value | typeof ABSENT;

const isTyped = (m: Machine, value: Value): value is Obj =>
  heap.isWhollyVirtual(m, value) && value.shape === 'typed' && m.world.isWhollyIntact(constructorNameOf(value));

export const bytesPerElement = (array: Obj): number =>
  hostValueAt(`${constructorNameOf(array)}.BYTES_PER_ELEMENT`) as number;

const cells = new Map<string, unknown[]>();

function converted(name: string, value: Value): Value {
  const cell = cells.get(name) ?? (callOnHost(`new ${name}`, undefined, [1]) as unknown[]);
  cells.set(name, cell);
  cell[0] = value;
  return cell[0] as number;
}

/** What a typed array keeps of a value, if that is the same in every call. */
export function convertElement(m: Machine, array: Obj, value: Value): Element {
  const name = constructorNameOf(array);
  if (isConstant(value)) return typeof value === 'bigint' ? ABSENT : converted(name, value);
  // A number such as `Math.cos(1)`, which is computed once at run time.
  if (!isDynamic(value) || value.variable.kind !== 'static' || !isSubtype(typeOf(m, value), NUMBER)) return ABSENT;
  if (heap.lengthOf(m, array) > MOST_COMPUTED) return ABSENT;
  if (name === 'Float64Array') return value;
  if (name === 'Float32Array')
    return m.world.isIntact('Math.fround') ? callBuiltin(m, 'Math.fround', undefined, [value]) : ABSENT;
  if (name === 'Uint8ClampedArray') return ABSENT;
  const spare = 32 - 8 * bytesPerElement(array);
  return applyBinary(m, name.startsWith('Int') ? '>>' : '>>>', applyBinary(m, '<<', value, spare), spare);
}

const createTyped = (m: Machine, path: string): Obj =>
  heap.createObject(m, 'typed', m.site(m.call), builtin(`${/\w+Array/.exec(path)?.[0]}.prototype`));

/** Makes the elements in order. If one is known only at run time, nothing has happened. */
function generate(m: Machine, path: string, length: number, elementAt: (index: number) => Value): Element {
  if (length > MOST_ELEMENTS) return ABSENT;
  m.step(length * ELEMENT_COST);
  const [checkpoint, { call }] = [m.checkpoint(), m];
  const array = createTyped(m, path);
  heap.setLength(m, array, length);
  const items: Value[] = [];
  while (items.length < length) {
    const item = convertElement(m, array, elementAt(items.length));
    m.call = call;
    if (item === ABSENT) return (m.rollback(checkpoint), ABSENT);
    items.push(item);
  }
  heap.setElements(m, array, items);
  return array;
}

/** Reading an iterator uses it up, so only sources that can be read again are taken. */
const itemsOf = (m: Machine, source: Value): Value[] | undefined =>
  typeof source === 'string' || isList(m, source) || isTyped(m, source) || (heap.isVirtual(m, source) && source.entries)
    ? staticItems(m, source)
    : undefined;

const construct: Intrinsic = (m, _, [source, ...rest], path) => {
  if (rest.length > 0) return ABSENT;
  if (isShort(m, source)) {
    const array = createTyped(m, path);
    return (heap.setLength(m, array, source), array);
  }
  const items = isConstant(source) ? undefined : itemsOf(m, source);
  return items ? generate(m, path, items.length, (index) => items[index]) : ABSENT;
};

const from: Intrinsic = (m, _, [source, callback, ...rest], path) => {
  if (rest.length > 0 || (callback !== undefined && !m.isFunction(callback))) return ABSENT;
  const items = itemsOf(m, source);
  const length = items?.length ?? lengthOfRecord(m, source);
  if (length === undefined) return ABSENT;
  return generate(m, path, length, (index) => {
    const item = items ? items[index] : getProperty(m, source, index);
    return callback === undefined ? item : callValue(m, callback, undefined, [item, index]);
  });
};

const map: Intrinsic = (m, self, [callback, ...rest]) => {
  if (!isTyped(m, self) || rest.length > 0 || !m.isFunction(callback)) return ABSENT;
  return generate(m, constructorNameOf(self), heap.lengthOf(m, self), (index) =>
    callValue(m, callback, undefined, [getProperty(m, self, index), index, self]),
  );
};

/** Runs the engine's method on a copy. */
const onCopy: Intrinsic = (m, self, args, path) => {
  const name = lastPart(path);
  const changes = /^(copyWithin|fill|reverse|set|sort)$/.test(name);
  if (!isTyped(m, self) || heap.lengthOf(m, self) > MOST_ELEMENTS) return ABSENT;
  const lists = [self, ...args].map((value) =>
    isList(m, value) || isTyped(m, value) ? heap.elementsOf(m, value) : [value],
  );
  const takesList = (value: Value, index: number): boolean => isConstant(value) || (name === 'set' && index === 0);
  if (!args.every(takesList) || !lists.flat().every(isConstant) || (changes && !heap.isWritable(m, self)))
    return ABSENT;
  const copy = callOnHost(`new ${constructorNameOf(self)}`, undefined, [lists[0]]) as Float64Array;
  const operands = args.map((value, index) => (isConstant(value) ? value : lists[index + 1]));
  const result = tryOnHost(path, copy, operands);
  if (result === ABSENT) return ABSENT;
  if (changes) heap.setElements(m, self, [...copy]);
  if (result === copy || isConstant(result)) return result === copy ? self : (result as Value);
  const items = [...(result as Float64Array)];
  return generate(m, constructorNameOf(self), items.length, (index) => items[index]);
};

const intrinsicsOf = (name: string): Intrinsics => ({
  [`new ${name}`]: allocating(construct),
  [`${name}.from`]: allocating(from),
  [`${name}.of`]: allocating((m, _, args, path) => generate(m, path, args.length, (index) => args[index])),
  [`${name}.prototype.map`]: allocating(map),
  ...forEachName(`${name}.prototype.`, 'at copyWithin fill includes indexOf lastIndexOf reverse set sort', onCopy),
  ...forEachName(`${name}.prototype.`, 'slice toReversed toSorted with', allocating(onCopy)),
  ...forEachName(
    `${name}.prototype.`,
    'every find findIndex findLast findLastIndex forEach some',
    withCallbackOver(isTyped),
  ),
  ...forEachName(`${name}.prototype.`, 'reduce reduceRight', reduceOver(isTyped)),
  ...forEachName(`${name}.prototype.`, 'entries keys values', viewOf),
});

export const typedArrayIntrinsics = (): Intrinsics =>
  Object.assign({}, ...NUMBER_ARRAYS.map(intrinsicsOf)) as Intrinsics;
