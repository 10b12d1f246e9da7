import { t } from '@residuum/core';
import { createObject, isVirtual, isWritable, setOwn, writtenKey } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { Unsupported, type Site } from '../machine/marks';
import { Slot } from '../machine/store';
import { ABSENT, isConstant, isObj, type Content, type Env, type Field, type Obj, type Value } from '../machine/values';
import { createClosure, defineMember, evaluateFunction } from './closures';
import { evaluate, evaluateKey } from './expressions';
import { getProperty } from './properties';
import { executeBlock } from './statements';
import { unfold } from './unfolding';
import { enterScope, initializeVariable } from './variables';

function withThis(m: Machine, env: Env, self: Value, fn: Obj | undefined): Env {
  const receiver = {
    fn,
    self: new Slot<Content>(self, m.store.tick(), undefined, 'value'),
    newTarget: undefined,
    args: undefined,
  };
  return { module: env.module, scope: undefined, cells: undefined, parent: env, receiver };
}

function defineField(m: Machine, env: Env, object: Value, { key, node, method }: Field): void {
  const initializer = node.type === 'ClassPrivateMethod' ? undefined : node.value;
  const value = initializer ? evaluate(m, withThis(m, env, object, undefined), initializer, writtenKey(key)) : method;
  if (!isWritable(m, object))
    return isObj(object) ? m.marks.demote([object.site]) : unsupportedClass('gives another object its fields');
  if (node.type === 'ClassPrivateMethod') defineMember(m, object, key, node.kind, value, false);
  else setOwn(m, object, key, value, node.type === 'ClassProperty');
}

function unsupportedClass(what: string): never {
  throw new Unsupported(`a class ${what}`, 'Declare the class at the top level of the file.');
}

export function evaluateClass(m: Machine, outer: Env, node: t.Class, name: string): Obj {
  const scope = outer.module.scopes.scopeOf(node);
  const brand = scope.parent?.kind === 'program' ? undefined : { body: node.body, time: m.store.tick() };
  const env: Env = { ...outer, scope: undefined, cells: undefined, parent: enterScope(m, outer, scope), brand };
  const parent = node.superClass ? evaluate(m, env, node.superClass) : undefined;
  const parentPrototype = isVirtual(m, parent) ? getProperty(m, parent, 'prototype') : undefined;
  if (node.superClass && !isVirtual(m, parentPrototype)) unsupportedClass('extends one that is not static');
  if (m.marks.dynamic.has(m.site(node)) || node.decorators?.length) unsupportedClass('is needed at run time');
  const prototype = createObject(m, 'plain', m.site(node), isObj(parentPrototype) ? parentPrototype : undefined);
  const fields: Field[] = [];
  const statics: (Field | t.StaticBlock)[] = [];
  const fn = createClosure(
    m,
    { node, env, name: node.id?.name ?? name, homeObject: prototype, fields },
    isObj(parent) ? parent : undefined,
  );
  prototype.isPrototype = true;
  setOwn(m, fn, 'prototype', prototype, false);
  setOwn(m, prototype, 'constructor', fn, false);
  for (const member of node.body.body) {
    if (member.type === 'StaticBlock') statics.push(member);
    if (member.type === 'StaticBlock' || member.type === 'TSDeclareMethod' || member.type === 'TSIndexSignature')
      continue;
    if (member.type === 'ClassAccessorProperty' || member.decorators?.length)
      return unsupportedClass('uses decorators');
    if (
      ('declare' in member && member.declare) ||
      ('abstract' in member && member.abstract) ||
      ('kind' in member && member.kind === 'constructor')
    )
      continue;
    const key = evaluateKey(m, env, member.key, 'computed' in member && member.computed);
    if (!isConstant(key)) return unsupportedClass('has a computed key that is not static');
    if (member.static && key === 'prototype') return unsupportedClass('redefines its `prototype`');
    if (t.isFunction(member)) {
      const holder = member.static ? fn : prototype;
      const method = evaluateFunction(m, env, member, writtenKey(String(key)), holder);
      if (member.type === 'ClassPrivateMethod' && !member.static)
        fields.unshift({ key: String(key), node: member, method });
      else defineMember(m, holder, String(key), member.kind, method, false);
    } else (member.static ? statics : fields).push({ key: String(key), node: member });
  }
  if (node.id) initializeVariable(m, env, node.id, fn);
  for (const part of statics) {
    if ('key' in part) defineField(m, env, fn, part);
    else executeBlock(m, withThis(m, env, fn, undefined), part);
  }
  return fn;
}

export function initializeFields(m: Machine, fn: Obj, instance: Value): void {
  const { env, fields = [], node } = fn.closure ?? {};
  if (!env || !t.isClass(node)) return;
  for (const field of fields) defineField(m, env, instance, field);
}

export const constructorOf = (node: t.Class): t.ClassMethod | undefined =>
  node.body.body.find(
    (member): member is t.ClassMethod => member.type === 'ClassMethod' && member.kind === 'constructor',
  );

/** What `new` does with a static function. `allocation` is the `new` expression. */
export function constructStatically(
  m: Machine,
  fn: Obj,
  args: readonly Value[],
  newTarget: Obj,
  allocation: Site,
): Value {
  const node = fn.closure?.node;
  const isDerived = t.isClass(node) && !!node.superClass;
  const method = t.isClass(node) ? constructorOf(node) : node;
  if (isDerived && !method) return constructParent(m, fn, args, newTarget, allocation);
  let self: Content = ABSENT;
  if (!isDerived) {
    const prototype = getProperty(m, newTarget, 'prototype');
    if (!isObj(prototype)) m.marks.demote([allocation]);
    self = createObject(m, 'plain', allocation, prototype as Obj);
    initializeFields(m, fn, self);
  }
  return method ? unfold(m, { fn, self, args, newTarget, allocation }) : (self as Value);
}

export function constructParent(m: Machine, fn: Obj, args: readonly Value[], newTarget: Obj, allocation: Site): Value {
  if (!isVirtual(m, fn) || !isVirtual(m, fn.proto)) return m.marks.demote([allocation]);
  const instance = constructStatically(m, fn.proto, args, newTarget, allocation);
  // The parent may give some other object, which could have this class's private members already.
  if (!isObj(instance) || instance.site !== allocation) return m.marks.demote([allocation]);
  initializeFields(m, fn, instance);
  return instance;
}
