import { decide, NUMBERABLE, STRING, STRINGABLE } from '@residuum/core';
import { callValue } from '../evaluate/calls';
import { createClosure } from '../evaluate/closures';
import { staticItems } from '../evaluate/iteration';
import { applyUnary, toBoolean, toText } from '../evaluate/operators';
import { getProperty, hasOwn, setProperty } from '../evaluate/properties';
import { interleave } from '../evaluate/templates';
import { typeOf } from '../machine/facts';
import {
  createArray,
  createObject,
  elementsOf,
  isVirtual,
  isWhollyVirtual,
  isWritable,
  ownKeys,
  readOwn,
  setOwn,
} from '../machine/heap';
import type { Machine } from '../machine/machine';
import { born } from '../machine/residualize';
import { ABSENT, isAccessor, isConstant, isObj, type Obj, type Value } from '../machine/values';
import { staticEntries } from './collections';
import { allocating, forEachName, lastPart, type Intrinsic, type Intrinsics } from './intrinsic';

/** Reading its properties runs no code. */
const isRecord = (m: Machine, value: Value): value is Obj =>
  isWhollyVirtual(m, value) &&
  value.shape !== 'iterator' &&
  !ownKeys(m, value).some((key) => isAccessor(readOwn(m, value, key)));

const list: Intrinsic = (m, _, [source], path) => {
  const [view, site] = [lastPart(path), m.site(m.call)];
  if (!isWhollyVirtual(m, source) || (view !== 'keys' && !isRecord(m, source))) return ABSENT;
  const items = ownKeys(m, source).map((key) => {
    if (view === 'keys') return key;
    const value = getProperty(m, source, key);
    return view === 'values' ? value : born(m, createArray(m, { ...site, context: ~site.context }, [key, value]));
  });
  return born(m, createArray(m, site, items));
};

const assign: Intrinsic = (m, _, [target, ...sources]) => {
  const records = sources.filter((source) => source !== null && source !== undefined);
  const isSimple = (object: Value): object is Obj => isRecord(m, object) && !isObj(object.proto);
  const isTarget = isSimple(target) || (isWhollyVirtual(m, target) && target.isPrototype);
  if (!isTarget || !isWritable(m, target) || !records.every(isSimple)) return ABSENT;
  for (const source of records)
    for (const key of ownKeys(m, source)) setProperty(m, target, key, getProperty(m, source, key));
  return target;
};

const freeze: Intrinsic = (m, _, [value]) => {
  if (isConstant(value)) return value;
  if (!isVirtual(m, value) || (value.shape !== 'plain' && value.shape !== 'array')) return ABSENT;
  if (value.existing ? value.frozen.state : m.read(value.frozen)) return value;
  return isWritable(m, value) ? (m.write(value.frozen, true), value) : ABSENT;
};

const fromEntries: Intrinsic = (m, _, [source]) => {
  const [checkpoint, site] = [m.checkpoint(), m.site(m.call)];
  const entries = staticEntries(m, source, true);
  if (!entries?.every(([key]) => isConstant(key))) return (m.rollback(checkpoint), ABSENT);
  const object = createObject(m, 'plain', site);
  for (const [key, value] of entries) setOwn(m, object, String(key), value);
  return born(m, object);
};

const bind: Intrinsic = (m, target, [self, ...args]) => {
  const closure = isVirtual(m, target) ? target.closure : undefined;
  if (!closure) return ABSENT;
  return Object.assign(createClosure(m, { ...closure, name: '', bound: { target, self, args } }), {
    site: m.site(m.call),
  });
};

function apply(m: Machine, target: Value, self: Value, list: Value): Value | typeof ABSENT {
  const args =
    isWhollyVirtual(m, list) && (list.shape === 'array' || list.shape === 'arguments')
      ? staticItems(m, list)
      : undefined;
  return args && m.isFunction(target) ? callValue(m, target, self, args) : ABSENT;
}

/** Only a template's own strings are frozen, so that converting a value cannot change those still to come. */
const raw: Intrinsic = (m, _, [template, ...values]) => {
  const pieces = isVirtual(m, template) && template.isTemplateStrings ? readOwn(m, template, 'raw') : ABSENT;
  return isVirtual(m, pieces) ? interleave(m, elementsOf(m, pieces) as string[], values) : ABSENT;
};

const TAGS: Readonly<Partial<Record<Obj['shape'], string>>> = {
  plain: 'Object',
  array: 'Array',
  regexp: 'RegExp',
  map: 'Map',
  set: 'Set',
};

const tagOf: Intrinsic = (m, self) => {
  if (isConstant(self)) return Object.prototype.toString.call(self);
  const tag = isWhollyVirtual(m, self) && !isObj(self.proto) ? TAGS[self.shape] : undefined;
  return tag ? `[object ${tag}]` : ABSENT;
};

export const OBJECT_INTRINSICS: Intrinsics = {
  ...forEachName('Object.', 'entries keys values', list),
  'Object.assign': assign,
  'Object.freeze': freeze,
  'Object.fromEntries': fromEntries,
  'Object.create': allocating((m, _, [proto, more]) =>
    more === undefined && (proto === null || (isVirtual(m, proto) && proto.shape === 'plain'))
      ? createObject(m, 'plain', m.site(m.call), proto)
      : ABSENT,
  ),
  'Object.getPrototypeOf': (m, _, [value]) =>
    isWhollyVirtual(m, value) && (value.shape === 'plain' || value.shape === 'array') ? value.proto : ABSENT,
  'Object.is': (_m, _, [a, b]) => (isConstant(a) && isConstant(b) ? Object.is(a, b) : ABSENT),
  'Object.hasOwn': (m, _, [object, key]) => hasOwn(m, object, key) ?? ABSENT,
  'Object.prototype.hasOwnProperty': (m, self, [key]) => hasOwn(m, self, key) ?? ABSENT,
  'Object.prototype.toString': tagOf,
  'Object.prototype.valueOf': (m, self) => (isVirtual(m, self) ? self : ABSENT),
  'Function.prototype.call': (m, target, [self, ...args]) =>
    m.isFunction(target) ? callValue(m, target, self, args) : ABSENT,
  'Function.prototype.apply': (m, target, [self, list]) => apply(m, target, self, list),
  'Function.prototype.bind': allocating(bind),
  'Reflect.apply': (m, _, [target, self, list]) => apply(m, target, self, list),
  ...forEachName('String.prototype.', 'padEnd padStart', (m, self, [length]) =>
    length === 0 && decide(typeOf(m, self), STRING) ? self : ABSENT,
  ),
  // A constant's symbol serves as a tag: only its identity is known.
  Symbol: allocating((m, _, [description]) =>
    m.discardsCode && isConstant(description) ? createObject(m, 'symbol', m.site(m.call)) : ABSENT,
  ),
  'String.raw': raw,
  Boolean: (m, _, [value]) => toBoolean(m, value),
  String: (m, _, args) =>
    args.length > 0 && (isVirtual(m, args[0]) || decide(typeOf(m, args[0]), STRINGABLE)) ? toText(m, args[0]) : ABSENT,
  Number: (m, _, [value]) =>
    !isConstant(value) && decide(typeOf(m, value), NUMBERABLE) ? applyUnary(m, '+', value) : ABSENT,
  ...forEachName('String.prototype.', 'toString valueOf', (m, self) =>
    decide(typeOf(m, self), STRING) ? self : ABSENT,
  ),
};
