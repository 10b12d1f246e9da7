import type { t } from '../babel';
import { READS } from '../effects';
import { BUILTIN_VALUES } from '../primitives/table';
import { definitionOf, isAssignable, isConstant, type Binding, type Reference } from '../scopes/model';
import { ANY, FUNCTION, UNDEFINED } from '../types';
import { Stop, type Rehearsal } from './rehearsal';
import { ABSENT, ANY_VALUE, known, mayBeAbsent, present, unknown, VOID } from './values';
import type { Cell, Env, Heap, Value } from './values';

export function closure(run: Rehearsal, node: t.Function | t.Class, env: Env): Heap {
  const fn = run.allocate(FUNCTION);
  fn.code = { node, env };
  return fn;
}

function localCell(run: Rehearsal, binding: Binding, from: Env): Cell | undefined {
  let env: Env | undefined = from;
  while (env && env.node !== binding.scope.node) env = env.parent;
  if (!env) return undefined;
  let cell = env.cells?.get(binding);
  if (!cell) {
    const { declaration, kind } = binding;
    const hoisted = kind === 'function' ? closure(run, declaration as t.Function, env) : undefined;
    cell = { value: hoisted ?? (kind === 'var' ? VOID : ABSENT), born: env.born };
    (env.cells ??= new Map()).set(binding, cell);
  }
  return cell;
}

/** The cell of a variable, unless it is an outer one that has not been assigned. */
export const cellOf = (run: Rehearsal, binding: Binding, env: Env): Cell | undefined =>
  localCell(run, binding, env) ?? (run.reopening ? undefined : run.outerCells.get(binding));

/** Each pass of `for (let …)` has its own copy, which the rehearsal does not make. */
const isEarlierCopy = (binding: Binding, { scope }: Reference): boolean =>
  binding.reassigned && binding.scope.node.type === 'ForStatement' && scope.fn !== binding.scope.fn;

const hasRun = ({ unit, moment }: Rehearsal, binding: Binding, reference: Reference): boolean =>
  unit.scopes.hasRun(binding, reference) ||
  (!!moment && binding.scope.encloses(moment.scope) && unit.scopes.hasRun(binding, moment));

function outerConstant(run: Rehearsal, binding: Binding, reference: Reference): Value | undefined {
  const node = definitionOf(binding);
  switch (node?.type) {
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return known(node.value);
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
    case 'ClassDeclaration':
    case 'ClassExpression':
      return Object.assign(closure(run, node, run.root), { readOnly: true, origin: reference });
    default:
      return undefined;
  }
}

function readOuter(run: Rehearsal, binding: Binding, reference: Reference): Value {
  const isSet = hasRun(run, binding, reference);
  if (!isSet && binding.kind !== 'var') run.mayThrow();
  if (isSet && isConstant(binding)) return outerConstant(run, binding, reference) ?? ANY_VALUE;
  run.effects |= READS;
  return ANY_VALUE;
}

export function readBuiltin(run: Rehearsal, node: t.Node): Value | undefined {
  const type = BUILTIN_VALUES.get(run.unit.builtins.pathOf(node) ?? '');
  return type === undefined ? undefined : type === UNDEFINED ? VOID : unknown(type);
}

export function readVariable(run: Rehearsal, node: t.Identifier, env: Env): Value {
  const reference = run.unit.scopes.referenceOf(node);
  const binding = reference?.binding;
  if (!binding || reference.dynamic) {
    const builtin = readBuiltin(run, node);
    if (!builtin) throw new Stop('throws');
    return builtin;
  }
  if (run.depth === 0) run.moment ??= reference;
  const cell = cellOf(run, binding, env);
  if (cell && binding.opaque) throw new Stop('unknown');
  let value = cell?.value ?? readOuter(run, binding, reference);
  if (mayBeAbsent(value) && !run.unit.scopes.isSafeToRead(reference)) run.mayThrow();
  value = isEarlierCopy(binding, reference) ? ANY_VALUE : present(value);
  if (value.kind !== 'unknown' || value.countable) return value;
  const type = run.terms.typeAt(reference);
  return type === ANY ? value : unknown(value.type & unknown(type).type);
}

function store(run: Rehearsal, binding: Binding, value: Value, env: Env): void {
  if (binding.opaque) throw new Stop('writes');
  let cell = localCell(run, binding, env);
  if (!cell) {
    if (run.reopening || !run.terms.isUnused(binding)) throw new Stop('writes');
    cell = run.outerCells.get(binding) ?? { value: ANY_VALUE, born: 0 };
    run.outerCells.set(binding, cell);
  }
  run.write(cell, value);
}

export function initialize(run: Rehearsal, node: t.Identifier, value: Value, env: Env): void {
  const binding = run.unit.scopes.bindingOf(node);
  if (!binding || run.unit.scopes.referenceOf(node)?.dynamic) throw new Stop('unknown');
  store(run, binding, value, env);
}

export function assignVariable(run: Rehearsal, node: t.Identifier, value: Value, env: Env): void {
  const reference = run.unit.scopes.referenceOf(node);
  const binding = reference?.binding;
  if (!binding || reference.dynamic || isEarlierCopy(binding, reference)) throw new Stop('writes');
  const cell = cellOf(run, binding, env);
  const isSet = run.unit.scopes.isSafeToRead(reference) || (cell && !mayBeAbsent(cell.value));
  if (!isSet || !isAssignable(binding)) throw new Stop('throws');
  store(run, binding, value, env);
}
