import { decide, FUNCTION, isSubtype, OBJECT, t, valueParameters, type Scope } from '@residuum/core';
import type { Activation } from '../machine/context';
import { typeOf } from '../machine/facts';
import { createArray } from '../machine/heap';
import { Join } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { UNREACHABLE, Unsupported, type Site } from '../machine/marks';
import { born } from '../machine/residualize';
import { Slot } from '../machine/store';
import { ABSENT, type Closure, type Content, type Env, type Obj, type Value } from '../machine/values';
import { constructorOf } from './classes';
import { obstacleIn } from './closures';
import { evaluate } from './expressions';
import { bindPattern } from './patterns';
import { dependsOnMode, setProperty } from './properties';
import { executeStatements, hoistFunctions, leave } from './statements';
import { enterScope, findCell, readCell, writeCell } from './variables';

export interface Invocation {
  readonly fn: Obj;
  readonly self: Content;
  readonly args: readonly Value[];
  readonly newTarget?: Value;
  readonly allocation?: Site;
  /** For a function that exists at run time: its own rest array and `arguments`. */
  readonly rest?: Value;
  readonly argumentsObject?: Value;
}

export function functionNodeOf({ node }: Closure): t.Function {
  const fn = t.isClass(node) ? constructorOf(node) : node;
  if (!fn) throw new Unsupported('a class is called without `new`');
  return fn;
}

export function closureOf(fn: Obj): Closure {
  const { closure } = fn;
  if (!closure) throw new Error('not a function');
  const obstacle = obstacleIn(closure);
  if (obstacle) throw new Unsupported(`\`${closure.name || 'a function'}\` ${obstacle}`);
  return closure;
}

const UNFOLDING_COST = 16;

export function activate(m: Machine, { fn, self, args }: Invocation, canRestart = false): Activation {
  const caller = m.context.call;
  const depth = (caller?.depth ?? 0) + 1;
  if (depth > m.limits.maxDepth)
    throw new Unsupported(`calls are nested more than ${m.limits.maxDepth} deep`, 'Raise the `maxDepth` option.');
  m.step(UNFOLDING_COST);
  const hash = (Math.imul(caller?.hash ?? 0, 31) + (m.position + 1)) | 0;
  return {
    fn,
    self: self === ABSENT ? undefined : (self as Value),
    args,
    caller,
    depth,
    hash,
    start: m.store.tick(),
    forksBefore: m.forks,
    oldestWrite: Infinity,
    canRestart,
  };
}

function enterFunction(m: Machine, invocation: Invocation, node: t.Function, scope: Scope): Env {
  const { fn, self, args, newTarget, allocation } = invocation;
  const { env } = closureOf(fn);
  if (node.type === 'ArrowFunctionExpression') return enterScope(m, env, scope);
  const isReal = 'argumentsObject' in invocation;
  if (isReal) dependsOnMode(m, env, node.body);
  else if (
    !scope.strict &&
    scope.usesThis &&
    self !== ABSENT &&
    !isSubtype(typeOf(m, self as Value), OBJECT | FUNCTION)
  ) {
    throw new Unsupported('`this` may be boxed in sloppy mode', "Add 'use strict' to the function.");
  }
  const argumentsObject = isReal
    ? invocation.argumentsObject
    : scope.usesArguments
      ? createArray(m, m.site(node.body), args, 'arguments')
      : undefined;
  const receiver = {
    fn,
    self: new Slot(self, m.store.tick(), allocation, 'value', 'this'),
    newTarget,
    args: argumentsObject,
    allocation,
  };
  return enterScope(m, env, scope, receiver);
}

/** `constructor(private x)` assigns `this.x`, as soon as there is a `this`. */
export function assignParameterProperties(m: Machine, env: Env, node: t.Function, self: Value): void {
  for (const param of node.params) {
    if (param.type !== 'TSParameterProperty') continue;
    const id = param.parameter.type === 'AssignmentPattern' ? param.parameter.left : param.parameter;
    if (id.type === 'Identifier') setProperty(m, self, id.name, evaluateParameter(m, env, id));
  }
}

function evaluateParameter(m: Machine, env: Env, id: t.Identifier): Value {
  const binding = env.module.scopes.bindingOf(id);
  const cell = binding && findCell(env, binding);
  return cell && readCell(m, cell);
}

/** Binds the parameters and runs the body. Says whether the end of the body is reached. */
export function runFunction(m: Machine, invocation: Invocation, entered?: (env: Env) => void): boolean {
  const closure = closureOf(invocation.fn);
  const node = functionNodeOf(closure);
  const { scopes } = closure.env.module;
  const env = enterFunction(m, invocation, node, scopes.scopeOf(node));
  entered?.(env);
  m.world.evaluatedFunctions.add(node);
  valueParameters(node).forEach((param, index) => {
    if (param.type !== 'RestElement') return bindPattern(m, env, param, invocation.args[index], 'declares');
    bindPattern(
      m,
      env,
      param.argument,
      invocation.rest ?? born(m, createArray(m, m.site(param), invocation.args.slice(index))),
      'declares',
    );
  });
  if (invocation.self !== ABSENT) assignParameterProperties(m, env, node, invocation.self as Value);
  if (node.body.type !== 'BlockStatement') return leave(m, { kind: 'return', value: evaluate(m, env, node.body) });
  const scope = scopes.scopeOf(node.body);
  const inner = enterScope(m, env, scope);
  for (const binding of scope.bindings?.values() ?? []) {
    const param = binding.kind === 'var' && binding.opaque ? scope.parent?.bindings?.get(binding.name) : undefined;
    const cell = param && findCell(inner, binding);
    if (cell) writeCell(m, cell, evaluateParameter(m, env, param.identifier));
  }
  hoistFunctions(m, inner, node.body.body);
  return executeStatements(m, inner, node.body.body);
}

/** Evaluates a call in place. Its `return`s become jumps to a join. */
export function unfold(m: Machine, invocation: Invocation, call = activate(m, invocation)): Value {
  const { at, position } = m;
  const join = new Join(m, closureOf(invocation.fn).name || 'result');
  let receiver: Env['receiver'];
  m.into(m.code, () => {
    m.context = { ...m.context, call, exits: { kind: 'return', join, outer: m.context.exits } };
    if (runFunction(m, invocation, (env) => (receiver = env.receiver))) join.arrive(undefined, 'falls');
  });
  if (call.caller) call.caller.oldestWrite = Math.min(call.caller.oldestWrite, call.oldestWrite);
  Object.assign(m, { at, position });
  const result = join.close();
  if (!result) throw UNREACHABLE;
  if (!invocation.allocation) return result.value;
  const returnsObject = decide(typeOf(m, result.value), OBJECT | FUNCTION);
  const self = receiver && m.read(receiver.self);
  if (returnsObject === undefined || (!returnsObject && (self === ABSENT || result.value !== undefined)))
    m.marks.demote([invocation.allocation]);
  return returnsObject ? result.value : (self as Value);
}
