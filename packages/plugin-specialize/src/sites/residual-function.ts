import { literal, SHARED_ARRAY, t, valueParameters, type Call } from '@residuum/core';
import { callValue } from '../evaluate/calls';
import { createClosure } from '../evaluate/closures';
import { callExpected, createExpectation } from '../evaluate/expected-method';
import { evaluate } from '../evaluate/expressions';
import { parameter, parameterHint } from '../evaluate/functions';
import { callStatic } from '../evaluate/recursion';
import { leave } from '../evaluate/statements';
import { unfold } from '../evaluate/unfolding';
import { Machine, untilSettled, type Standpoint } from '../machine/machine';
import { Marks, Unsupported } from '../machine/marks';
import { block, use } from '../machine/residual';
import { isObj, type Dynamic, type Obj, type Value } from '../machine/values';
import { simplify } from '../tidy';
import type { Draft } from '../tidy/draft';
import { commitExposures } from '../world/existing';
import { callMemoized } from '../world/memo-cache';
import { createGuarded } from '../world/outer';
import type { World } from '../world/world';
import { evaluateCallee, type Passed } from './arguments';
import { closureOfMethod, originalOf, type Method } from './methods';

export interface Residue {
  readonly draft: Draft;
  readonly entry: t.FunctionDeclaration;
}

/** From a spread on, the arguments are left for the engine to deal out. */
function callWithSpread(
  m: Machine,
  fn: Obj,
  self: Value,
  args: Value[],
  params: t.FunctionDeclaration['params'],
): Value {
  const node = fn.closure?.node;
  const declared = t.isFunction(node) ? valueParameters(node) : [];
  const hasRest = t.isRestElement(declared.at(-1));
  if (
    !t.isFunction(node) ||
    fn.closure?.bound ||
    node.async ||
    node.generator ||
    fn.closure?.env.module.scopes.scopeOf(node).usesArguments ||
    (hasRest && args.length >= declared.length)
  ) {
    throw new Unsupported('the number of arguments is known only at run time', 'Write the arguments out.');
  }
  const added = declared
    .slice(args.length, hasRest ? -1 : undefined)
    .map((_, index) => parameter(m, parameterHint(node, args.length + index)));
  const rest = hasRest ? parameter(m, 'rest', SHARED_ARRAY) : undefined;
  params.push(...added.map(({ variable }) => use(variable)), ...(rest ? [t.restElement(use(rest.variable))] : []));
  return unfold(m, { fn, self, args: [...args, ...added], rest });
}

function evaluateCall(m: Machine, call: Call, params: t.FunctionDeclaration['params']): Value {
  const { callee, self } = evaluateCallee(m, call);
  const spread = call.arguments.findIndex((argument) => t.isSpreadElement(argument));
  const args = call.arguments
    .slice(0, spread < 0 ? undefined : spread)
    .map((argument) => evaluate(m, m.module.topLevel, argument));
  const node = isObj(callee) ? callee.closure?.node : undefined;
  if (!isObj(callee) || !t.isFunction(node)) throw new Unsupported('the function is known only at run time');
  Object.assign(m, { at: call, call });
  if (spread >= 0) return callWithSpread(m, callee, self, args, params);
  if (callee.closure?.bound) return callValue(m, callee, self, args);
  const receiver =
    node.type !== 'ArrowFunctionExpression' && callee.closure?.env.module.scopes.scopeOf(node).usesThis
      ? self
      : undefined;
  return (callMemoized(m, callee, args) ?? { value: callStatic(m, callee, [receiver, ...args]) }).value;
}

function evaluateMethodCall(m: Machine, call: Call, method: Method, [self, found]: readonly Value[]): Value {
  const args = call.arguments.map((argument) => evaluate(m, m.module.topLevel, argument));
  const fn = createClosure(m, closureOfMethod(method, m.module));
  const expected = { fn, key: method.key, original: originalOf(method, m.module) };
  m.table(createExpectation).method = expected;
  Object.assign(m, { at: call, call });
  return callExpected(m, expected, found, self, args);
}

/** The function that does what is left of a call, given the parts that the caller evaluates. */
export function residualFunction(
  world: World,
  standpoint: Standpoint,
  call: Call,
  passed: readonly Passed[],
  method: Method | undefined,
): Residue {
  const marks = new Marks();
  return untilSettled(
    () => new Machine(world, marks, standpoint, false),
    (m) => {
      const given = new Map<t.Node, Dynamic>();
      const params: t.FunctionDeclaration['params'] = passed.map((part) => {
        const value = parameter(m, 'node' in part ? part.hint : '_ready');
        if ('node' in part) given.set(part.node, value);
        else m.table(createGuarded).add(part.guard);
        return use(value.variable);
      });
      m.given = given;
      const entry = t.functionDeclaration(use(m.variable('function', 'entry')), params, block(m.code));
      m.residual.noteFunction(entry, 0);
      m.into(m.code, () => {
        m.context = { ...m.context, exits: { kind: 'return', join: undefined, outer: undefined } };
        const value = method
          ? evaluateMethodCall(m, call, method, [...given.values()])
          : evaluateCall(m, call, entry.params);
        return leave(m, { kind: 'return', value });
      });
      commitExposures(m);
      return withoutForwarding({ draft: simplify(m.residual, entry), entry });
    },
  );
}

// function entry(x) { return step(x); }  →  step
function withoutForwarding(residue: Residue): Residue {
  const { draft, entry } = residue;
  const [only] = entry.body.body;
  const call = t.isReturnStatement(only) && t.isCallExpression(only.argument) ? only.argument : undefined;
  const target = draft.root.body.find(
    (node) => t.isFunctionDeclaration(node) && t.isIdentifier(call?.callee, { name: node.id?.name }),
  );
  const forwards =
    call?.arguments.length === entry.params.length &&
    call.arguments.every((argument, index) => t.isNodesEquivalent(argument, entry.params[index]));
  const usesEntry = entry.params.some((param) => draft.boundBy(param).some((variable) => draft.of(variable).uses > 2));
  if (!t.isFunctionDeclaration(target) || !forwards || usesEntry || usesOuterLocals(draft)) return residue;
  draft.root.body = [...draft.root.body.filter((node) => node !== entry && node !== target), target];
  return { draft, entry: target };
}

/** Those become parameters of the entry, which a recursive call would not pass. */
const usesOuterLocals = (draft: Draft): boolean =>
  draft.outerVariables().some(({ binding }) => binding && binding.scope.kind !== 'program');

/** The value that the function always gives, if it does nothing else. */
export function constantResult({ draft, entry }: Residue): t.Expression | undefined {
  const [only = t.returnStatement()] = entry.body.body;
  if (entry.params.length > 0 || entry.async || entry.generator || only.type !== 'ReturnStatement') return undefined;
  const value = only.argument ?? literal(undefined);
  const operand = value.type === 'UnaryExpression' ? value.argument : value;
  return t.isLiteral(operand) && !t.isTemplateLiteral(operand) && draft.effectsOf(value) === 0 ? value : undefined;
}
