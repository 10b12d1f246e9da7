import { forEachChild, isSubtype, NUMBER, STRING, t } from '@residuum/core';
import { negate, typeOfNode } from './conditions';
import { statementsOf, type Draft } from './draft';
import { replaceChild } from './inline';

const isText = (draft: Draft, node: t.Node): boolean =>
  t.isStringLiteral(node) || t.isTemplateLiteral(node) || isSubtype(typeOfNode(draft, node), STRING);

/** The operands of a chain of `+` that certainly joins strings. */
function piecesOf(draft: Draft, node: t.Expression): t.Expression[] {
  if (!t.isBinaryExpression(node, { operator: '+' }) || !t.isExpression(node.left)) return [node];
  const [left, right] = [isText(draft, node.left), isText(draft, node.right)];
  if (!left) return right ? [node.left, node.right] : [node];
  const rest = right ? piecesOf(draft, node.right) : [node.right];
  // An object is converted only after the operand that follows it is evaluated.
  const isOrdered = rest.length === 1 || isText(draft, rest[0] as t.Node) || t.isLiteral(rest[1]);
  return [
    ...piecesOf(draft, node.left),
    ...(isOrdered && !t.isTemplateLiteral(rest[1]) ? rest : isText(draft, rest[0] as t.Node) ? rest : [node.right]),
  ];
}

const element = (cooked: string): t.TemplateElement => ({
  type: 'TemplateElement',
  tail: false,
  value: {
    cooked,
    raw: JSON.stringify(cooked)
      .slice(1, -1)
      .replace(/\\(.)/g, (escape, letter) => (letter === '"' ? '"' : escape))
      .replace(/`|\$\{/g, '\\$&'),
  },
});

function asTemplate(pieces: readonly t.Expression[]): t.TemplateLiteral {
  const texts = [''];
  const expressions: t.Expression[] = [];
  const add = (text: string): void => void texts.push(`${texts.pop()}${text}`);
  for (const piece of pieces) {
    if (piece.type === 'StringLiteral') add(piece.value);
    else if (piece.type !== 'TemplateLiteral') texts.push((expressions.push(piece), ''));
    else {
      piece.quasis.forEach(({ value }, index) => {
        add(value.cooked ?? '');
        if (index < piece.expressions.length)
          texts.push((expressions.push(piece.expressions[index] as t.Expression), ''));
      });
    }
  }
  return { type: 'TemplateLiteral', quasis: texts.map(element), expressions };
}

// 'a' + ('b' + x) + 'c' + 'd'  →  'ab' + x + 'cd'
function mergeStrings(draft: Draft, node: t.BinaryExpression): t.Expression {
  const pieces = piecesOf(draft, node);
  if (pieces.length < 2) return node;
  const merged: t.Expression[] = [];
  for (const piece of pieces) {
    const last = merged.at(-1);
    if (t.isStringLiteral(last) && t.isStringLiteral(piece))
      merged[merged.length - 1] = t.stringLiteral(last.value + piece.value);
    else merged.push(piece);
  }
  const text = (joined: t.Expression): t.Expression => (
    draft.residual.types.set(joined, STRING),
    Object.assign(joined, { loc: node.loc })
  );
  // A long string that grows is left at the head, where `+=` can take it.
  const fitsTemplate =
    merged.some((piece) => t.isTemplateLiteral(piece)) && merged.every((piece) => isText(draft, piece));
  if (fitsTemplate && draft.residual.variableOf(merged[0])?.kind !== 'carried') return text(asTemplate(merged));
  return merged.reduce((left, right) => text(t.binaryExpression('+', left, right)));
}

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
      return node.operator === '+' ? mergeStrings(draft, node) : node;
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
