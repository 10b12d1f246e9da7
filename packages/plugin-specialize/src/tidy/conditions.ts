import { BOOLEAN, countNodes, isSubtype, t, ANY, type Type } from '@residuum/core';
import { define } from '../machine/residual';
import { statementsOf, type Draft } from './draft';

export const typeOfNode = ({ residual }: Draft, node: t.Node): Type =>
  residual.types.get(node) ?? residual.variableOf(node)?.type ?? ANY;

const OPPOSITES = new Map<string, t.BinaryExpression['operator']>([
  ['===', '!=='],
  ['!==', '==='],
  ['==', '!='],
  ['!=', '=='],
]);

const negatesCleanly = (test: t.Expression): boolean =>
  test.type === 'LogicalExpression'
    ? test.operator !== '??' && (negatesCleanly(test.left) || negatesCleanly(test.right))
    : (test.type === 'BinaryExpression' && OPPOSITES.has(test.operator)) ||
      t.isUnaryExpression(test, { operator: '!' });

/** The opposite of a test, where only its truth matters. It takes over the test's nodes. */
export function negate(test: t.Expression): t.Expression {
  if (!negatesCleanly(test)) return t.unaryExpression('!', test);
  if (test.type === 'LogicalExpression')
    return t.logicalExpression(test.operator === '&&' ? '||' : '&&', negate(test.left), negate(test.right));
  if (test.type === 'BinaryExpression') return Object.assign(test, { operator: OPPOSITES.get(test.operator) });
  return (test as t.UnaryExpression).argument;
}

function isBoolean(draft: Draft, node: t.Expression): boolean {
  if (node.type === 'LogicalExpression') return isBoolean(draft, node.left) && isBoolean(draft, node.right);
  return (
    t.isBooleanLiteral(node) ||
    t.isUnaryExpression(node, { operator: '!' }) ||
    isSubtype(typeOfNode(draft, node), BOOLEAN)
  );
}

function toBoolean(draft: Draft, test: t.Expression): t.Expression {
  return isBoolean(draft, test) ? test : t.unaryExpression('!', t.unaryExpression('!', test));
}

const isLiteral = (node: t.Node, value: boolean): boolean => t.isBooleanLiteral(node, { value });

function choose(draft: Draft, test: t.Expression, yes: t.Expression, no: t.Expression): t.Expression {
  const isRepeat = (first: t.Node, again: t.Node): boolean => {
    const variable = draft.residual.variableOf(first);
    const same =
      !!variable &&
      variable === draft.residual.variableOf(again) &&
      draft.effectsOf(again) === 0 &&
      draft.effectsOf(first) === 0;
    if (same) draft.count(again, -1);
    return same;
  };
  if (isRepeat(test, no)) return t.logicalExpression('&&', test, yes);
  if (isRepeat(test, yes)) return t.logicalExpression('||', test, no);
  if (t.isBinaryExpression(test, { operator: '==' }) && t.isNullLiteral(test.right) && isRepeat(test.left, no))
    return t.logicalExpression('??', no, yes);
  const isNullTest =
    t.isBinaryExpression(test, { operator: '==' }) &&
    t.isNullLiteral(test.right) &&
    t.isUnaryExpression(yes, { operator: 'void' });
  if (
    isNullTest &&
    t.isMemberExpression(no) &&
    (!no.computed || t.isLiteral(no.property)) &&
    isRepeat(test.left, no.object)
  ) {
    return Object.assign(no, { type: 'OptionalMemberExpression', optional: true });
  }
  const not = (): t.Expression => toBoolean(draft, negate(test));
  if (isLiteral(yes, false)) return isLiteral(no, true) ? not() : t.logicalExpression('&&', not(), no);
  if (isLiteral(yes, true) && isLiteral(no, false)) return toBoolean(draft, test);
  if (isLiteral(no, true)) return t.logicalExpression('||', not(), yes);
  if (isBoolean(draft, test) && isLiteral(yes, true)) return t.logicalExpression('||', test, no);
  if (isBoolean(draft, test) && isLiteral(no, false)) return t.logicalExpression('&&', test, yes);
  return t.conditionalExpression(test, yes, no);
}

// (a ? 'x' : b) === 'y'  →  !a && b === 'y'
export function distributeComparison(draft: Draft, node: t.BinaryExpression): void {
  const { left, right, operator } = node;
  if (
    !/^[!=]==$/.test(operator) ||
    !t.isConditionalExpression(left) ||
    !t.isStringLiteral(right) ||
    !t.isStringLiteral(left.consequent)
  )
    return;
  const rest = draft.residual.pure(t.binaryExpression(operator, left.alternate, right), BOOLEAN);
  const known = t.booleanLiteral((left.consequent.value === right.value) === (operator === '==='));
  Object.assign(node, choose(draft, toBoolean(draft, left.test), known, rest));
}

// if (a) return false; return true;  →  return !a;
export function mergeBooleanReturns(draft: Draft, list: t.Statement[]): void {
  const [test, last] = list.slice(-2);
  const [first] = t.isIfStatement(test) && !test.alternate ? statementsOf(test.consequent) : [];
  if (!t.isIfStatement(test) || !t.isReturnStatement(first) || !t.isReturnStatement(last)) return;
  if (
    !t.isBooleanLiteral(first.argument) ||
    !t.isBooleanLiteral(last.argument) ||
    first.argument.value === last.argument.value
  )
    return;
  last.argument = choose(draft, test.test, first.argument, last.argument);
  list.splice(-2, 1);
}

const MAX_CHOICE_SIZE = 60;

// if (a) r = b; else r = a;  →  r = a && b;
export function asExpression(draft: Draft, statement: t.Statement): t.Statement | undefined {
  if (statement.type !== 'IfStatement') return undefined;
  const arms = [statement.consequent, statement.alternate].map(statementsOf);
  const [yes, no] = arms.map((arm) => (arm.length === 1 ? draft.definition(arm[0]) : undefined));
  if (!yes || yes.variable !== no?.variable || yes.variable.kind !== 'joined') return undefined;
  if (countNodes(yes.node.right) + countNodes(no.node.right) > MAX_CHOICE_SIZE) return undefined;
  const type = typeOfNode(draft, yes.node.right) | typeOfNode(draft, no.node.right);
  const value = choose(draft, statement.test, yes.node.right, no.node.right);
  draft.residual.types.set(value, type & yes.variable.type);
  draft.of(yes.variable).definitions--;
  return Object.assign(define(yes.variable, value), { loc: statement.loc });
}
