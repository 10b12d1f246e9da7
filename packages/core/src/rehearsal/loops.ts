import type { t } from '../babel';
import { FRESH_ARRAY, FRESH_OBJECT, STRING } from '../types';
import { memberName, unwrap } from '../walk';
import { evaluate } from './expressions';
import { forEachElement, isHeap } from './objects';
import { bind } from './patterns';
import { Stop, type Rehearsal } from './rehearsal';
import { execute, withExit } from './statements';
import { isCountable, SOME_LENGTH, truthOf, unknown, type Cell, type Env, type Value } from './values';
import { assignVariable, cellOf, initialize } from './variables';

/** After this many passes a counting loop is judged as a whole. */
const PASSES_ONE_BY_ONE = 32;

type Body = (env: Env) => boolean;

export function executeLoop(run: Rehearsal, node: t.Loop, outer: Env, labels: readonly string[]): boolean {
  const names = ['continue', ...labels.map((label) => `continue ${label}`)];
  const body: Body = (env) => withExit(run, names, env, (inner) => execute(run, node.body, inner));
  if (node.type === 'ForInStatement' || node.type === 'ForOfStatement') return executeForEach(run, node, outer, body);
  const env = run.enter(node, outer);
  const { init, update } = node.type === 'ForStatement' ? node : { init: undefined, update: undefined };
  if (init?.type === 'VariableDeclaration') execute(run, init, env);
  else if (init) evaluate(run, init, env);
  if (node.type === 'DoWhileStatement' && !body(env)) return false;
  for (let passes = 0; ; passes++) {
    const test = node.test ? truthOf(evaluate(run, node.test, env)) : true;
    if (test === false) return true;
    const counter = test === undefined || passes === PASSES_ONE_BY_ONE ? counterOf(node.test, update) : undefined;
    if (counter) return executeCounting(run, counter, env, body);
    if (test === undefined) throw new Stop('loops');
    if (!body(env)) return false;
    if (update) evaluate(run, update, env);
  }
}

function executeForEach(run: Rehearsal, node: t.ForXStatement, outer: Env, body: Body): boolean {
  if (node.type === 'ForOfStatement' && node.await) throw new Stop('leaves');
  const { left } = node;
  if (left.type === 'VariableDeclaration' && (left.kind.includes('using') || left.declarations[0]?.init)) {
    throw new Stop('unknown');
  }
  const source = evaluate(run, node.right, run.enter(node, outer));
  const pass = (value: Value): boolean => {
    const env = run.enter(node, outer);
    if (left.type !== 'VariableDeclaration') bind(run, left, value, env, assignVariable);
    else for (const { id } of left.declarations) bind(run, id, value, env, initialize);
    return body(env);
  };
  if (node.type === 'ForOfStatement') forEachElement(run, source, pass);
  else if (isHeap(source, FRESH_ARRAY | FRESH_OBJECT)) run.repeat(() => pass(unknown(STRING)));
  else throw new Stop('iterates');
  return true;
}

interface Counter {
  readonly name: t.Identifier;
  readonly limit: t.Node;
}

/** `i < limit; i++` and `i >= limit; i -= 2`: a variable that moves towards its limit in whole steps. */
function counterOf(test: t.Node | null | undefined, update: t.Node | null | undefined): Counter | undefined {
  if (test?.type !== 'BinaryExpression' || test.left.type !== 'Identifier') return undefined;
  const sign = /^<=?$/.test(test.operator) ? '+' : /^>=?$/.test(test.operator) ? '-' : undefined;
  let moved: t.Node | undefined;
  if (update?.type === 'UpdateExpression' && update.operator[0] === sign) moved = update.argument;
  if (update?.type === 'AssignmentExpression' && update.operator === `${sign}=`) {
    const { right } = update;
    if (right.type === 'NumericLiteral' && Number.isInteger(right.value) && right.value > 0) moved = update.left;
  }
  const isCounter = moved?.type === 'Identifier' && moved.name === test.left.name;
  return isCounter ? { name: moved as t.Identifier, limit: unwrap(test.right) } : undefined;
}

/** The cells on which a limit depends. */
function cellsOf(run: Rehearsal, node: t.Node, env: Env): (Cell | undefined)[] {
  if (node.type === 'NumericLiteral') return [];
  if (node.type === 'BinaryExpression') return [node.left, node.right].flatMap((side) => cellsOf(run, side, env));
  const isLength = node.type === 'MemberExpression' && memberName(node) === 'length';
  const binding = run.unit.scopes.bindingOf(isLength ? node.object : node);
  if (!binding) throw new Stop('loops');
  const cell = cellOf(run, binding, env);
  if (!isLength || cell?.value.kind !== 'heap') return [cell];
  if (cell.value.type !== FRESH_ARRAY) throw new Stop('loops');
  return [cell, cell.value.length];
}

function executeCounting(run: Rehearsal, { name, limit }: Counter, env: Env, body: Body): boolean {
  const start = evaluate(run, name, env);
  if (!isCountable(start) || !isCountable(evaluate(run, limit, env))) throw new Stop('loops');
  assignVariable(run, name, SOME_LENGTH, env);
  const { mark } = run;
  run.repeat(() => body(env));
  const [counter] = cellsOf(run, name, env);
  const fixed = cellsOf(run, limit, env);
  if (fixed.includes(counter) || [counter, ...fixed].some((cell) => run.wasWritten(cell, mark)))
    throw new Stop('loops');
  return true;
}
