import { canDrop, describe, locatedAt, slotsOf, t, unwrap } from '@residuum/core';
import { foldExpression, keptForEffect, verdict } from './expressions';
import type { Folder } from './folder';
import { COMMONJS_EXPORT, SLOPPY_FUNCTION } from './refusals';
import { hasSloppyFunction, isLexical, namesAnExport, remnantsOf } from './remnants';
import { residueOf } from './residue';
import { foldSwitch } from './switches';
import { foldInside } from './walk';

/** Gives the statements that stand for `node`, or nothing if it stays, with its parts folded. */
function foldStatement(folder: Folder, node: t.Statement): t.Statement[] | undefined {
  const folded = replacementOf(folder, node);
  if (!folded) return void foldInside(folder, node);
  if (folded[0] === node) return undefined;
  folder.keepLicences([node], () => (folded[0] ??= t.emptyStatement()));
  return folded;
}

function replacementOf(folder: Folder, node: t.Statement): t.Statement[] | undefined {
  switch (node.type) {
    case 'IfStatement':
      return foldIf(folder, node);
    case 'WhileStatement':
    case 'ForStatement':
      return foldLoop(folder, node);
    case 'SwitchStatement':
      return foldSwitch(folder, node);
    case 'ExpressionStatement': {
      if (isExportHint(folder, node)) return [node];
      const expression = foldExpression(folder, node.expression, 'effect') as t.Expression;
      if (expression === node.expression) return [node];
      const parts = expression.type === 'SequenceExpression' ? expression.expressions : [expression];
      return asStatements(
        node,
        parts.filter((part) => !isInert(folder, part)),
      );
    }
    default:
      return folder.inlined.has(node) ? [] : undefined;
  }
}

/** Compilers write `0 && (module.exports = { a })` so that Node can see the names that a CommonJS file exports. */
const isExportHint = ({ owner }: Folder, { expression }: t.ExpressionStatement): boolean =>
  owner.type === 'Program' &&
  expression.type === 'LogicalExpression' &&
  firstOperand(expression).type === 'NumericLiteral';

const firstOperand = (node: t.Node): t.Node => (node.type === 'LogicalExpression' ? firstOperand(node.left) : node);

function isInert({ unit }: Folder, expression: t.Expression): boolean {
  const node = unwrap(expression);
  const isLeaf = node.type === 'Identifier' || (t.isLiteral(node) && node.type !== 'TemplateLiteral');
  return isLeaf && canDrop(describe(node, unit).effects);
}

const asStatements = (origin: t.Node, expressions: readonly t.Expression[]): t.Statement[] =>
  expressions.map((expression) => locatedAt(origin, t.expressionStatement(expression)));

/** What must still run of a test, as statements. */
export const effectsOf = (folder: Folder, test: t.Node): t.Statement[] =>
  asStatements(test, keptForEffect(folder, residueOf(folder, test)));

/** Folds a branch that always runs. Its braces go unless they scope something. */
function openBranch(folder: Folder, branch: t.Statement): t.Statement[] {
  if (branch.type === 'BlockStatement' && !branch.body.some(isLexical))
    return foldAll(folder, branch.body) ?? branch.body;
  return foldStatement(folder, branch) ?? [branch];
}

// if (known) { a(); } else { var b = c(); }  →  var b; a();
function foldIf(folder: Folder, node: t.IfStatement): t.Statement[] | undefined {
  const outcome = folder.facts.outcomeOf(node.test);
  if (outcome === undefined) return undefined;
  const [taken, skipped] = outcome ? [node.consequent, node.alternate] : [node.alternate, node.consequent];
  if (taken?.type === 'FunctionDeclaration' || (skipped && hasSloppyFunction(skipped, folder.unit)))
    return void folder.decline(node.test, SLOPPY_FUNCTION);
  if (skipped && namesAnExport(skipped, folder.unit)) return void folder.decline(node.test, COMMONJS_EXPORT);
  const statements = [
    ...effectsOf(folder, node.test),
    ...remnantsOf(skipped ? [skipped] : [], folder.unit),
    ...(taken ? openBranch(folder, taken) : []),
  ];
  folder.record(node.test, verdict(outcome), statements, [node]);
  return statements;
}

// for (start(); never; step()) body  →  start();
function foldLoop(folder: Folder, node: t.WhileStatement | t.ForStatement): t.Statement[] | undefined {
  const { test, body } = node;
  if (!test || folder.facts.outcomeOf(test) !== false) return undefined;
  if (hasSloppyFunction(body, folder.unit)) return void folder.decline(test, SLOPPY_FUNCTION);
  const init = node.type === 'ForStatement' ? node.init : undefined;
  if (init?.type === 'VariableDeclaration') foldInside(folder, init);
  const start = !init ? [] : init.type === 'VariableDeclaration' ? [init] : effectsOf(folder, init);
  const once = [...start, ...effectsOf(folder, test), ...remnantsOf([body], folder.unit)];
  const statements = once.some(isLexical) ? [t.blockStatement(once)] : once;
  folder.record(test, 'the loop never runs', statements, [node]);
  return statements;
}

/** Hoisted, erased or part of the module's interface, so it does not matter that nothing reaches it. */
const staysUnreached = (node: t.Statement): boolean =>
  t.isDeclaration(node) && node.type !== 'VariableDeclaration' && node.type !== 'ClassDeclaration';

/** What is left of statements that nothing reaches, or nothing if they have to stay. */
function withoutUnreached(folder: Folder, tail: readonly t.Statement[]): t.Statement[] | undefined {
  const { unit } = folder;
  const stays = (node: t.Statement): boolean =>
    staysUnreached(node) ||
    ('declare' in node && !!node.declare) ||
    (node.type === 'ClassDeclaration' && !!node.id && !!unit.scopes.bindingOf(node.id)?.namedInTypes) ||
    hasSloppyFunction(node, unit);
  const removed = tail.filter((node) => !stays(node));
  const isBare = (node: t.Statement): boolean =>
    node.type === 'VariableDeclaration' && node.declarations.every(({ init }) => !init);
  if (removed.every(isBare)) return undefined;
  const remnants = remnantsOf(removed, unit, true);
  folder.keepLicences(removed, () => (remnants[0] ??= t.emptyStatement()));
  folder.record(removed[0] ?? unit.program, 'the code is never reached', remnants, removed);
  return [...remnants, ...tail.filter(stays).flatMap((node) => foldStatement(folder, node) ?? [node])];
}

/** Gives a new list if any statement is replaced. Code that was unreachable before any fold is not this pass's business. */
export function foldAll(folder: Folder, list: readonly t.Statement[]): t.Statement[] | undefined {
  const { count } = folder;
  let result: t.Statement[] | undefined;
  for (let index = 0, node; (node = list[index]); index++) {
    const unreached = folder.count > count && folder.facts.unreachable.has(node);
    const rest = unreached ? withoutUnreached(folder, list.slice(index)) : undefined;
    if (rest) return (result ?? list.slice(0, index)).concat(rest);
    const folded = foldStatement(folder, node);
    if (folded) result ??= list.slice(0, index);
    if (result) for (const statement of folded ?? [node]) result.push(statement);
  }
  return result;
}

export function foldList(folder: Folder, parent: t.Node, key: string): void {
  const slots = slotsOf(parent);
  const folded = foldAll(folder, slots[key] as t.Statement[]);
  if (!folded) return;
  // A string that has come to the top would read as a directive.
  const start = folded.findIndex((node) => !t.isExpressionStatement(node) || !t.isStringLiteral(node.expression));
  folder.later(() => (slots[key] = start < 0 ? [] : folded.slice(start)));
}

/** For a place that holds one statement. */
export function foldBody(folder: Folder, node: t.Statement): t.Statement {
  const folded = foldStatement(folder, node) ?? [node];
  const [only] = folded;
  return only && folded.length === 1 ? only : locatedAt(node, t.blockStatement(folded));
}
