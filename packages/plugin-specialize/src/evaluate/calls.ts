import { ANY, countNodes, FUNCTION, OBJECT, positionsOf, t, UNKNOWN } from '@residuum/core';
import { callBuiltin, constructBuiltin } from '../builtins/call';
import { isVirtual, isWhollyVirtual, ownKeys, readOwn } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { Unsupported, type Site } from '../machine/marks';
import { builtinExpression, residualize, residualizeForReading } from '../machine/residualize';
import { isBuiltin, isConstant, isDynamic, isObj, type Dynamic, type Obj, type Value } from '../machine/values';
import { hasName } from '../world/existing';
import { callMemoized } from '../world/memo-cache';
import { constructStatically } from './classes';
import { isConstructor, suspends } from './closures';
import { forEachPick, isPicked } from './dispatch';
import { callExpected, methodExpectedAs } from './expected-method';
import { runGenerator } from './generators';
import { callStatic } from './recursion';

/** An argument list may hold a run-time array to spread. */
export interface Spread {
  readonly kind: 'spread';
  readonly items: Dynamic;
}
export type Argument = Value | Spread;

export const isSpread = (argument: unknown): argument is Spread =>
  typeof argument === 'object' && argument !== null && 'items' in argument;
export const hasNoSpread = (args: readonly Argument[]): args is readonly Value[] => !args.some(isSpread);

export const residualArguments = (
  m: Machine,
  args: readonly Argument[],
  operand = residualize,
): (t.Expression | t.SpreadElement)[] =>
  args.map((argument) => (isSpread(argument) ? t.spreadElement(residualize(m, argument.items)) : operand(m, argument)));

const ANYTHING = { type: ANY, effects: UNKNOWN };

/** A call such as `HANDLERS[name](x)`, where none of the table's functions uses `this`. */
function ignoresReceiver(m: Machine, callee: Value, self: Value): boolean {
  if (!isDynamic(callee) || !isWhollyVirtual(m, self) || !self.existing || self.shape !== 'plain' || isObj(self.proto))
    return false;
  const usesThis = ({ closure }: Obj): boolean =>
    !closure || !t.isFunction(closure.node) || closure.env.module.scopes.scopeOf(closure.node).usesThis;
  return (
    !!callee.holds &&
    ownKeys(m, self).every((key) =>
      [readOwn(m, self, key)].every(
        (value) => isConstant(value) || isBuiltin(value) || (isObj(value) && !usesThis(value)),
      ),
    )
  );
}

/**
 * A method is looked up before its arguments are evaluated, so the two are apart here.
 * Tidying joins them again: `m = o.f; Reflect.apply(m, o, [x])` → `o.f(x)`.
 */
export function emitCall(m: Machine, callee: Value, self: Value, args: readonly Argument[]): Dynamic {
  const target = residualize(m, callee);
  if (self === undefined) return m.emit(t.callExpression(target, residualArguments(m, args)), ANYTHING, 'result');
  const receiver = ignoresReceiver(m, callee, self) ? residualizeForReading(m, self) : residualize(m, self);
  const call = t.callExpression(builtinExpression(m, 'Reflect.apply'), [
    target,
    receiver,
    m.residual.pure(t.arrayExpression(residualArguments(m, args))),
  ]);
  m.residual.methodCalls.add(call);
  return m.emit(call, ANYTHING, 'result');
}

export function callValue(m: Machine, callee: Value, self: Value, args: readonly Argument[]): Value {
  if (isBuiltin(callee)) return callBuiltin(m, callee.path, self, args);
  if (isPicked(m, callee) && callee.holds?.every((fn) => fn.closure))
    return forEachPick(m, callee, (fn) => callValue(m, fn, self, args));
  const expected = self === undefined ? undefined : methodExpectedAs(m, callee);
  if (expected && hasNoSpread(args) && !args.every(isDynamic)) return callExpected(m, expected, callee, self, args);
  const closure = isObj(callee) ? callee.closure : undefined;
  if (closure?.bound) return callValue(m, closure.bound.target, closure.bound.self, [...closure.bound.args, ...args]);
  if (!isObj(callee) || !closure || t.isClass(closure.node)) return emitCall(m, callee, self, args);
  const { node, env } = closure;
  const receiver =
    node.type !== 'ArrowFunctionExpression' && env.module.scopes.scopeOf(node).usesThis ? self : undefined;
  const byName = (): Value => emitCall(m, callee, receiver, args);
  if (!hasNoSpread(args) || m.marks.opaque.has(callee) || (callee.bornReal && isRunning(m, callee))) return byName();
  // A generator's result inherits from its `prototype`, so a copy of the function would show.
  if (node.generator && !callee.existing) return byName();
  const isNamed = hasName(m, callee);
  const operands = [receiver, ...args];
  const iterator = node.generator && !node.async && receiver === undefined ? runGenerator(m, callee, args) : undefined;
  if (iterator) return iterator;
  const marked = positionsOf(node, env.module.annotations.on(node, 'specialize')?.names ?? []);
  const isKnownPick = (value: Value): boolean => isPicked(m, value) && !!value.choice && isRunning(m, callee);
  const index = marked.find((position) => isPicked(m, args[position])) ?? args.findIndex(isKnownPick);
  if (index >= 0)
    return forEachPick(m, args[index] as Dynamic, (value) => callValue(m, callee, self, args.with(index, value)));
  const isWorthIt =
    marked.length > 0
      ? m.marks.varying.has(node) || !marked.every((position) => isDynamic(args[position]))
      : !suspends(node) && isWorthUnfolding(m, node, operands);
  if (isNamed && !isWorthIt) return byName();
  return orByName(
    m,
    callee,
    byName,
    () => (callMemoized(m, callee, args) ?? { value: callStatic(m, callee, operands) }).value,
  );
}

const sizes = new WeakMap<t.Node, number>();
const SMALL_FUNCTION = 16;

/** With nothing static to pass, a copy of the body gains only what a tiny function costs to call. */
function isWorthUnfolding(m: Machine, node: t.Function, operands: readonly Value[]): boolean {
  const [self, ...args] = operands;
  if (args.length === 0 || !args.every(isDynamic) || (self !== undefined && !isDynamic(self))) return true;
  if (!sizes.has(node)) sizes.set(node, countNodes(node.body));
  return (sizes.get(node) ?? 0) <= SMALL_FUNCTION || m.world.returnsStructure(node);
}

export function isRunning(m: Machine, fn: Obj): boolean {
  for (let call = m.context.call; call; call = call.caller) if (call.fn === fn) return true;
  return false;
}

/** Falls back to a plain call where a function that has a name at run time cannot be followed. */
function orByName(m: Machine, fn: Obj, byName: () => Value, work: () => Value): Value {
  if (!hasName(m, fn) || isRunning(m, fn)) return work();
  const checkpoint = m.checkpoint();
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    m.rollback(checkpoint);
    m.marks.opaque.add(fn);
    return byName();
  }
}

export function construct(m: Machine, callee: Value, args: readonly Argument[], allocation: Site): Value {
  const emit = (): Value =>
    m.emit(
      t.newExpression(residualize(m, callee), residualArguments(m, args)),
      { type: OBJECT | FUNCTION, effects: UNKNOWN },
      'instance',
    );
  if (isBuiltin(callee)) return constructBuiltin(m, callee.path, args, allocation);
  if (isConstant(callee) || !isVirtual(m, callee) || !callee.closure || !isConstructor(callee.closure)) return emit();
  if (!hasNoSpread(args) || m.marks.dynamic.has(allocation) || m.marks.opaque.has(callee)) return emit();
  return orByName(m, callee, emit, () => constructStatically(m, callee, args, callee, allocation));
}
