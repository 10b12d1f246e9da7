import type { t } from '../babel';
import { methodOfNew } from '../describe';
import { valueParameters } from '../footprint/sources';
import { methodRowName } from '../primitives/table';
import { FRESH_ARRAY, FRESH_OBJECT, FUNCTION, isSubtype, PRIMITIVE, SHARED_OBJECT } from '../types';
import { isMember, memberName, unwrap, type Call } from '../walk';
import { construct } from './classes';
import { evaluate, evaluateList, memberOf } from './expressions';
import { callBuiltin } from './library';
import { arrayOf, getProperty, isHeap, knownLength } from './objects';
import { bind } from './patterns';
import { Stop, type Rehearsal } from './rehearsal';
import { executeAll } from './statements';
import { ANY_VALUE, join, known, NOTHING, typeOf, unknown, VOID } from './values';
import type { Env, Heap, Target, Value } from './values';
import { initialize, readBuiltin } from './variables';

const DEEPEST_CALL = 64;

type Invocation = Call | t.NewExpression | t.TaggedTemplateExpression;

function evaluateArguments(run: Rehearsal, node: Invocation, env: Env): Value[] {
  if (node.type === 'TaggedTemplateExpression') {
    return [unknown(FRESH_ARRAY), ...node.quasi.expressions.map((part) => evaluate(run, part, env))];
  }
  if (node.arguments.every(({ type }) => type !== 'SpreadElement')) {
    return node.arguments.map((argument) => evaluate(run, argument, env));
  }
  const list = evaluateList(run, node.arguments, env);
  const length = knownLength(list);
  if (length === undefined) throw new Stop('iterates');
  return Array.from({ length }, (_, index) => getProperty(run, list, known(index)));
}

/** `receiver` is given when an optional chain has evaluated it. */
export function evaluateCall(run: Rehearsal, node: Invocation, env: Env, receiver?: Value): Value {
  const args = (): Value[] => evaluateArguments(run, node, env);
  if (run.terms.isDeclaredPure(node)) return (args(), ANY_VALUE);
  const callee = unwrap(node.type === 'TaggedTemplateExpression' ? node.tag : node.callee);
  if (callee.type === 'Super' && env.self?.runSuper) return env.self.runSuper(args());
  const path = run.unit.builtins.pathOf(callee);
  if (path !== undefined && readBuiltin(run, callee)) {
    if (path.includes('.prototype.')) throw new Stop('calls');
    return callBuiltin(run, node.type === 'NewExpression' ? `new ${path}` : path, VOID, args());
  }
  if (path?.endsWith('.call') && node.type !== 'NewExpression') return callBuiltin(run, path, VOID, args());
  if (node.type === 'NewExpression') return construct(run, evaluateCallee(run, callee, env), args());
  if (!isMember(callee)) return callByName(run, evaluateCallee(run, callee, env), args());
  if (callee.type === 'OptionalMemberExpression' && !receiver) throw new Stop('calls');
  const object = receiver ?? evaluate(run, callee.object, env);
  if (object.kind === 'heap' && object.type & (FRESH_OBJECT | FUNCTION)) {
    return callValue(run, memberOf(run, object, callee, env).get(), object, args());
  }
  const name = methodRowName(typeOf(object), memberName(callee) ?? '') ?? methodOfNew(callee, run.unit);
  if (name === undefined) throw new Stop('calls');
  return callBuiltin(run, name, object, args());
}

function evaluateCallee(run: Rehearsal, node: t.Node, env: Env): Heap {
  const callee = evaluate(run, node, env);
  if (!isHeap(callee, FUNCTION)) throw new Stop('calls');
  return callee;
}

function callByName(run: Rehearsal, callee: Heap, args: readonly Value[]): Value {
  const { stoppedCalls } = run.terms;
  const binding = callee.origin?.binding;
  const isRepeatable = run.outerCells.size === 0 && args.every(({ kind }) => kind === 'unknown');
  if (!stoppedCalls || !binding || !isRepeatable) return callValue(run, callee, VOID, args);
  const key = `${binding.index} ${args.map(typeOf).join()}`;
  const obstacle = stoppedCalls.get(key);
  if (obstacle) throw new Stop(obstacle);
  run.callKeys.push(key);
  const result = callValue(run, callee, VOID, args);
  run.callKeys.pop();
  return result;
}

export function callValue(run: Rehearsal, callee: Value, receiver: Value, args: readonly Value[]): Value {
  const code = callee.kind === 'heap' ? callee.code : undefined;
  if (!code || !('params' in code.node)) throw new Stop('calls');
  // Sloppy code sees a primitive receiver as an object.
  const self = { cell: run.cell(receiver.kind === 'heap' ? receiver : ANY_VALUE) };
  const { node, env } = code;
  if (!node.async) return invoke(run, node, env, node.type === 'ArrowFunctionExpression' ? env.self : self, args);
  // An error would reject the promise, and an object could be a thenable.
  const { catcher, mustNotThrow } = run;
  Object.assign(run, { catcher: undefined, mustNotThrow: true });
  const result = invoke(run, node, env, node.type === 'ArrowFunctionExpression' ? env.self : self, args);
  Object.assign(run, { catcher, mustNotThrow });
  if (!node.generator && !isSubtype(typeOf(result), PRIMITIVE)) throw new Stop('calls');
  return unknown(SHARED_OBJECT);
}

export function invoke(run: Rehearsal, node: t.Function, outer: Env, self: Env['self'], args: readonly Value[]): Value {
  if (++run.depth > DEEPEST_CALL) throw new Stop('loops');
  const target: Target = { value: NOTHING };
  const env = Object.assign(run.enter(node, outer), { self, exits: { names: ['return'], target, outer: undefined } });
  valueParameters(node).forEach((param, index) => {
    if (param.type === 'RestElement') bind(run, param.argument, arrayOf(run, args.slice(index)), env, initialize);
    else bind(run, param, args[index] ?? VOID, env, initialize);
  });
  const { body } = node;
  let result: Value;
  if (node.generator) result = unknown(SHARED_OBJECT);
  else if (body.type !== 'BlockStatement') result = evaluate(run, body, env);
  else result = executeAll(run, body.body, run.enter(body, env)) ? VOID : NOTHING;
  run.land(target);
  run.depth--;
  return join(result, target.value);
}
