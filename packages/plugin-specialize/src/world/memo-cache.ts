import * as core from '@residuum/core';
import { asMethodCall, isMember, t, unwrap, valueParameters, walk, type Binding } from '@residuum/core';
import { callStatic } from '../evaluate/recursion';
import { evaluate } from '../evaluate/expressions';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { isConstant, isDynamic, isObj, type Closure, type Obj, type Value } from '../machine/values';
import { prepareAdoption } from './adoption';
import { evaluateApart, type Known } from './constants';
import { createOverrides, hasCertainlyRun } from './outer';
import type { SourceModule } from './source-module';

interface Cache {
  readonly binding: Binding;
  readonly empty: t.Node;
}

function isEmptyCollection(node: t.Node, { builtins }: SourceModule): boolean {
  if (node.type === 'ObjectExpression') return node.properties.length === 0;
  if (node.type === 'NewExpression') return node.arguments.length === 0 && builtins.pathOf(node.callee) === 'Map';
  return (
    node.type === 'CallExpression' &&
    builtins.pathOf(node.callee) === 'Object.create' &&
    t.isNullLiteral(node.arguments[0])
  );
}

/** `cache[key]`, `key in cache`, `cache.get(key)` and the like, or emptying it. */
function isUsedByKey(name: t.Node, key: Binding, { scopes }: SourceModule): boolean {
  const parent = scopes.parentOf(scopes.wrapped(name));
  const isKey = (node: t.Node | undefined): boolean => !!node && scopes.bindingOf(unwrap(node)) === key;
  if (parent?.type === 'BinaryExpression') return parent.operator === 'in' && isKey(parent.left);
  if (!parent || !isMember(parent)) return false;
  if (parent.computed) return isKey(parent.property);
  const method = asMethodCall(scopes.parentOf(parent));
  return (
    method?.receiver === parent.object && /^(get|has|set|delete)$/.test(method.name) && isKey(method.call.arguments[0])
  );
}

/** The `cache[key]` or `cache.get(key)` that a use of the cache is part of. */
function readOf(name: t.Node, { scopes, unit }: SourceModule): t.Node | undefined {
  const parent = scopes.parentOf(scopes.wrapped(name));
  if (!parent || !isMember(parent)) return undefined;
  return parent.computed ? parent : core.memberName(parent) === 'get' ? core.callMadeWith(parent, unit) : undefined;
}

/** A collection that only this function uses, and only with its sole parameter as the key. */
function findCache(fn: t.Function, module: SourceModule): Cache | undefined {
  const [param, ...others] = valueParameters(fn);
  const key = param && others.length === 0 ? module.scopes.bindingOf(param) : undefined;
  if (!key || !core.isConstant(key)) return undefined;
  const scope = module.scopes.scopeOf(fn);
  let cache: Cache | undefined;
  walk(fn.body, (node) => {
    const binding = module.scopes.referenceOf(node)?.binding;
    const init = binding?.declaration.type === 'VariableDeclarator' ? binding.declaration.init : undefined;
    if (cache || !binding || !init || scope.encloses(binding.scope) || !core.isConstant(binding) || binding.exported)
      return;
    const isPrivate =
      isEmptyCollection(unwrap(init), module) &&
      binding.references.every((use) => use.scope.fn === scope && isUsedByKey(use.node, key, module));
    if (isPrivate) cache = { binding, empty: init };
  });
  return cache;
}

const caches = new WeakMap<t.Node, Cache | undefined>();
const createResults = (): Map<Obj, Map<Value, Known>> => new Map();

/** The call gives the same value with the cache empty and with it filled, and does nothing else. */
function evaluateTwice(outer: Machine, fn: Obj, { node, env }: Closure, { binding, empty }: Cache, key: Value): Known {
  const { world } = outer;
  return evaluateApart(world, outer, (m) => {
    m.table(createOverrides).set(binding, evaluate(m, env.module.topLevel, empty));
    const [value, again] = [0, 1].map(() => callStatic(m, fn, [undefined, key]));
    if (m.size > 0 || isDynamic(value) || !Object.is(value, again)) throw new Unsupported('the cache can be observed');
    const adopt = prepareAdoption(m, [{ value, id: `${world.findings.numberOf(node)}(${typeof key} ${String(key)})` }]);
    return () => {
      adopt();
      if (!isObj(value)) return { value };
      // Other callers get the same object, so what they do with it matters.
      const name = core.bindingOfFunction(node, env.module.unit);
      const calls = name?.references.map((use) => core.callMadeWith(use.node, env.module.unit));
      if (!calls?.every((call) => call !== undefined) || name?.exported)
        world.noteEscape(value, 'is cached, and other callers could change it');
      else world.watches.push({ module: env.module, nodes: calls, object: value });
      world.watches.push({
        module: env.module,
        nodes: binding.references.flatMap((use) => readOf(use.node, env.module) ?? []),
        object: value,
      });
      return { value };
    };
  });
}

/** The result of a function with a private memo cache, for a static key. */
export function callMemoized(m: Machine, fn: Obj, args: readonly Value[]): Known {
  const { closure } = fn;
  const [key] = args;
  if (
    !closure ||
    !t.isFunction(closure.node) ||
    !fn.existing ||
    closure.env.parent ||
    !isConstant(key) ||
    args.length === 0
  )
    return undefined;
  if (!caches.has(closure.node)) caches.set(closure.node, findCache(closure.node, closure.env.module));
  const cache = caches.get(closure.node);
  if (!cache || m.table(createOverrides).has(cache.binding) || !hasCertainlyRun(m, closure.env.module, cache.binding))
    return undefined;
  const results = m.world.table(createResults);
  const byKey = results.get(fn) ?? new Map<Value, Known>();
  results.set(fn, byKey);
  if (!byKey.has(key)) byKey.set(key, evaluateTwice(m, fn, closure, cache, key));
  const known = byKey.get(key);
  return isObj(known?.value) && m.world.isOpen(known.value) ? undefined : known;
}
