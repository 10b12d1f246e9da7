import { isTypeOnly, t } from '@residuum/core';
import type { Exit } from '../machine/context';
import { branchStatements, Join } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { residualize } from '../machine/residualize';
import { isObj, type Env, type Value } from '../machine/values';
import { evaluateClass } from './classes';
import { bornFunction, createClosure } from './closures';
import { evaluateEnum } from './enums';
import { evaluate, locate, unsupported } from './expressions';
import { executeLoop } from './loops';
import { bindPattern } from './patterns';
import { executeForEachArm } from './picks';
import { executeSwitch } from './switch';
import { executeTry } from './try';
import { enterScope, findCell, initializeVariable } from './variables';

export type Completion =
  | { kind: 'return' | 'throw'; value: Value; isAwaited?: boolean }
  | { kind: 'break' | 'continue'; label: string | undefined };

function accepts(exit: Exit, completion: Completion): boolean {
  if ('label' in completion)
    return exit.kind === completion.kind && 'labels' in exit && exit.labels.includes(completion.label);
  return exit.kind === (completion.kind === 'throw' ? 'catch' : 'return');
}

/** Ends the current path with a jump, running static `finally` blocks on the way. */
export function leave(m: Machine, completion: Completion): false {
  const value = 'value' in completion ? completion.value : undefined;
  let exit = m.context.exits;
  for (; exit && !accepts(exit, completion); exit = exit.outer) {
    if (exit.kind === 'finally' && !m.within({ exits: exit.outer }, exit.run)) return false;
  }
  if (exit && 'join' in exit && exit.join) exit.join.arrive(value, 'jumps');
  else if (completion.kind === 'throw') m.push(t.throwStatement(residualize(m, value)), true);
  else if (exit)
    m.push(
      t.returnStatement(
        value === undefined && !('isAwaited' in completion && completion.isAwaited) ? null : residualize(m, value),
      ),
    );
  else throw new Unsupported(`a \`${completion.kind}\` leaves the evaluated code`);
  return false;
}

const unexported = (node: t.Node): t.Node =>
  t.isExportDeclaration(node) && 'declaration' in node && node.declaration ? node.declaration : node;

/** A function that must exist at run time is built where it is written, unless it is needed before that. */
export function hoistFunctions(m: Machine, env: Env, body: readonly t.Node[]): void {
  const early = body.map(unexported).flatMap((node) => {
    if (node.type !== 'FunctionDeclaration' || !node.id) return [];
    const fn = createClosure(m, { node, env, name: node.id.name });
    const site = m.site(node.id);
    const isEarly = m.marks.dynamic.has(site);
    if (m.marks.dynamic.has(fn.site) && !isEarly) fn.site = fn.real.owner = site;
    initializeVariable(m, env, node.id, fn);
    return isEarly ? [fn] : [];
  });
  for (const fn of early) bornFunction(m, fn);
}

function buildIfMarked(m: Machine, env: Env, node: t.FunctionDeclaration): void {
  const binding = node.id && m.marks.dynamic.has(m.site(node)) ? env.module.scopes.bindingOf(node.id) : undefined;
  const cell = binding && findCell(env, binding);
  const fn = cell && 'state' in cell ? cell.state : undefined;
  if (!isObj(fn) || fn.bornReal) return;
  residualize(m, fn);
  fn.bornReal = m.read(fn.real);
  m.onRollback(() => (fn.bornReal = undefined));
}

export function executeStatements(m: Machine, env: Env, body: readonly t.Node[]): boolean {
  for (const [index, node] of body.entries()) {
    const ends = executeForEachArm(m, env, body, index);
    if (ends !== undefined) return ends;
    if (!execute(m, env, node)) return false;
  }
  return true;
}

export function executeBlock(m: Machine, env: Env, node: t.BlockStatement | t.StaticBlock): boolean {
  const inner = enterScope(m, env, env.module.scopes.scopeOf(node));
  if (inner !== env) hoistFunctions(m, inner, node.body);
  return executeStatements(m, inner, node.body);
}

/** Runs work that `break` or `continue` may leave. Says whether anything reaches the end. */
export function withExit(
  m: Machine,
  kind: 'break' | 'continue',
  labels: readonly (string | undefined)[],
  hint: string,
  work: (join: Join) => boolean,
): boolean {
  const join = new Join(m, hint);
  m.into(m.code, () => {
    m.context = { ...m.context, exits: { kind, labels, join, outer: m.context.exits } };
    if (work(join)) join.arrive(undefined, 'falls');
  });
  return join.close() !== undefined;
}

export function declareVariable(m: Machine, env: Env, { id, init }: t.VariableDeclarator, kind: string): void {
  if (!init && kind === 'var') return;
  bindPattern(
    m,
    env,
    id,
    init ? evaluate(m, env, init, id.type === 'Identifier' ? id.name : '') : undefined,
    'declares',
  );
}

/** Says whether the statement's end can be reached. */
export function execute(m: Machine, env: Env, statement: t.Node, labels: readonly string[] = []): boolean {
  const node = unexported(statement);
  m.step();
  locate(m, env, node);
  switch (node.type) {
    case 'ExpressionStatement':
      return (evaluate(m, env, node.expression), true);
    case 'VariableDeclaration':
      if (node.kind.endsWith('using')) return unsupported(node);
      for (const declarator of node.declare ? [] : node.declarations) declareVariable(m, env, declarator, node.kind);
      return true;
    case 'IfStatement': {
      const test = evaluate(m, env, node.test);
      return branchStatements(
        m,
        test,
        () => execute(m, env, node.consequent),
        () => !node.alternate || execute(m, env, node.alternate),
      );
    }
    case 'BlockStatement':
      return executeBlock(m, env, node);
    case 'ReturnStatement':
    case 'ThrowStatement': {
      const value = node.argument ? evaluate(m, env, node.argument) : undefined;
      locate(m, env, node);
      const fn = m.context.call?.fn.closure?.node;
      const isAwaited = !!node.argument && t.isFunction(fn) && fn.async && fn.generator;
      return leave(m, { kind: node.type === 'ThrowStatement' ? 'throw' : 'return', value, isAwaited });
    }
    case 'BreakStatement':
    case 'ContinueStatement':
      return leave(m, { kind: node.type === 'BreakStatement' ? 'break' : 'continue', label: node.label?.name });
    case 'LabeledStatement':
      return withExit(m, 'break', [node.label.name], node.label.name, () =>
        execute(m, env, node.body, [...labels, node.label.name]),
      );
    case 'SwitchStatement':
      return executeSwitch(m, env, node);
    case 'TryStatement':
      return executeTry(m, env, node);
    case 'FunctionDeclaration':
      return (buildIfMarked(m, env, node), true);
    case 'ClassDeclaration':
      return (node.declare || evaluateClass(m, env, node, 'default'), true);
    case 'TSEnumDeclaration':
      return (node.declare || initializeVariable(m, env, node.id, evaluateEnum(m, env, node)), true);
    case 'EmptyStatement':
      return true;
    case 'DebuggerStatement':
      return (m.push(t.debuggerStatement()), true);
    default:
      return t.isLoop(node) ? executeLoop(m, env, node, labels) : isTypeOnly(node) || unsupported(node);
  }
}
