import { contains, isHookCall, t, unwrap } from '@residuum/core';
import { createObject, readOwn, setOwn } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { born } from '../machine/residualize';
import { Slot } from '../machine/store';
import { ABSENT, isObj, type Closure, type Content, type Env, type Obj, type Value } from '../machine/values';
import { adoptPrototype } from '../world/adoption';
import type { SourceModule } from '../world/source-module';
import { isRawTemplate, templateStrings } from './templates';
import { enterScope, initializeVariable } from './variables';

export function createClosure(m: Machine, closure: Closure, proto?: Obj): Obj {
  const fn = createObject(m, 'function', m.site(closure.node), proto);
  fn.closure = closure;
  fn.hint = closure.name || undefined;
  return fn;
}

/** Makes a function exist at run time from here on, if an earlier attempt found that it must. */
export function bornFunction(m: Machine, fn: Obj): Obj {
  const real = born(m, fn);
  if (!isObj(real)) fn.bornReal = m.read(fn.real);
  return fn;
}

/** A function expression or a method. `name` is what an anonymous one is called here. */
export function evaluateFunction(m: Machine, env: Env, node: t.Function, name: string, homeObject?: Obj): Obj {
  const id = node.type === 'FunctionExpression' ? node.id : undefined;
  const inner = id ? enterScope(m, env, env.module.scopes.scopeOf(id)) : env;
  const fn = createClosure(m, { node, env: inner, name: id?.name ?? name, homeObject });
  if (id) initializeVariable(m, inner, id, fn);
  return bornFunction(m, fn);
}

export const suspends = (node: t.Node): boolean => t.isFunction(node) && !!(node.async || node.generator);

export const isConstructor = ({ node, bound }: Closure): boolean =>
  !bound &&
  (t.isClass(node) || ((node.type === 'FunctionDeclaration' || node.type === 'FunctionExpression') && !suspends(node)));

/** A function's `prototype`, made when first needed but dated to the function's birth. */
export function prototypeProperty(m: Machine, fn: Obj): Content {
  if (!fn.closure || !isConstructor(fn.closure)) return ABSENT;
  const prototype = createObject(m, 'plain', fn.site, undefined, fn.birth);
  prototype.isPrototype = true;
  prototype.properties.set('constructor', new Slot<Content>(fn, fn.birth, fn.site, 'value'));
  const slot = fn.properties.get('prototype') ?? new Slot<Content>(ABSENT, fn.birth, fn.site, 'value');
  fn.properties.set('prototype', slot);
  slot.state = prototype;
  if (fn.existing) adoptPrototype(m.world, prototype, fn);
  return readOwn(m, fn, 'prototype');
}

export function defineMember(m: Machine, holder: Obj, key: string, kind: string, fn: Value, enumerable: boolean): void {
  const before = readOwn(m, holder, key);
  const earlier = typeof before === 'object' && before?.kind === 'accessor' ? before : {};
  setOwn(
    m,
    holder,
    key,
    kind === 'get' || kind === 'set' ? { ...earlier, kind: 'accessor', [kind]: fn } : fn,
    enumerable,
  );
}

const obstacles = new WeakMap<t.Node, string | undefined>();

function obstacleAt(node: t.Node, module: SourceModule): string | undefined {
  const { scopes } = module;
  // Each copy of a tagged template would hand over a strings array of its own.
  if (node.type === 'TaggedTemplateExpression' ? !isRawTemplate(node, module) : templateStrings.has(node))
    return 'holds a tagged template, whose identity belongs to its place';
  if (node.type === 'WithStatement') return 'uses `with`';
  if (isHookCall(node)) return 'calls a React hook, which must stay where it is';
  if (node.type === 'CallExpression' && t.isIdentifier(unwrap(node.callee), { name: 'eval' })) return 'calls `eval`';
  const binding = node.type === 'Identifier' ? scopes.bindingOf(node) : undefined;
  if (binding?.name === 'arguments') return 'declares `arguments`';
  if (!binding?.opaque || binding.scope.kind === 'program') return undefined;
  if (binding.kind === 'param')
    return binding.reassigned && binding.scope.usesArguments && !binding.scope.strict
      ? 'assigns a parameter that `arguments` mirrors'
      : undefined;
  return binding.kind === 'catch' || (binding.kind === 'function' && binding.scope.kind === 'block')
    ? `declares \`${binding.name}\` in a way that sloppy mode treats specially`
    : undefined;
}

/** Why a function's body cannot be copied at all, if it cannot. */
export function obstacleIn({ node, env }: Closure): string | undefined {
  if (!obstacles.has(node)) {
    let found: string | undefined;
    contains(node, (inner) => (found = obstacleAt(inner, env.module)) !== undefined);
    obstacles.set(node, found);
  }
  return obstacles.get(node);
}
