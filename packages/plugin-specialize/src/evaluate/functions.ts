import {
  ALLOCATES,
  ANY,
  FUNCTION,
  literal,
  NONE,
  SHARED_ARRAY,
  t,
  UNKNOWN,
  valueParameters,
  walk,
} from '@residuum/core';
import { isSubtype, NUMBER, STRING, type Type } from '@residuum/core';
import type { Body } from '../machine/context';
import { typeOf } from '../machine/facts';
import { ownKeys } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { block, define, named, use, type Variable } from '../machine/residual';
import { residualize } from '../machine/residualize';
import { Conflict, type Slot } from '../machine/store';
import { isDynamic, type Dynamic, type Obj, type Value } from '../machine/values';
import { activate, closureOf, functionNodeOf, runFunction, type Invocation } from './unfolding';

export const parameter = (m: Machine, hint: string, type = ANY): Dynamic => m.dynamic(m.variable('native', hint, type));

export function parameterHint(node: t.Function, index: number): string {
  const params = valueParameters(node);
  const param = params[index] ?? params.at(-1);
  const target =
    param?.type === 'AssignmentPattern' ? param.left : param?.type === 'RestElement' ? param.argument : param;
  if (target?.type !== 'Identifier') return target?.type === 'ArrayPattern' ? 'items' : 'value';
  return param?.type === 'RestElement'
    ? target.name.replace(/(?<=..)s$/, '')
    : index < params.length
      ? target.name
      : 'value';
}

/**
 * Evaluates the body of a function that will exist at run time. It may run at any later time, so it
 * must not write what is older, and what it reads must not be written afterwards.
 */
export function residualBody(
  m: Machine,
  node: t.Node,
  run: () => boolean,
  reads = new Map<Slot, unknown>(),
): t.BlockStatement {
  const { at, position, risks } = m;
  const version = m.store.snapshot();
  const start = m.store.tick();
  const body: Body = { start, outer: m.context.body, reads, node };
  const code: t.Statement[] = [];
  m.store.fork(version);
  m.into(code, () => {
    m.context = { ...m.context, fence: start, body, exits: { kind: 'return', join: undefined, outer: undefined } };
    return run();
  });
  m.store.switchTo(version);
  Object.assign(m, { at, position, risks });
  return block(code);
}

export function runAsBody(m: Machine, invocation: Invocation): boolean {
  m.context = { ...m.context, call: activate(m, invocation) };
  return runFunction(m, invocation);
}

/** `this`, `arguments` and `new.target` belong to the function, so they are copied before any nested one sees them. */
const own = (m: Machine, expression: t.Expression, hint: string): Dynamic =>
  m.emit(expression, { type: ANY, effects: NONE }, hint);

function checkBuildable(m: Machine, fn: Obj, node: t.Function | t.Class): asserts node is t.Function {
  if (t.isClass(node))
    throw new Unsupported('a class is needed at run time', 'Declare the class at the top level of the file.');
  if (fn.closure?.bound || ownKeys(m, fn).length > 0 || fn.properties.get('prototype')?.state instanceof Object)
    m.marks.demote([fn.site]);
  checkGenerator(node);
}

/** A closure that escapes. Its body is specialised on everything static that it captures. */
export function buildClosure(m: Machine, fn: Obj): Dynamic {
  const { node, env, name } = closureOf(fn);
  checkBuildable(m, fn, node);
  const real = m.dynamic(m.variable('temporary', name || 'callback', FUNCTION));
  Object.assign(real.variable, { assigned: false, named: name !== '' });
  m.write(fn.real, real);
  const declared = valueParameters(node);
  const values = declared.map((param, index) =>
    param.type === 'RestElement'
      ? parameter(m, `${parameterHint(node, index)}s`, SHARED_ARRAY)
      : parameter(m, parameterHint(node, index)),
  );
  const firstOptional = declared.findIndex((param) => param.type === 'AssignmentPattern');
  const params = values.map(({ variable }, index) => {
    if (declared[index]?.type === 'RestElement') return t.restElement(use(variable));
    // The first default fixes `length`.
    return index === firstOptional ? t.assignmentPattern(use(variable), literal(undefined)) : use(variable);
  });
  const isArrow = node.type === 'ArrowFunctionExpression';
  const scope = env.module.scopes.scopeOf(node);
  const birth = m.store.tick();
  const body = residualBody(m, node, () =>
    runAsBody(m, {
      fn,
      args: values,
      rest: values.at(-1),
      self: !isArrow && scope.usesThis ? own(m, t.thisExpression(), 'self') : undefined,
      newTarget:
        !isArrow && scope.usesThis ? own(m, t.metaProperty(named('new'), named('target')), 'newTarget') : undefined,
      argumentsObject: !isArrow && scope.usesArguments ? own(m, named('arguments'), 'args') : undefined,
    }),
  );
  const built = isArrow
    ? t.arrowFunctionExpression(params, body, node.async)
    : t.functionExpression(null, params, body, node.generator, node.async);
  m.residual.noteFunction(built, birth);
  m.residual.closures.set(built, { name, isMethod: t.isMethod(node) });
  snapshotCaptures(m, built, real.variable);
  m.emit(built, { type: FUNCTION, effects: ALLOCATES }, '', real.variable);
  return real;
}

/** A loop goes on to change its variables, so a closure made in it keeps copies. */
function snapshotCaptures(m: Machine, closure: t.Function, self: Variable): void {
  const copies = new Map<Variable, Variable>();
  walk(closure, (node) => {
    const variable = m.residual.variableOf(node);
    if (!variable || !('name' in node) || variable.order > self.order || !variable.assigned) return;
    const repeats =
      variable.kind === 'carried' || (variable.loopDepth > 0 && /temporary|joined|native/.test(variable.kind));
    if (!repeats) return;
    if (!copies.has(variable)) {
      const copy = m.variable('snapshot', variable.hint, variable.type);
      copies.set(variable, copy);
      m.push(define(copy, use(variable)));
    }
    node.name = copies.get(variable)?.id ?? variable.id;
  });
}

interface Specialization {
  readonly fn: Obj;
  readonly operands: readonly Value[];
  readonly types: readonly Type[];
  readonly variable: Variable;
  readonly reads: Map<Slot, unknown>;
}

const createSpecializations = (): Map<Obj, Specialization[]> => new Map();

export const haveSameStaticParts = (first: readonly Value[], second: readonly Value[]): boolean =>
  first.length === second.length &&
  first.every((value, i) => (isDynamic(value) ? isDynamic(second[i]) : Object.is(value, second[i])));

function stillHolds(m: Machine, { reads }: Specialization): boolean {
  m.step(reads.size);
  return [...reads].every(([slot, state]) => !(m.peek(slot) instanceof Conflict) && Object.is(m.read(slot), state));
}

export function findSpecialization(m: Machine, fn: Obj, operands: readonly Value[]): Specialization | undefined {
  const made = m.table(createSpecializations).get(fn) ?? [];
  m.step(made.length >> 3);
  const hasTypes = ({ types }: Specialization): boolean =>
    operands.every((value, i) => isSubtype(typeOf(m, value), types[i] ?? ANY));
  return made.find((entry) => haveSameStaticParts(entry.operands, operands) && hasTypes(entry) && stillHolds(m, entry));
}

function specialize(m: Machine, fn: Obj, operands: readonly Value[]): Specialization {
  const closure = closureOf(fn);
  const node = functionNodeOf(closure);
  checkGenerator(node);
  const table = m.table(createSpecializations);
  const made = table.get(fn) ?? [];
  // Functions that call each other stand or fall together.
  const reads = m.context.body?.node.type === 'FunctionDeclaration' ? m.context.body.reads : new Map<Slot, unknown>();
  const types = operands.map((value) => [NUMBER, STRING].find((type) => isSubtype(typeOf(m, value), type)) ?? ANY);
  const entry = { fn, operands, types, variable: m.variable('function', closure.name || 'step', FUNCTION), reads };
  table.set(fn, made);
  made.push(entry);
  const [self, ...args] = operands.map((value, i) =>
    isDynamic(value) ? parameter(m, i === 0 ? 'self' : parameterHint(node, i - 1), types[i]) : value,
  );
  const params = [self, ...args].filter(isDynamic).map(({ variable }) => use(variable));
  const declaration = t.functionDeclaration(use(entry.variable), params, block([]), node.generator, node.async);
  m.residual.functions.push(declaration);
  m.residual.noteFunction(declaration, m.store.tick());
  m.onRollback(() => (made.pop(), m.residual.functions.pop()));
  declaration.body = residualBody(m, declaration, () => runAsBody(m, { fn, self, args }), reads);
  return entry;
}

/** A generator binds its parameters when it is called, and runs its body later. */
export function checkGenerator(node: t.Function): void {
  if (node.generator && !node.params.every((param) => param.type === 'Identifier')) {
    throw new Unsupported('a generator has default or destructured parameters');
  }
}

/** Calls a run-time function made for these static operands. The first operand is `this`. */
export function callSpecialization(m: Machine, fn: Obj, operands: readonly Value[]): Value {
  const { variable } = findSpecialization(m, fn, operands) ?? specialize(m, fn, operands);
  const args = operands.filter(isDynamic).map((value) => residualize(m, value));
  return m.emit(t.callExpression(use(variable), args), { type: ANY, effects: UNKNOWN }, 'result');
}
