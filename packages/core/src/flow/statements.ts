import type { t } from '../babel';
import { isAmbient } from '../scopes/syntax';
import { BOOLEAN, isSubtype } from '../types';
import type { Analysis, JumpTarget } from './analysis';
import { assignTo, declare } from './assignments';
import { fork, test, visit, visitChildren } from './expressions';
import { soleValue, without } from './facts';
import { PRESENT, refine, splitOnIdentity, type Branches } from './refine';
import { Junction, merge, type State } from './state';

const NO_LABELS: readonly string[] = [];

/** Walks a whole function, class field, static block or program. */
export function walkBody(analysis: Analysis): void {
  const { node } = analysis.fn;
  if (node.type === 'Program' || node.type === 'StaticBlock') return statements(analysis, node.body);
  if (!('params' in node)) return 'value' in node && node.value ? visit(analysis, node.value as t.Node) : undefined;
  const { params, body } = node as t.Function;
  for (const param of params) if (param.type !== 'Identifier') assignTo(analysis, param);
  if (body.type === 'BlockStatement') statements(analysis, body.body);
  leave(analysis, body.type === 'BlockStatement' ? undefined : body);
}

function isNameless({ fn: { node }, unit }: Analysis): boolean {
  const isNamed = node.type === 'FunctionDeclaration' || (node.type === 'FunctionExpression' && !!node.id);
  return !isNamed && unit.scopes.parentOf(unit.scopes.wrapped(node))?.type !== 'VariableDeclarator';
}

function leave(analysis: Analysis, result: t.Node | undefined): void {
  const { exits, variables } = analysis;
  if (!variables.state) return;
  // No call is known to reach a method or a callback, so nothing asks what it returns.
  if (result && result.type !== 'LogicalExpression' && isNameless(analysis)) {
    visit(analysis, result);
    variables.state = undefined;
    return;
  }
  const { yes, no } = result ? test(analysis, result) : { yes: undefined, no: variables.state };
  exits.yes.add(yes);
  exits.no.add(no);
  if (yes || no) exits.results.push(result);
  variables.state = undefined;
}

function statements(analysis: Analysis, body: readonly t.Statement[]): void {
  for (const node of body) {
    if (!analysis.variables.state) return void analysis.found.unreachable.add(node);
    statement(analysis, node);
  }
}

export function statement(analysis: Analysis, node: t.Node, labels = NO_LABELS): void {
  const { variables } = analysis;
  if (!variables.state) return;
  switch (node.type) {
    case 'ExpressionStatement':
      return visit(analysis, node.expression);
    case 'VariableDeclaration':
      if (isAmbient(node)) return;
      variables.disposes ||= node.kind.endsWith('using');
      for (const declarator of node.declarations) declare(analysis, declarator, node.kind);
      return variables.disposes ? variables.disturb() : undefined;
    case 'BlockStatement':
    case 'TSModuleBlock':
      return statements(analysis, node.body);
    case 'IfStatement':
      return fork(analysis, node, statement);
    case 'ReturnStatement':
      return leave(analysis, node.argument ?? undefined);
    case 'ThrowStatement':
      visit(analysis, node.argument);
      variables.quiet = false;
      variables.state = undefined;
      return;
    case 'BreakStatement':
    case 'ContinueStatement':
      return jump(analysis, node);
    case 'LabeledStatement':
      return breakable(analysis, node, 'label', labels);
    case 'WhileStatement':
    case 'DoWhileStatement':
    case 'ForStatement':
    case 'ForInStatement':
    case 'ForOfStatement':
      return breakable(analysis, node, 'loop', labels);
    case 'SwitchStatement':
      return breakable(analysis, node, 'switch', labels);
    case 'TryStatement':
      return tryStatement(analysis, node);
    case 'WithStatement':
      visit(analysis, node.object);
      variables.disturb();
      return statement(analysis, node.body);
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return node.declaration ? statement(analysis, node.declaration) : undefined;
    case 'TSModuleDeclaration':
      return node.body && !isAmbient(node) ? statement(analysis, node.body) : undefined;
    case 'FunctionDeclaration':
    case 'ImportDeclaration':
    case 'EmptyStatement':
      return;
    case 'ClassDeclaration':
      return visitChildren(analysis, node);
    default:
      return visit(analysis, node);
  }
}

function breakable(
  analysis: Analysis,
  node: t.LabeledStatement | t.Loop | t.SwitchStatement,
  kind: JumpTarget['kind'],
  labelsAround: readonly string[],
): void {
  const { frames, variables } = analysis;
  const labels = node.type === 'LabeledStatement' ? [node.label.name] : kind === 'loop' ? labelsAround : NO_LABELS;
  const target = { kind, labels, breaks: new Junction(), continues: new Junction() };
  frames.push(target);
  if (node.type === 'LabeledStatement') statement(analysis, node.body, [...labelsAround, ...labels]);
  else if (node.type === 'SwitchStatement') switchStatement(analysis, node);
  else loop(analysis, node, target);
  frames.pop();
  variables.state = merge(variables.state, target.breaks.state);
}

function jump(analysis: Analysis, { type, label }: t.BreakStatement | t.ContinueStatement): void {
  const { frames, variables } = analysis;
  const continues = type === 'ContinueStatement';
  for (const frame of frames.toReversed()) {
    if (!('kind' in frame)) {
      variables.adoptWrites(frame, undefined);
      continue;
    }
    // Leaving a `for…of` closes its iterator.
    if (frame.kind === 'loop') variables.disturb();
    const named = label ? frame.labels.includes(label.name) : frame.kind !== 'label';
    if (!named || (continues && frame.kind !== 'loop')) continue;
    (continues ? frame.continues : frame.breaks).add(variables.state);
    break;
  }
  variables.state = undefined;
}

/** The state at the head is widened first, so the body is walked once, however deep the loops nest. */
function loop(analysis: Analysis, node: t.Loop, { continues }: JumpTarget): void {
  const { variables } = analysis;
  if (node.type === 'ForStatement' && node.init) statement(analysis, node.init);
  // `for (var key = first() in object)`
  if (node.type === 'ForInStatement' && node.left.type === 'VariableDeclaration') {
    for (const declarator of node.left.declarations) if (declarator.init) declare(analysis, declarator, 'var');
  }
  if ('right' in node) visit(analysis, node.right);
  if (node.type === 'ForOfStatement') refine(analysis, node.right, PRESENT);
  const outer = analysis.loop;
  analysis.loop = node;
  variables.widenOver(node);
  let exit: State;
  if ('right' in node) exit = nextElement(analysis, node);
  else if (node.type !== 'DoWhileStatement' && node.test)
    ({ yes: variables.state, no: exit } = test(analysis, node.test));
  statement(analysis, node.body);
  variables.state = merge(variables.state, continues.state);
  if (node.type === 'DoWhileStatement') exit = test(analysis, node.test).no;
  if (node.type === 'ForStatement' && node.update) visit(analysis, node.update);
  variables.state = exit;
  analysis.loop = outer;
}

function nextElement(analysis: Analysis, { left }: t.ForXStatement): State {
  const { variables } = analysis;
  const exit = variables.state;
  if (left.type === 'VariableDeclaration') variables.disposes ||= left.kind.endsWith('using');
  assignTo(analysis, left.type === 'VariableDeclaration' ? (left.declarations[0]?.id ?? left) : left);
  return exit;
}

function switchStatement(analysis: Analysis, { discriminant, cases }: t.SwitchStatement): void {
  const { variables } = analysis;
  const { outcomes } = analysis.found;
  visit(analysis, discriminant);
  let fact = analysis.valueOf(discriminant);
  // `switch (true)` is a chain of conditions.
  const onTruth = soleValue(fact)?.value === true;
  const entries = cases.map((clause): State => {
    if (!clause.test) return undefined;
    if (!variables.state) return void outcomes.set(clause, false);
    const { yes, no } = onTruth ? matchTrue(analysis, clause.test) : matchValue(clause.test);
    if (!yes !== !no) outcomes.set(clause, !!yes);
    variables.state = no;
    return yes;
  });
  const unmatched = variables.state;
  variables.state = undefined;
  cases.forEach((clause, index) => {
    if (!clause.test && !unmatched) outcomes.set(clause, false);
    variables.state = merge(variables.state, clause.test ? entries[index] : unmatched);
    statements(analysis, clause.consequent);
  });
  if (cases.every((clause) => clause.test)) variables.state = merge(variables.state, unmatched);

  function matchValue(label: t.Node): Branches {
    visit(analysis, label);
    const value = analysis.valueOf(label);
    const branches = splitOnIdentity(analysis, { node: discriminant, fact }, { node: label, fact: value });
    const constant = soleValue(value);
    if (constant) fact = without(fact, constant.value);
    return branches;
  }
}

function matchTrue(analysis: Analysis, label: t.Node): Branches {
  const { yes, no } = test(analysis, label);
  return { yes, no: isSubtype(analysis.valueOf(label).type, BOOLEAN) ? no : merge(yes, no) };
}

/** A `catch` or `finally` can start at any point of the code before it. */
function tryStatement(analysis: Analysis, { block, handler, finalizer }: t.TryStatement): void {
  const { variables, frames } = analysis;
  const entry = variables.state;
  if (finalizer) frames.push(finalizer);
  statement(analysis, block);
  let normal = variables.state;
  variables.state = entry;
  variables.widenOver(block);
  const thrown = variables.state;
  if (handler) {
    if (handler.param) assignTo(analysis, handler.param);
    statement(analysis, handler.body);
    normal = merge(normal, variables.state);
  }
  variables.state = normal;
  if (!finalizer) return;
  frames.pop();
  variables.state = thrown;
  if (handler) variables.widenOver(handler);
  statement(analysis, finalizer);
  const finished = variables.state;
  variables.state = finished && normal;
  variables.adoptWrites(finalizer, finished);
}
