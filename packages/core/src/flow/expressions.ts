import type { t } from '../babel';
import { COMPARISONS, type BinaryOperator } from '../primitives/operators';
import { isTypeOnly } from '../scopes/syntax';
import { isSubtype, NULLISH, PRIMITIVE, STRINGABLE, TRUTHY } from '../types';
import { forEachChild, unwrap, type Member } from '../walk';
import type { Analysis } from './analysis';
import { assign, update } from './assignments';
import { call } from './calls';
import { ANYTHING, restrict } from './facts';
import { CALLABLE, PRESENT, refine, splitOnComparison, splitOnType, supposing, type Branches } from './refine';
import { remembered } from './relations';
import { merge, type State } from './state';
import { statement } from './statements';
import type { LogicalOperator } from './values';

const NON_PRIMITIVE = restrict(ANYTHING, ~PRIMITIVE);
const swapped = ({ yes, no }: Branches): Branches => ({ yes: no, no: yes });

/** Whether the truth of an expression may tell something about the variables in it. */
export function isCondition(node: t.Node): boolean {
  if (node.type === 'BinaryExpression') return COMPARISONS.has(node.operator);
  if (node.type === 'UnaryExpression') return node.operator === '!';
  return node.type === 'LogicalExpression' || node.type === 'CallExpression';
}

/** Walks an expression whose truth picks a branch. The caller sets the state that comes next. */
export function test(analysis: Analysis, expression: t.Node): Branches {
  if (!analysis.variables.state) return { yes: undefined, no: undefined };
  const node = unwrap(expression);
  return noted(analysis, node, branchesOf(analysis, node) ?? splitOnType(analysis, node, TRUTHY));
}

/** The same, but gives nothing for a call that tells nothing, whose result then need not be worked out. */
export function testIfTelling(analysis: Analysis, node: t.Node): Branches | undefined {
  if (node.type !== 'CallExpression' || !analysis.variables.state) return test(analysis, node);
  const branches = call(analysis, node);
  return branches && noted(analysis, node, branches);
}

function noted(analysis: Analysis, node: t.Node, branches: Branches): Branches {
  if (!branches.yes !== !branches.no) analysis.found.outcomes.set(node, !!branches.yes);
  return branches;
}

/** Walks an expression, and gives nothing if only its value tells the outcome. */
function branchesOf(analysis: Analysis, node: t.Node): Branches | undefined {
  const { variables } = analysis;
  switch (node.type) {
    case 'UnaryExpression':
      if (node.operator === '!') return swapped(test(analysis, node.argument));
      break;
    case 'BinaryExpression':
      if (COMPARISONS.has(node.operator)) return comparison(analysis, node);
      break;
    case 'LogicalExpression': {
      const kept = shortCircuit(analysis, node.operator, node.left);
      const { yes, no } = test(analysis, node.right);
      if (node.operator !== '??')
        return node.operator === '&&' ? { yes, no: merge(kept, no) } : { yes: merge(kept, yes), no };
      const { type } = restrict(analysis.valueOf(node.left), ~NULLISH);
      return { yes: merge(type & TRUTHY ? kept : undefined, yes), no: merge(type & ~TRUTHY ? kept : undefined, no) };
    }
    case 'ConditionalExpression': {
      const { yes, no } = test(analysis, node.test);
      variables.state = yes;
      const first = test(analysis, node.consequent);
      variables.state = no;
      const second = test(analysis, node.alternate);
      return { yes: merge(first.yes, second.yes), no: merge(first.no, second.no) };
    }
    case 'SequenceExpression':
      for (const part of node.expressions.slice(0, -1)) visit(analysis, part);
      return test(analysis, node.expressions.at(-1) ?? node);
    case 'CallExpression':
      return call(analysis, node);
  }
  visit(analysis, node);
  return undefined;
}

/** Walks the left of a logical operator. Gives the state in which that is the result, and goes on in the other. */
export function shortCircuit(analysis: Analysis, operator: LogicalOperator, left: t.Node): State {
  if (operator === '??') visit(analysis, left);
  const { yes, no } = operator === '??' ? splitOnType(analysis, left, ~NULLISH) : test(analysis, left);
  analysis.variables.state = operator === '&&' ? yes : no;
  return operator === '&&' ? no : yes;
}

function comparison(analysis: Analysis, node: t.BinaryExpression): Branches {
  const { variables, unit } = analysis;
  visit(analysis, node.left);
  visit(analysis, node.right);
  const left = { node: node.left, fact: analysis.valueOf(node.left) };
  if (node.operator === 'instanceof') {
    variables.disturb();
    // Any other class may have a `Symbol.hasInstance` that accepts primitives.
    const path = unit.builtins.pathOf(node.right);
    const ordinary = path !== undefined && /^[A-Z]\w+$/.test(path) && unit.builtins.isWhollyIntact(path);
    const yes = ordinary ? supposing(analysis, [node.left, restrict(left.fact, ~PRIMITIVE)]) : variables.state;
    return { yes, no: variables.state };
  }
  const right = { node: node.right, fact: analysis.valueOf(node.right) };
  const negated = node.operator.startsWith('!');
  const operator = (negated ? `=${node.operator.slice(1)}` : node.operator) as BinaryOperator;
  const testsNull = operator === '==' && (isSubtype(left.fact.type, NULLISH) || isSubtype(right.fact.type, NULLISH));
  if (operator !== '===' && !testsNull && !isSubtype(left.fact.type | right.fact.type, STRINGABLE)) variables.disturb();
  const branches = remembered(analysis, operator, [left, right], splitOnComparison(analysis, operator, left, right));
  return negated ? swapped(branches) : branches;
}

export function visitOperands(analysis: Analysis, member: Member): void {
  visit(analysis, member.object);
  if (member.computed) visit(analysis, member.property);
}

/** Walks an optional chain as far as it can go, and gives the state in which it stopped early. */
function chain(analysis: Analysis, link: t.Node): State {
  const { variables } = analysis;
  const node = unwrap(link);
  if (node.type !== 'OptionalMemberExpression' && node.type !== 'OptionalCallExpression') {
    visit(analysis, node);
    return undefined;
  }
  const inner = node.type === 'OptionalCallExpression' ? node.callee : node.object;
  let stopped = chain(analysis, inner);
  if (node.optional) {
    const { yes, no } = splitOnType(analysis, inner, NULLISH);
    stopped = merge(stopped, yes);
    variables.state = no;
  }
  if (node.type === 'OptionalCallExpression') for (const argument of node.arguments) visit(analysis, argument);
  else if (node.computed) visit(analysis, node.property);
  variables.disturb();
  return stopped;
}

function read(analysis: Analysis, node: t.Identifier | t.JSXIdentifier): void {
  const reference = analysis.unit.scopes.referenceOf(node);
  if (!reference) return;
  const { binding } = reference;
  const fact = analysis.variables.read(reference);
  analysis.found.reads[reference.index] = fact;
  // A global may be a getter.
  if (reference.dynamic || (!binding && node.name !== 'undefined')) return analysis.variables.disturb();
  analysis.variables.quiet &&= !binding || analysis.unit.scopes.isSafeToRead(reference);
  const fresh = binding?.references.length === 1 && analysis.found.fresh.get(binding);
  if (fresh && fresh.loop === analysis.loop) analysis.found.freshReads.set(reference, fresh.type);
}

/** Walks an expression, or any part of one, in the order of evaluation. */
export function visit(analysis: Analysis, expression: t.Node): void {
  const { variables } = analysis;
  if (!variables.state) return;
  const node = unwrap(expression);
  switch (node.type) {
    case 'Identifier':
    case 'JSXIdentifier':
      return read(analysis, node);
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
    case 'BigIntLiteral':
    case 'NullLiteral':
      return;
    case 'ThisExpression':
      variables.quiet = false;
      return;
    case 'MemberExpression':
      visitOperands(analysis, node);
      variables.disturb();
      return refine(analysis, node.object, PRESENT);
    case 'OptionalMemberExpression':
    case 'OptionalCallExpression': {
      const stopped = chain(analysis, node);
      variables.state = merge(stopped, variables.state);
      return;
    }
    case 'CallExpression':
      return rejoin(analysis, node, call(analysis, node));
    case 'NewExpression':
      visit(analysis, node.callee);
      for (const argument of node.arguments) visit(analysis, argument);
      variables.disturb();
      return refine(analysis, node.callee, CALLABLE);
    case 'UnaryExpression':
      if (node.operator === '!') return rejoin(analysis, node, branchesOf(analysis, node));
      visit(analysis, node.argument);
      return node.operator === 'typeof' || node.operator === 'void' ? undefined : variables.disturb();
    case 'BinaryExpression':
      if (COMPARISONS.has(node.operator)) return rejoin(analysis, node, comparison(analysis, node));
      visit(analysis, node.left);
      visit(analysis, node.right);
      variables.disturb();
      return node.operator === 'in' ? refine(analysis, node.right, NON_PRIMITIVE) : undefined;
    case 'LogicalExpression': {
      const kept = shortCircuit(analysis, node.operator, node.left);
      visit(analysis, node.right);
      variables.state = merge(kept, variables.state);
      return;
    }
    case 'ConditionalExpression':
      return fork(analysis, node, visit);
    case 'AssignmentExpression':
      return node.operator === '=' ? assign(analysis, node.left, node.right) : update(analysis, node);
    case 'UpdateExpression':
      return update(analysis, node);
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return void analysis.found.closures.set(node, variables.state);
    case 'ObjectProperty':
      visitKey(analysis, node);
      return visit(analysis, node.value);
    case 'ObjectMethod':
    case 'ClassMethod':
    case 'ClassPrivateMethod':
    case 'ClassProperty':
    case 'ClassPrivateProperty':
    case 'ClassAccessorProperty':
    case 'StaticBlock':
      return member(analysis, node);
    case 'SpreadElement':
      visit(analysis, node.argument);
      variables.disturb();
      if (analysis.unit.scopes.parentOf(node)?.type !== 'ObjectExpression') refine(analysis, node.argument, PRESENT);
      return;
    case 'JSXExpressionContainer':
      return visitPerhaps(analysis, node.expression);
    case 'JSXSpreadAttribute':
      return visitPerhaps(analysis, node.argument);
    case 'BlockStatement':
      return statement(analysis, node);
    default:
      return visitChildren(analysis, node);
  }
}

/** For syntax that evaluates its children once each, from left to right, and may run other code in between. */
export function visitChildren(analysis: Analysis, node: t.Node): void {
  if (isTypeOnly(node)) return;
  forEachChild(node, (child) => {
    visit(analysis, child);
    analysis.variables.disturb();
  });
  analysis.variables.disturb();
}

/** For code that may be skipped: a default value, or a decorator or part of JSX, which compilers may put off. */
export function visitPerhaps(analysis: Analysis, node: t.Node): void {
  const before = analysis.variables.state;
  visit(analysis, node);
  analysis.variables.state = merge(before, analysis.variables.state);
}

function visitKey(analysis: Analysis, node: t.Node): void {
  if (!('computed' in node && node.computed && 'key' in node)) return;
  visit(analysis, node.key);
  analysis.variables.disturb();
}

function member(analysis: Analysis, node: t.Node): void {
  if ('decorators' in node) for (const decorator of node.decorators ?? []) visitPerhaps(analysis, decorator);
  visitKey(analysis, node);
  analysis.found.closures.set(node, analysis.variables.state);
}

function rejoin(analysis: Analysis, node: t.Node, branches: Branches | undefined): void {
  if (branches) analysis.variables.state = merge(noted(analysis, node, branches).yes, branches.no);
}

export function fork(analysis: Analysis, node: t.Conditional, walkArm: typeof visit): void {
  const { variables } = analysis;
  const { yes, no } = test(analysis, node.test);
  variables.state = yes;
  walkArm(analysis, node.consequent);
  const first = variables.state;
  variables.state = no;
  if (node.alternate) walkArm(analysis, node.alternate);
  variables.state = merge(first, variables.state);
}
