import { forEachChild, isSubtype, NUMBER, t } from '@residuum/core';
import { negate } from './conditions';
import { statementsOf, type Draft } from './draft';
import { replaceChild } from './inline';
import { mergeStrings, noteText } from './strings';

const COMPOUND = /^([-+*/%&|^]|\*\*|<<|>>>?)$/;

function shortenAssignment(draft: Draft, node: t.AssignmentExpression, parent: t.Node): t.Expression {
  const { left, right } = node;
  const variable = draft.residual.variableOf(left);
  if (node.operator !== '=' || right.type !== 'BinaryExpression' || !COMPOUND.test(right.operator)) return node;
  const isPlain =
    left.type === 'MemberExpression' && t.isIdentifier(left.object) && (!left.computed || t.isLiteral(left.property));
  if (!(variable || isPlain) || !t.isNodesEquivalent(left, right.left)) return node;
  const counts =
    variable &&
    isSubtype(variable.type, NUMBER) &&
    t.isNumericLiteral(right.right, { value: 1 }) &&
    /^[-+]$/.test(right.operator);
  const isIgnored = parent.type === 'ExpressionStatement' || parent.type === 'ForStatement';
  const short =
    counts && isIgnored
      ? t.updateExpression(right.operator === '+' ? '++' : '--', left as t.Identifier)
      : t.assignmentExpression(`${right.operator}=`, left, right.right);
  return Object.assign(short, { loc: right.loc });
}

function asTest(node: t.Expression): t.Expression {
  if (t.isLogicalExpression(node, { operator: '&&' }) && t.isBooleanLiteral(node.right, { value: true }))
    return asTest(node.left);
  if (node.type === 'LogicalExpression' && node.operator !== '??')
    return Object.assign(node, { left: asTest(node.left), right: asTest(node.right) });
  return t.isUnaryExpression(node, { operator: '!' }) ? negate(asTest(node.argument)) : node;
}

const isBare = ([only, other]: readonly t.Statement[]): boolean =>
  !!only && !other && (t.isCompletionStatement(only) || t.isExpressionStatement(only));
const unbraced = (body: t.Statement): t.Statement =>
  isBare(statementsOf(body)) ? (statementsOf(body)[0] ?? body) : body;

function polished(draft: Draft, node: t.Node, parent: t.Node): t.Node {
  if ('test' in node && node.test && node.type !== 'SwitchCase') node.test = asTest(node.test);
  switch (node.type) {
    case 'BinaryExpression':
      if (/^[!=]==$/.test(node.operator) && t.isImmutable(node.left))
        return Object.assign(node, { left: node.right, right: node.left });
      return node.operator === '+' ? mergeStrings(draft, node) : node;
    case 'VariableDeclarator':
      return (noteText(draft, node), node);
    case 'AssignmentExpression':
      return shortenAssignment(draft, node, parent);
    case 'MemberExpression':
      return t.isObjectMember(parent) && parent.key === node
        ? (draft.residual.keyConversions.get(node)?.() ?? node)
        : node;
    case 'IfStatement': {
      const [next, other] = statementsOf(node.alternate);
      if (!node.alternate) node.consequent = unbraced(node.consequent);
      else if (t.isIfStatement(next) && !other) node.alternate = next;
      return node;
    }
    case 'SwitchCase':
      return node.consequent.some((statement) => t.isDeclaration(statement))
        ? Object.assign(node, { consequent: [t.blockStatement(node.consequent)] })
        : node;
    case 'ArrowFunctionExpression': {
      const [only, other] = statementsOf(node.body as t.Statement);
      return t.isReturnStatement(only) && only.argument && !other
        ? Object.assign(node, { body: only.argument, expression: true })
        : node;
    }
    default:
      return node;
  }
}

/** The last touches, which the other passes could not work after. */
export function polish(draft: Draft, parent: t.Node = draft.root): void {
  forEachChild(parent, (node) => {
    polish(draft, node);
    const result = polished(draft, node, parent);
    if (result !== node) replaceChild(parent, node, result);
  });
}
