import * as core from '@residuum/core';
import { BUILTIN_VALUES, decide, STANDARD_GLOBALS, type Type } from '@residuum/core';
import type { Machine } from '../machine/machine';
import { ABSENT, builtin, isBuiltin, isConstant, type Content, type Obj, type Value } from '../machine/values';
import type { SourceModule } from '../world/source-module';

const hostValues = new Map<string, unknown>();

export function hostValueAt(path: string): unknown {
  if (!hostValues.has(path))
    hostValues.set(
      path,
      path.split('.').reduce<unknown>((owner, key) => Reflect.get(Object(owner), key), globalThis),
    );
  return hostValues.get(path);
}

/** Runs a built-in in the compiler's engine. An error gives `ABSENT`, and is left to run time. */
export function tryOnHost(path: string, self: unknown, args: readonly unknown[]): unknown {
  try {
    return core.callOnHost(path, self, args);
  } catch {
    return ABSENT;
  }
}

function valueAt(path: string): Value {
  const host = hostValueAt(path);
  return isConstant(host) ? host : builtin(path);
}

export const globalValue = (m: Machine, module: SourceModule, name: string): Value | typeof ABSENT =>
  STANDARD_GLOBALS.has(name) && name !== 'globalThis' && module.builtins.isIntact(name) && m.world.isIntact(name)
    ? valueAt(name)
    : ABSENT;

type Known = { readonly content: Content } | undefined;

/** A property of `Math` or the like, unless only run time can tell. */
export function builtinProperty(m: Machine, path: string, key: string): Known {
  const full = `${path}.${key}`;
  if (!m.world.isIntact(full) || key.includes('.')) return undefined;
  if (path.endsWith('.prototype')) return inheritedFromBuiltin(m, path, key);
  const isFunction = typeof hostValueAt(path) === 'function';
  const isListed =
    BUILTIN_VALUES.has(full) || full === 'Reflect.apply' || (key === 'prototype' && STANDARD_GLOBALS.has(path));
  if (isListed && hostValueAt(full) !== undefined) return { content: valueAt(full) };
  return isFunction && /^(apply|bind|call)$/.test(key) ? inheritedFromBuiltin(m, 'Function.prototype', key) : undefined;
}

/** What an object with this built-in prototype finds under a key that it lacks. */
export function inheritedFromBuiltin(m: Machine, path: string, key: string): Known {
  if (
    !path.endsWith('.prototype') ||
    !m.world.isIntact(`${path}.${key}`) ||
    !m.world.isIntact(`Object.prototype.${key}`)
  )
    return undefined;
  for (let holder: unknown = hostValueAt(path); holder; holder = Object.getPrototypeOf(holder)) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, key);
    if (!descriptor) continue;
    if (typeof descriptor.value !== 'function') return undefined;
    if (key === 'constructor') return { content: builtin(path.replace(/\.prototype$/, '')) };
    return { content: builtin(`${holder === Object.prototype ? 'Object.prototype' : path}.${key}`) };
  }
  return { content: ABSENT };
}

const WRAPPERS: readonly [Type, string][] = [
  [core.STRING, 'String.prototype'],
  [core.NUMBER, 'Number.prototype'],
  [core.BOOLEAN, 'Boolean.prototype'],
  [core.BIGINT, 'BigInt.prototype'],
];

export const prototypeOfPrimitive = (type: Type): string | undefined =>
  WRAPPERS.find(([kind]) => decide(type, kind))?.[1];

export const constructorNameOf = ({ proto }: Obj): string =>
  isBuiltin(proto) ? proto.path.replace(/\.prototype$/, '') : '';
