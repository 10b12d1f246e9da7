import { checkLength } from '../evaluate/operators';
import {
  createArray,
  createObject,
  elementsOf,
  isWhollyVirtual,
  namedKeys,
  ownKeys,
  readOwn,
  setOwn,
} from '../machine/heap';
import type { Machine } from '../machine/machine';
import { ABSENT, builtin, isConstant, type Content, type Value } from '../machine/values';

/** Stands for a value that the compiler's engine cannot be given. */
export const NOT_DATA = Symbol('not data');

const COPY_COST = 6;

/** A copy of a tree of plain data, for a built-in that only reads it. */
export function toHost(m: Machine, value: Content, depth = 0): unknown {
  if (isConstant(value)) return value;
  if (!isWhollyVirtual(m, value) || depth > m.limits.maxDepth) return NOT_DATA;
  const isArray = value.shape === 'array' && !value.isTemplateStrings && namedKeys(m, value).length === 0;
  const isPlain =
    value.shape === 'plain' &&
    !value.isPrototype &&
    (value.proto === null || value.proto === builtin('Object.prototype'));
  if (!isArray && !isPlain) return NOT_DATA;
  m.step(COPY_COST);
  const copy: object = isArray
    ? new Array<unknown>(elementsOf(m, value).length)
    : value.proto
      ? {}
      : (Object.create(null) as object);
  for (const key of ownKeys(m, value)) {
    const field = toHost(m, readOwn(m, value, key), depth + 1);
    if (field === NOT_DATA) return NOT_DATA;
    m.step(typeof field === 'string' ? 1 + (field.length >> 5) : 1);
    Object.defineProperty(copy, key, { value: field, enumerable: true, writable: true, configurable: true });
  }
  return copy;
}

/** The virtual form of new data that a built-in gave. */
export function fromHost(m: Machine, data: unknown): Value {
  if (typeof data === 'string') {
    checkLength(m, data.length);
    m.step(data.length >> 6);
  }
  if (isConstant(data)) return data;
  const site = m.site(m.call);
  if (Array.isArray(data)) checkLength(m, data.length);
  const object = Array.isArray(data)
    ? createArray(
        m,
        site,
        Array.from(data, () => ABSENT),
      )
    : createObject(m, 'plain', site, Object.getPrototypeOf(data) ? undefined : null);
  for (const [key, field] of Object.entries(data as object)) setOwn(m, object, key, fromHost(m, field));
  return object;
}
