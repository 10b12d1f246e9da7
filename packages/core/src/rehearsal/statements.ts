import type { t } from '../babel';
import { isTypeOnly } from '../scopes/syntax';
import { defineClass } from './classes';
import { evaluate, operate } from './expressions';
import { executeLoop } from './loops';
import { bind } from './patterns';
import { Stop, type Rehearsal } from './rehearsal';
import { ANY_VALUE, NOTHING, truthOf, VOID, type Env, type Target, type Value } from './values';
import { initialize } from './variables';

/** Each of these gives whether the code can reach its end. */
export const executeAll = (run: Rehearsal, statements: readonly t.Node[], env: Env): boolean =>
  statements.every((statement) => execute(run, statement, env));

export function execute(run: Rehearsal, node: t.Node, env: Env, labels: readonly string[] = []): boolean {
  run.step();
  if (isTypeOnly(node)) return true;
  switch (node.type) {
    case 'EmptyStatement':
    case 'FunctionDeclaration':
      return true;
    case 'ExpressionStatement':
      evaluate(run, node.expression, env);
      return true;
    case 'VariableDeclaration':
      if (node.kind.includes('using')) throw new Stop('calls');
      return executeAll(run, node.declarations, env);
    case 'VariableDeclarator':
      if (node.init) bind(run, node.id, evaluate(run, node.init, env), env, initialize);
      else if (run.unit.scopes.bindingOf(node.id)?.kind !== 'var') bind(run, node.id, VOID, env, initialize);
      return true;
    case 'ClassDeclaration':
      if (node.id) initialize(run, node.id, defineClass(run, node, env), env);
      return true;
    case 'BlockStatement':
      return executeAll(run, node.body, run.enter(node, env));
    case 'IfStatement': {
      const test = truthOf(evaluate(run, node.test, env));
      const arm = (body: t.Node | null | undefined): boolean => !body || execute(run, body, env);
      if (test !== undefined) return arm(test ? node.consequent : node.alternate);
      return [node.consequent, node.alternate].map((body) => run.maybe(() => arm(body))).includes(true);
    }
    case 'ReturnStatement':
      return leave(run, 'return', node.argument ? evaluate(run, node.argument, env) : VOID, env);
    case 'BreakStatement':
      return leave(run, node.label ? `break ${node.label.name}` : 'break', NOTHING, env);
    case 'ContinueStatement':
      return leave(run, node.label ? `continue ${node.label.name}` : 'continue', NOTHING, env);
    case 'ThrowStatement':
      evaluate(run, node.argument, env);
      run.mayThrow();
      return false;
    case 'LabeledStatement': {
      const { name } = node.label;
      return withExit(run, [`break ${name}`], env, (inner) => execute(run, node.body, inner, [...labels, name]));
    }
    case 'SwitchStatement':
      return executeSwitch(run, node, env);
    case 'TryStatement':
      return executeTry(run, node, env);
    case 'ForStatement':
    case 'ForInStatement':
    case 'ForOfStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return withExit(run, ['break'], env, (inner) => executeLoop(run, node, inner, labels));
    default:
      throw new Stop('unknown');
  }
}

export function withExit(run: Rehearsal, names: readonly string[], env: Env, body: (env: Env) => boolean): boolean {
  const target: Target = { value: NOTHING };
  const completes = body(Object.assign(run.enter(undefined, env), { exits: { names, target, outer: env.exits } }));
  return run.land(target) || completes;
}

function leave(run: Rehearsal, name: string, value: Value, env: Env): false {
  let exit = env.exits;
  while (exit && !exit.names.includes(name)) exit = exit.outer;
  if (!exit) throw new Stop('leaves');
  run.jump(exit.target, value);
  return false;
}

function executeSwitch(run: Rehearsal, node: t.SwitchStatement, outer: Env): boolean {
  const subject = evaluate(run, node.discriminant, outer);
  return withExit(run, ['break'], outer, (breakable) => {
    const env = run.enter(node, breakable);
    const { mark } = run;
    const entries = new Set<t.SwitchCase>();
    const isMatched = node.cases.some((clause) => {
      const matches = clause.test ? truthOf(operate(run, '===', subject, evaluate(run, clause.test, env))) : false;
      if (matches !== false) entries.add(clause);
      return matches === true;
    });
    let isReached = false;
    for (const clause of node.cases) {
      const isEntry = entries.has(clause) || (!clause.test && !isMatched);
      if (isEntry) run.widen(mark);
      isReached = (isReached || isEntry) && executeAll(run, clause.consequent, env);
    }
    const mayMiss = !isMatched && node.cases.every((clause) => clause.test);
    if (mayMiss) run.widen(mark);
    return isReached || mayMiss;
  });
}

function executeTry(run: Rehearsal, { block, handler, finalizer }: t.TryStatement, env: Env): boolean {
  const { mark, catcher } = run;
  const thrown: Target = { value: NOTHING };
  if (handler) run.catcher = thrown;
  let completes = execute(run, block, env);
  run.catcher = catcher;
  if (handler && run.land(thrown)) {
    const inner = run.enter(handler, env);
    completes =
      run.maybe(() => {
        if (handler.param) bind(run, handler.param, ANY_VALUE, inner, initialize);
        return execute(run, handler.body, inner);
      }) || completes;
  }
  if (!finalizer) return completes;
  run.widen(mark);
  return execute(run, finalizer, env) && completes;
}
