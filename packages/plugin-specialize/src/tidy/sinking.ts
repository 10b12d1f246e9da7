import { canDrop, canReorder, copyTree, t, walk } from '@residuum/core';
import { block, define, type Variable } from '../machine/residual';
import { negate } from './conditions';
import { listIn, statementsOf, type Draft } from './draft';

/** An assignment after which control goes straight on to the statement that reads it. */
interface Final {
  readonly list: t.Statement[];
  readonly statement: t.Statement;
  readonly node: t.AssignmentExpression;
  /** The definitions of other variables on that way. */
  readonly passed: readonly t.Statement[];
}

function finalsBefore(draft: Draft, list: t.Statement[], end: number, variable: Variable, barrier?: Variable): Final[] {
  for (let index = end - 1; index >= 0; index--) {
    const statement = list[index] as t.Statement;
    const definition = draft.definition(statement);
    if (definition?.variable === variable)
      return [{ list, statement, node: definition.node, passed: list.slice(index + 1, end) }];
    if (!definition) {
      const passed = list.slice(index + 1, end);
      const finals = finalsOf(draft, statement, variable, barrier);
      return finals.map((final) => ({ ...final, passed: [...final.passed, ...passed] }));
    }
    if (definition.variable.kind === 'cell' || !canDrop(draft.effectsOf(statement))) break;
    if (barrier && draft.mentions(statement, barrier)) break;
  }
  return [];
}

function finalsOf(draft: Draft, statement: t.Statement, variable: Variable, barrier?: Variable): Final[] {
  const atEnd = (list: t.Statement[]): Final[] => finalsBefore(draft, list, list.length, variable, barrier);
  if (statement.type === 'IfStatement')
    return [statement.consequent, statement.alternate].flatMap((arm) => atEnd(statementsOf(arm)));
  if (statement.type === 'SwitchStatement') return atEnd(statement.cases.at(-1)?.consequent ?? []);
  if (statement.type !== 'LabeledStatement' || statement.body.type !== 'BlockStatement') return [];
  const finals = atEnd(statement.body.body);
  walk(statement.body, (node) => {
    const list = listIn(node);
    const last = list?.at(-1);
    if (list && last?.type === 'BreakStatement' && last.label?.name === statement.label.name)
      finals.push(...finalsBefore(draft, list, list.length - 1, variable, barrier));
    // A `finally` block runs on the way out, and sees a `return` as another kind of exit.
    return !t.isExpression(node) && node.type !== 'TryStatement';
  });
  return finals;
}

function replaceFinal(draft: Draft, { list, statement }: Final, ...replacements: t.Statement[]): void {
  draft.count(statement, -1);
  for (const replacement of replacements) draft.count(Object.assign(replacement, { loc: statement.loc }), 1);
  list.splice(list.indexOf(statement), 1, ...replacements);
  draft.changed = true;
}

/** A jump that is as short as a test for it: `result = false; break done;`. */
function isShortExit(draft: Draft, list: readonly t.Statement[]): boolean {
  const isConstant = (node: t.Node | null | undefined): boolean =>
    !node || (t.isLiteral(node) && !t.isTemplateLiteral(node));
  const [last, definition] = [list.at(-1), draft.definition(list[0])];
  const leaves =
    t.isBreakStatement(last) || t.isContinueStatement(last) || (t.isReturnStatement(last) && isConstant(last.argument));
  return (
    leaves &&
    (list.length === 1 ||
      (list.length === 2 && definition?.variable.kind === 'joined' && isConstant(definition.node.right)))
  );
}

/** Whether an assignment can change places with the definitions that follow it. */
const canGoLast = (draft: Draft, { list, node, passed }: Final): boolean =>
  passed.every((statement) => {
    const variable = draft.definition(statement)?.variable;
    const isApart = !!variable && !draft.mentions(node.right, variable);
    return isApart && list.includes(statement) && canReorder(draft.effectsOf(node.right), draft.effectsOf(statement));
  });

// { … r = false; … r = f(x); } if (!r) return false;  →  { … return false; … if (!f(x)) return false; }
function thread(draft: Draft, test: t.IfStatement, finals: readonly Final[]): t.Statement[] | undefined {
  const [yes, no] = [statementsOf(test.consequent), statementsOf(test.alternate)];
  const exit = [yes, no].find((arm) => isShortExit(draft, arm));
  if (!exit) return undefined;
  // The code that a jump leads to may need what the other definitions give.
  if (!t.isReturnStatement(exit.at(-1))) {
    if (!finals.every((final) => canGoLast(draft, final))) return undefined;
    for (const { list, statement, passed } of finals)
      list.splice(list.indexOf(statement), passed.length + 1, ...passed, statement);
  }
  const exitsWhen = (exit === yes) === (test.test.type === 'Identifier');
  for (const final of finals) {
    const [value, copy] = [final.node.right, exit.map((statement) => copyTree(statement))];
    if (value.type === 'BooleanLiteral') replaceFinal(draft, final, ...(value.value === exitsWhen ? copy : []));
    else replaceFinal(draft, final, t.ifStatement(exitsWhen ? value : negate(value), block(copy)));
  }
  for (const dropped of [test.test, ...exit]) draft.count(dropped, -1);
  return exit === yes ? no : yes;
}

/** The variable whose value is all that a statement needs. */
function subjectOf(draft: Draft, statement: t.Statement): Variable | undefined {
  if (statement.type === 'ReturnStatement') return draft.residual.variableOf(statement.argument);
  if (statement.type === 'IfStatement')
    return draft.residual.variableOf(
      t.isUnaryExpression(statement.test, { operator: '!' }) ? statement.test.argument : statement.test,
    );
  const move = draft.definition(statement);
  return move?.variable.kind === 'joined' ? draft.residual.variableOf(move.node.right) : undefined;
}

function sinkAt(draft: Draft, list: t.Statement[], index: number): void {
  const statement = list[index] as t.Statement;
  const variable = subjectOf(draft, statement);
  const previous = list[index - 1];
  if (variable?.kind !== 'joined' || !previous || draft.definition(previous)) return;
  const finals = finalsOf(draft, previous, variable);
  if (statement.type === 'ReturnStatement')
    return finals.forEach((final) => replaceFinal(draft, final, t.returnStatement(final.node.right)));
  const { uses, definitions } = draft.of(variable);
  if (uses !== 1 || finals.length !== definitions) return;
  const target = draft.definition(statement)?.variable;
  if (target) {
    for (const final of finals) replaceFinal(draft, final, define(target, final.node.right));
    draft.count(statement, -1);
  }
  const rest = statement.type === 'IfStatement' ? thread(draft, statement, finals) : [];
  if (rest) list.splice(index, 1, block(rest));
}

const MAX_MOVES = 16;

// if (a) next = f(x); else next = x; x = next;  →  if (a) x = f(x);
function updateInPlace(draft: Draft, list: t.Statement[], index: number): void {
  const move = draft.definition(list[index]);
  const source = move?.variable.kind === 'carried' ? draft.residual.variableOf(move.node.right) : undefined;
  if (!move || source?.kind !== 'joined' || draft.of(source).uses !== 1) return;
  const recent = list.slice(Math.max(0, index - MAX_MOVES), index);
  const start = recent.findLastIndex((statement) => statement.type !== 'ExpressionStatement');
  const join = recent[start];
  if (!join || recent.slice(start + 1).some((statement) => draft.mentions(statement, move.variable))) return;
  const finals = finalsOf(draft, join, source, move.variable);
  if (finals.length !== draft.of(source).definitions) return;
  for (const final of finals) {
    const isUnchanged = draft.residual.variableOf(final.node.right) === move.variable;
    replaceFinal(draft, final, ...(isUnchanged ? [] : [define(move.variable, final.node.right)]));
  }
  draft.count(list[index] as t.Statement, -1);
  list.splice(index, 1);
}

/** Moves the use of a joined value up to the places that give it. */
export function sinkJoinedValues(draft: Draft): void {
  walk(draft.root, (node) => {
    const list = listIn(node);
    for (let index = (list?.length ?? 0) - 1; list && index > 0; index--) {
      sinkAt(draft, list, index);
      updateInPlace(draft, list, index);
    }
  });
}
