import { callOnHost, decide, isSubtype, NAN, NEVER, PRIMITIVE, ARRAY } from '@residuum/core';
import { callValue } from '../evaluate/calls';
import { collectionCursor, createIterator, cursorOf, type View } from '../evaluate/iteration';
import { applyBinary, checkLength } from '../evaluate/operators';
import { getProperty } from '../evaluate/properties';
import { typeOf } from '../machine/facts';
import * as heap from '../machine/heap';
import { branch } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { born } from '../machine/residualize';
import { ABSENT, builtin, isConstant, isDynamic, type Content, type Obj, type Value } from '../machine/values';
import { tryOnHost } from './host';
import { allocating, forEachName, lastPart, type Intrinsic, type Intrinsics } from './intrinsic';
import { linksAfterFilter } from './selections';
import { callSelfHosted } from './self-hosted';

const METHOD = 'Array.prototype.';

/** An array, or `arguments`, on which the built-in methods do nothing unusual. */
export const isList = (m: Machine, value: Value): value is Obj =>
  heap.isWhollyVirtual(m, value) &&
  (value.shape === 'array' || value.shape === 'arguments') &&
  !heap.namedKeys(m, value).includes('constructor') &&
  m.world.isWhollyIntact('Array.prototype');

const isOwnList = (m: Machine, value: Value): value is Obj =>
  isList(m, value) && value.shape === 'array' && heap.isWritable(m, value);

function newArray(m: Machine, items: readonly Content[]): Value {
  checkLength(m, items.length);
  return born(m, heap.createArray(m, m.site(m.call), items));
}

function sparse(items: readonly Content[]): Value[] {
  const array = new Array<Value>(items.length);
  items.forEach((item, index) => item === ABSENT || (array[index] = item as Value));
  return array;
}

const dense = (array: readonly Value[]): Content[] =>
  Array.from(array, (item, index) => (index in array ? item : ABSENT));

/** The arguments that each method converts to numbers. It only moves the others around. */
const POSITIONS: Readonly<Record<string, readonly number[]>> = {
  at: [0],
  slice: [0, 1],
  splice: [0, 1],
  fill: [1, 2],
  copyWithin: [0, 1, 2],
  toSpliced: [0, 1],
  with: [0],
};

/** Runs the engine's method on a shallow copy, whose elements it cannot look into. */
const rearrange: Intrinsic = (m, self, args, path) => {
  const name = lastPart(path);
  const changes = !/^(at|slice|toReversed|toSpliced|with)$/.test(name);
  const isNumber = (value: Value): boolean => isConstant(value) && typeof value !== 'bigint';
  if (
    !(POSITIONS[name] ?? []).every((index) => isNumber(args[index])) ||
    !isList(m, self) ||
    (changes && !isOwnList(m, self))
  )
    return ABSENT;
  const items = sparse(heap.elementsOf(m, self));
  const result = tryOnHost(path, items, args);
  if (result === ABSENT) return ABSENT;
  if (changes) heap.setElements(m, self, dense(items));
  return result === items ? self : Array.isArray(result) ? newArray(m, dense(result as Value[])) : (result as Value);
};

const push: Intrinsic = (m, self, args) => {
  if (!isOwnList(m, self)) return ABSENT;
  const length = heap.lengthOf(m, self);
  checkLength(m, length + args.length);
  args.forEach((item, index) => heap.setOwn(m, self, String(length + index), item));
  return length + args.length;
};

const pop: Intrinsic = (m, self) => {
  if (!isOwnList(m, self)) return ABSENT;
  const last = Math.max(0, heap.lengthOf(m, self) - 1);
  const item = getProperty(m, self, last);
  heap.setLength(m, self, last);
  return item;
};

const concat: Intrinsic = (m, self, args) => {
  const isPart = (value: Value): boolean =>
    isSubtype(typeOf(m, value), PRIMITIVE) ||
    (heap.isWhollyVirtual(m, value) && (value.shape !== 'array' || isList(m, value)));
  if (!isList(m, self) || !args.every(isPart)) return ABSENT;
  return newArray(
    m,
    [self, ...args].flatMap((part) => (isList(m, part) && part.shape === 'array' ? heap.elementsOf(m, part) : [part])),
  );
};

/** Longer lists are searched at run time. */
export const MAX_COMPARISONS = 12;

/** `x === a || x === b`, or the index of the first match. */
export function compareWithEach(
  m: Machine,
  needle: Value,
  items: readonly Content[],
  givesIndex: boolean,
): Value | typeof ABSENT {
  const mayBeNaN = (value: Content): boolean => value !== ABSENT && (typeOf(m, value as Value) & NAN) !== NEVER;
  if (!isDynamic(needle) && !items.some(isDynamic)) {
    return givesIndex ? sparse(items).indexOf(needle) : sparse(items).includes(needle);
  }
  if (
    items.length > MAX_COMPARISONS ||
    items.includes(ABSENT) ||
    (!givesIndex && mayBeNaN(needle) && items.some(mayBeNaN))
  )
    return ABSENT;
  const from = (index: number): Value => {
    if (index === items.length) return givesIndex ? -1 : false;
    const matches = applyBinary(m, '===', needle, items[index] as Value);
    if (!givesIndex && index === items.length - 1) return matches;
    return branch(
      m,
      matches,
      () => (givesIndex ? index : true),
      () => from(index + 1),
    );
  };
  return from(0);
}

const search: Intrinsic = (m, self, [needle, ...rest], path) => {
  if (!isList(m, self)) return ABSENT;
  const items = heap.elementsOf(m, self);
  if (rest.length === 0 && !path.endsWith('lastIndexOf'))
    return compareWithEach(m, needle, items, path.endsWith('indexOf'));
  const isKnown = ![needle, ...items].some(isDynamic) && rest.every((start) => typeof start === 'number');
  return isKnown ? (callOnHost(path, sparse(items), [needle, ...rest]) as Value) : ABSENT;
};

type Accepts = (m: Machine, receiver: Value) => receiver is Obj;

export const withCallbackOver =
  (accepts: Accepts): Intrinsic =>
  (m, self, args, path) =>
    accepts(m, self) && args.length === 1 && m.isFunction(args[0])
      ? callSelfHosted(m, lastPart(path), [self, ...args])
      : ABSENT;

const withCallback = withCallbackOver(isList);

const MAX_SELECTION = 32;

const filter: Intrinsic = (m, self, args, path) => {
  const isShortList = isList(m, self) && heap.lengthOf(m, self) <= MAX_SELECTION;
  const links = isShortList && args.length === 1 && m.isFunction(args[0]) ? linksAfterFilter(m) : 0;
  return links > 0 ? callSelfHosted(m, 'select', [self, args[0], links]) : withCallback(m, self, args, path);
};

export const reduceOver =
  (accepts: Accepts): Intrinsic =>
  (m, self, [callback, ...seed], path) => {
    if (!accepts(m, self) || !m.isFunction(callback)) return ABSENT;
    const [step, start] = path.endsWith('Right') ? [-1, heap.lengthOf(m, self) - 1] : [1, 0];
    if (seed.length > 0) return callSelfHosted(m, 'fold', [self, callback, step, start, seed[0]]);
    const first = heap.readOwn(m, self, String(start));
    return first === ABSENT ? ABSENT : callSelfHosted(m, 'fold', [self, callback, step, start + step, first as Value]);
  };

const join: Intrinsic = (m, self, [separator = ',']) => {
  if (!isList(m, self) || !isConstant(separator)) return ABSENT;
  const items = heap.elementsOf(m, self).map((item) => (item === ABSENT ? '' : item));
  if (!items.every(isConstant)) return callSelfHosted(m, 'join', [self, String(separator)]);
  checkLength(
    m,
    items.reduce<number>((sum, item) => sum + String(item).length + String(separator).length, 0),
  );
  return items.join(String(separator));
};

const NOT_STATIC = Symbol('not static');

/** The standard leaves the order of the comparisons open, so they must have no effects. */
const sort: Intrinsic = (m, self, [compare], path) => {
  const inPlace = path.endsWith('.sort');
  if (!isList(m, self) || (inPlace && !isOwnList(m, self))) return ABSENT;
  const items = heap.elementsOf(m, self);
  if (
    items.includes(ABSENT) ||
    items.some(isDynamic) ||
    (compare === undefined ? !items.every(isConstant) : !m.isFunction(compare))
  )
    return ABSENT;
  const [checkpoint, { call }] = [m.checkpoint(), m];
  const loop = { start: m.store.tick(), staysLoop: false, written: new Map() };
  const order = (a: Value, b: Value): number => {
    const result = m.within({ loops: [...m.context.loops, loop] }, () => callValue(m, compare, undefined, [a, b]));
    if (typeof result !== 'number' || m.size !== checkpoint.size || loop.written.size > 0) throw NOT_STATIC;
    return result;
  };
  try {
    (items as Value[]).sort(compare === undefined ? undefined : order);
  } catch (signal) {
    if (signal !== NOT_STATIC) throw signal;
    m.rollback(checkpoint);
    return ABSENT;
  } finally {
    m.call = call;
  }
  return inPlace ? (heap.setElements(m, self, items), self) : newArray(m, items);
};

export const viewOf: Intrinsic = allocating((m, self, _, path) => {
  const site = m.site(m.call);
  if (!heap.isWhollyVirtual(m, self) || self.proto !== builtin(path.replace(/\.\w+$/, ''))) return ABSENT;
  return createIterator(m, site, collectionCursor(m, self, lastPart(path) as View, site));
});

const from: Intrinsic = (m, _, [source, callback, ...rest]) => {
  if (rest.length > 0 || (callback !== undefined && !m.isFunction(callback))) return ABSENT;
  if (cursorOf(m, source)) return callSelfHosted(m, 'fromIterable', [source, callback]);
  const length = lengthOfRecord(m, source);
  return length === undefined ? ABSENT : callSelfHosted(m, 'fromLength', [source, callback, length]);
};

/** The `n` of `{ length: n }`. */
export function lengthOfRecord(m: Machine, source: Value): number | undefined {
  const isRecord = heap.isWhollyVirtual(m, source) && source.proto === builtin('Object.prototype');
  const length = isRecord ? heap.readOwn(m, source, 'length') : ABSENT;
  return typeof length === 'number' && isShort(m, length) ? length : undefined;
}

export const isShort = (m: Machine, length: Value): length is number =>
  typeof length === 'number' && length >>> 0 === length && length <= m.limits.maxLength;

const construct: Intrinsic = (m, _, args) => {
  const [length] = args;
  if (args.length !== 1 || (typeof length !== 'number' && !isDynamic(length))) return newArray(m, args);
  return isShort(m, length)
    ? newArray(
        m,
        Array.from({ length }, () => ABSENT),
      )
    : ABSENT;
};

export const ARRAY_INTRINSICS: Intrinsics = {
  ...forEachName(METHOD, 'at copyWithin fill reverse shift slice splice toReversed toSpliced unshift with', rearrange),
  ...forEachName(METHOD, 'every find findIndex findLast findLastIndex flatMap forEach map some', withCallback),
  ...forEachName(METHOD, 'includes indexOf lastIndexOf', search),
  ...forEachName(METHOD, 'reduce reduceRight', reduceOver(isList)),
  ...forEachName(METHOD, 'sort toSorted', sort),
  ...forEachName(METHOD, 'entries keys values', viewOf),
  [`${METHOD}filter`]: filter,
  [`${METHOD}push`]: push,
  [`${METHOD}pop`]: pop,
  [`${METHOD}concat`]: concat,
  [`${METHOD}join`]: join,
  [`${METHOD}toString`]: (m, self) =>
    isList(m, self) && getProperty(m, self, 'join') === builtin(`${METHOD}join`) ? join(m, self, [], '') : ABSENT,
  [`${METHOD}flat`]: (m, self, [depth]) =>
    isList(m, self) && (depth === undefined || (typeof depth === 'number' && depth >= 0))
      ? callSelfHosted(m, 'flat', [self, depth])
      : ABSENT,
  'Array.isArray': (m, _, [value]) =>
    isDynamic(value) && decide(typeOf(m, value), PRIMITIVE) !== true
      ? ABSENT
      : (decide(typeOf(m, value), ARRAY) ?? ABSENT),
  'Array.from': from,
  'Array.of': (m, _, args) => newArray(m, args),
  Array: construct,
  'new Array': construct,
};
