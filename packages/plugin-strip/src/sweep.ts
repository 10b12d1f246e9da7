import { locatedAt, slotsOf, StatementEdits, statementListOf, t, unwrap, type Unit } from '@residuum/core';
import { dropCommentsOf, passComments, rescueComments } from './comments';
import { positionOf } from './dead-stores';
import type { Candidate, Role } from './liveness';
import type { Effect } from './residue';

/** What is left of each node that goes. */
type Remains = ReadonlyMap<t.Node, readonly Effect[]>;

function expressionOf({ node, arms, shell }: Effect): t.Expression {
  if (shell === 'array') return locatedAt(node, t.arrayExpression([node as t.SpreadElement]));
  if (shell === 'object') return locatedAt(node, t.objectExpression([node as t.ObjectProperty]));
  if (shell === 'template') {
    const quasis = [false, true].map((tail) => t.templateElement({ raw: '', cooked: '' }, tail));
    return locatedAt(node, t.templateLiteral(quasis, [node as t.Expression]));
  }
  if (!arms) return node as t.Expression;
  const [first, second] = arms.map(sequenceOf);
  if (node.type === 'LogicalExpression' && first)
    return locatedAt(node, t.logicalExpression(node.operator, node.left, first));
  const { test } = node as t.ConditionalExpression;
  if (first && second) return locatedAt(node, t.conditionalExpression(test, first, second));
  return locatedAt(node, t.logicalExpression(first ? '&&' : '||', test, (first ?? second) as t.Expression));
}

function sequenceOf(effects: readonly Effect[]): t.Expression | undefined {
  const parts = effects.map(expressionOf);
  return parts.length > 1 ? t.sequenceExpression(parts) : parts[0];
}

const statementsOf = (effects: readonly Effect[]): t.Statement[] =>
  effects.map((effect) => locatedAt(effect.node, t.expressionStatement(expressionOf(effect))));

// const a = 1, unused = f(), b = 2;  →  const a = 1; f(); const b = 2;
function splitDeclaration(declaration: t.VariableDeclaration, remains: Remains): t.Statement[] {
  const statements: t.Statement[] = [];
  let open: t.VariableDeclaration | undefined;
  for (const declarator of declaration.declarations) {
    const effects = remains.get(declarator);
    for (const statement of statementsOf(effects ?? [])) statements.push(statement);
    if (effects?.length) open = undefined;
    if (effects) continue;
    if (open) open.declarations.push(declarator);
    else statements.push((open = locatedAt(declarator, t.variableDeclaration(declaration.kind, [declarator]))));
  }
  // A mark on the declaration is about its first function only.
  if (remains.has(declaration.declarations[0] as t.Node)) dropCommentsOf(declaration, undefined);
  return statements;
}

/** `(0, a.b)()`, `typeof (0, a)` and `f = (0, () => {})` differ from their last operand alone. */
function needsComma(sequence: t.SequenceExpression, last: t.Node, { scopes }: Unit): boolean {
  const whole = scopes.wrapped(sequence);
  const parent = scopes.parentOf(whole);
  const slots = parent ? slotsOf(parent) : {};
  const takesReference = slots['callee'] === whole || slots['tag'] === whole || parent?.type === 'UnaryExpression';
  const isRebuilt = parent?.type === 'ExpressionStatement' || t.isSequenceExpression(parent);
  return takesReference || isRebuilt || /Function|Class/.test(unwrap(last).type);
}

function editExpression(parent: t.Node, role: Role, remains: Remains, unit: Unit): void {
  const stays = (node: t.Node | null): boolean => !node || !remains.has(node);
  const rest = (node: t.Expression): t.Expression | undefined =>
    stays(node) ? node : sequenceOf(remains.get(node) ?? []);
  switch (parent.type) {
    case 'SequenceExpression': {
      const parts = parent.expressions.flatMap((part) => remains.get(part)?.map(expressionOf) ?? part);
      const [only] = parts;
      parent.expressions = parts.length > 1 ? parts : [t.numericLiteral(0), ...parts];
      if (only && parts.length === 1 && !needsComma(parent, only, unit)) unit.replace(parent, only);
      return;
    }
    case 'UnaryExpression':
      parent.argument = rest(parent.argument) ?? t.numericLiteral(0);
      return;
    case 'ForStatement':
      if (t.isExpression(parent.init)) parent.init = rest(parent.init) ?? null;
      parent.update &&= rest(parent.update) ?? null;
      return;
    case 'CallExpression': {
      const passed = parent.arguments.slice(0, parent.arguments.findLastIndex(stays) + 1);
      parent.arguments = passed.map((argument) => (stays(argument) ? argument : t.numericLiteral(0)));
      return;
    }
    case 'VariableDeclarator':
      parent.init = null;
      return;
    default: {
      const key = 'elements' in parent ? 'elements' : 'properties';
      if (role === 'part') slotsOf(parent)[key] = (slotsOf(parent)[key] as t.Node[]).filter(stays);
    }
  }
}

const isEmpty = (node: t.Node | null | undefined): boolean => t.isBlockStatement(node) && node.body.length === 0;

// if (a) {} else b();  →  if (!a) b();
function tidyBranch(node: t.IfStatement): void {
  if (isEmpty(node.alternate)) node.alternate = null;
  if (!node.alternate || !isEmpty(node.consequent)) return;
  const { test } = node;
  node.test = t.isUnaryExpression(test, { operator: '!' })
    ? test.argument
    : locatedAt(test, t.unaryExpression('!', test));
  node.consequent = node.alternate;
  node.alternate = null;
}

/** Takes the candidates out of the tree, and reports each. */
export function sweep(unit: Unit, candidates: readonly Candidate[]): void {
  if (candidates.length === 0) return;
  const { scopes } = unit;
  const remains = new Map<t.Node, readonly Effect[]>();
  const expressions = new Map<t.Node, Role>();
  const statements = new Set<t.Node>();
  const start = ({ nodes }: Candidate): number => nodes[0]?.loc?.start.index ?? 0;
  for (const { nodes, what, effects = [] } of candidates.toSorted((a, b) => start(a) - start(b))) {
    const result = `removed ${what}${effects.length > 0 ? ', keeping its effects' : ''}`;
    const added = effects.map(({ node }) => node);
    unit.applied({ pass: 'strip', node: nodes[0] ?? unit.program }, { result, removed: nodes, added });
    for (const node of nodes) remains.set(node, effects);
  }
  // Inner code was offered later, and is edited first.
  for (const { role, nodes } of candidates.toReversed()) {
    for (const node of nodes) {
      const parent = scopes.parentOf(node) ?? node;
      if (role === 'statement' || role === 'declarator') statements.add(role === 'statement' ? node : parent);
      else expressions.set(parent, role);
    }
  }
  for (const [parent, role] of expressions) editExpression(parent, role, remains, unit);
  replaceStatements(statements, remains, unit);
  rescueComments(unit);
  unit.changed();
}

function replaceStatements(statements: Iterable<t.Node>, remains: Remains, unit: Unit): void {
  const { scopes } = unit;
  const edits = new StatementEdits(unit);
  const branches = new Set<t.IfStatement>();
  for (const node of statements) {
    const effects = remains.get(node);
    const replacements = effects ? statementsOf(effects) : splitDeclaration(node as t.VariableDeclaration, remains);
    const [first, last] = [replacements[0], replacements.at(-1)];
    const parent = scopes.parentOf(node) ?? node;
    const list = statementListOf(parent);
    if (first && last) passComments(node, first, last);
    else dropCommentsOf(node, list?.[positionOf(node, list, unit) - 1]);
    const branch = list ? scopes.parentOf(parent) : parent;
    if (branch?.type === 'IfStatement') branches.add(branch);
    edits.replace(node as t.Statement, () => replacements);
  }
  edits.commit();
  branches.forEach(tidyBranch);
}
