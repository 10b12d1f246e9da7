import { assign, bindingsDeclaredBy, contains, declare, Declined, locatedAt, member } from '@residuum/core';
import { SourceError, StatementEdits, statementListOf, t, unwrap, walk } from '@residuum/core';
import type { Unit } from '@residuum/core';
import { buildGraph, isChain, showGraph, type Step } from './graph';

const id = t.identifier;

/** Starts the independent awaits of each `@concurrent` function together. */
export function overlapAwaits(unit: Unit): void {
  const annotations = unit.annotations.all('concurrent');
  if (annotations.length === 0) return;
  for (const { target, comment } of annotations) {
    if (t.isFunction(target) && target.async) continue;
    throw new SourceError(
      '@concurrent needs an async function, since it overlaps awaits. Add `async`, or remove the annotation.',
      comment,
    );
  }
  unit.refresh();
  const edits = new StatementEdits(unit);
  walk(unit.program, (fn) => {
    const annotation = t.isFunction(fn) ? unit.annotations.on(fn, 'concurrent') : undefined;
    if (!annotation) return;
    unit.attempt({ pass: 'lazy', node: fn, annotated: true }, () => {
      overlapIn(fn as t.Function, edits, unit);
      unit.annotations.erase(annotation);
    });
  });
  edits.commit();
}

function overlapIn(fn: t.Function, edits: StatementEdits, unit: Unit): void {
  if (unit.scopes.scopeOf(fn).seenByEval)
    throw new Declined('`eval` hides which values each await reads', 'Move `eval` to another function.');
  const runs = findRuns(fn, unit)
    .map((statements) => ({
      statements,
      steps: buildGraph(
        statements.flatMap(({ declarations }) => declarations),
        unit,
      ),
    }))
    .filter(({ steps }) => steps.length > 1);
  const overlapping = runs.filter(({ steps }) => !isChain(steps));
  if (overlapping.length === 0) {
    throw new Declined(
      runs[0]
        ? `each await needs the one before it: ${showGraph(runs[0].steps)}`
        : 'the function has no two `const … = await …` declarations in a row',
      'Write independent awaits as consecutive `const` declarations, with no other statement between them.',
    );
  }
  for (const { statements, steps } of overlapping) {
    const first = statements[0] as t.VariableDeclaration;
    for (const statement of statements) edits.replace(statement, () => []);
    const added = startTogether(steps, first, unit);
    edits.replace(first, () => added);
    unit.applied(
      { pass: 'lazy', node: first, annotated: true },
      { result: `awaits overlap: ${showGraph(steps)}`, removed: statements, added },
    );
  }
}

function findRuns(fn: t.Function, unit: Unit): t.VariableDeclaration[][] {
  const runs: t.VariableDeclaration[][] = [];
  walk(fn.body, (node) => {
    let run: t.VariableDeclaration[] | undefined;
    for (const statement of statementListOf(node) ?? []) {
      if (!isAwaitedConstant(statement, unit)) run = undefined;
      else if (run) run.push(statement);
      else runs.push((run = [statement]));
    }
    return !t.isFunction(node) && !t.isExpression(node);
  });
  return runs;
}

function isAwaitedConstant(statement: t.Statement, unit: Unit): statement is t.VariableDeclaration {
  if (statement.type !== 'VariableDeclaration' || statement.kind !== 'const') return false;
  const { scopes, annotations } = unit;
  // These throw as written, and would not once the constant is a variable.
  const isMisused = bindingsDeclaredBy(statement, unit).some(
    (binding) =>
      binding.reassigned ||
      binding.opaque ||
      binding.references.some((use) => use.scope.fn === binding.scope.fn && !scopes.hasRun(binding, use)),
  );
  return (
    !isMisused &&
    ![statement, ...statement.declarations].some((node) => annotations.on(node, 'lazy')) &&
    statement.declarations.every(({ init }) => !!init && unwrap(init).type === 'AwaitExpression') &&
    !contains(statement, t.isYieldExpression, (node) => !t.isFunction(node))
  );
}

// const a = await f();      let a, b, c;
// const b = await g(a);  →  const aTask = (async () => { a = await f(); })();
// const c = await h();      const bTask = (async () => { await aTask; b = await g(a); })();
//                           const cTask = (async () => { c = await h(); })();
//                           bTask.catch(() => {}); cTask.catch(() => {});
//                           await aTask; await bTask; await cTask;
// Awaiting in source order throws the first failure in that order, and the handlers cover those left behind.
function startTogether(steps: readonly Step[], first: t.Statement, unit: Unit): t.Statement[] {
  const tasks = new Map(steps.map((step) => [step, unit.names.fresh(`${step.bindings[0]?.name ?? 'step'}Task`)]));
  const taskOf = (step: Step): t.Identifier => id(tasks.get(step) as string);
  const waitFor = (step: Step): t.Statement =>
    locatedAt(step.declarator, t.expressionStatement(t.awaitExpression(taskOf(step))));
  const variables = steps.flatMap(({ declarator, bindings }) =>
    (declarator.id.type === 'Identifier' ? [declarator.id] : bindings.map(({ name }) => id(name))).map((name) =>
      t.variableDeclarator(name),
    ),
  );
  const starts = steps.map((step) => {
    const { id: pattern, init } = step.declarator;
    const target = { ...pattern, typeAnnotation: null, leadingComments: null } as t.LVal;
    const store = locatedAt(step.declarator, assign(target, init as t.Expression));
    const task = t.arrowFunctionExpression([], t.blockStatement([...step.needs.map(waitFor), store]), true);
    return locatedAt(step.declarator, declare('const', taskOf(step), t.callExpression(task, [])));
  });
  const ignore = (): t.Expression => t.arrowFunctionExpression([], t.blockStatement([]));
  const handlers = steps
    .slice(1)
    .map((step) => t.expressionStatement(t.callExpression(member(taskOf(step), 'catch'), [ignore()])));
  const declarations = variables.length > 0 ? [t.variableDeclaration('let', variables)] : [];
  const statements = [...declarations, ...starts, ...handlers, ...steps.map(waitFor)];
  t.inheritLeadingComments(statements[0] as t.Statement, first);
  return statements;
}
