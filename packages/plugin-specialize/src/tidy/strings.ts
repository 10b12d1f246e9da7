import { isSubtype, STRING, t } from '@residuum/core';
import type { Variable } from '../machine/residual';
import { typeOfNode } from './conditions';
import type { Draft } from './draft';

export const isText = (draft: Draft, node: t.Node): boolean =>
  t.isStringLiteral(node) || t.isTemplateLiteral(node) || isSubtype(typeOfNode(draft, node), STRING);

/** The operands of a chain of `+` that certainly joins strings. */
function piecesOf(draft: Draft, node: t.Expression): t.Expression[] {
  if (!t.isBinaryExpression(node, { operator: '+' }) || !t.isExpression(node.left)) return [node];
  const [left, right] = [isText(draft, node.left), isText(draft, node.right)];
  if (!left) return right ? [node.left, node.right] : [node];
  const rest = right ? piecesOf(draft, node.right) : [node.right];
  // An object is converted only after the operand that follows it is evaluated.
  const keepsOrder = isText(draft, rest[0] as t.Node) || t.isStringLiteral(rest[1]);
  return [...piecesOf(draft, node.left), ...(keepsOrder ? rest : [node.right])];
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
  const parts = [''];
  const expressions: t.Expression[] = [];
  const add = (text: string): void => void parts.push(`${parts.pop()}${text}`);
  for (const piece of pieces) {
    if (piece.type === 'StringLiteral') add(piece.value);
    else if (piece.type !== 'TemplateLiteral') parts.push((expressions.push(piece), ''));
    else {
      piece.quasis.forEach(({ value }, index) => {
        add(value.cooked ?? '');
        if (index < piece.expressions.length)
          parts.push((expressions.push(piece.expressions[index] as t.Expression), ''));
      });
    }
  }
  return { type: 'TemplateLiteral', quasis: parts.map(element), expressions };
}

/** The declarations of strings that are used once. */
const texts = new WeakMap<Variable, t.VariableDeclarator>();

export function noteText(draft: Draft, declarator: t.VariableDeclarator): void {
  const variable = draft.residual.variableOf(declarator.id);
  const { uses, definitions } = variable ? draft.of(variable) : { uses: 0, definitions: 0 };
  if (variable?.kind === 'temporary' && uses === 1 && definitions === 1) texts.set(variable, declarator);
}

// const a = `x${b}`; ',' + a  →  const a = `,x${b}`; a
function extend(draft: Draft, piece: t.Node, text: t.StringLiteral, side: 'start' | 'end'): boolean {
  const variable = draft.residual.variableOf(piece);
  const declarator = variable && texts.get(variable);
  if (!declarator?.init || !isText(draft, declarator.init)) return false;
  const parts = piecesOf(draft, declarator.init);
  const edge = parts.at(side === 'start' ? 0 : -1);
  const hasText = t.isTemplateLiteral(edge)
    ? edge.quasis.at(side === 'start' ? 0 : -1)?.value.cooked
    : t.isStringLiteral(edge);
  if (!hasText) return false;
  const [left, right] = side === 'start' ? [text, declarator.init] : [declarator.init, text];
  declarator.init = mergeStrings(
    draft,
    Object.assign(t.binaryExpression('+', left, right), { loc: declarator.init.loc }),
  );
  return true;
}

// 'a' + ('b' + x) + 'c' + 'd'  →  'ab' + x + 'cd'
export function mergeStrings(draft: Draft, node: t.BinaryExpression): t.Expression {
  const pieces = piecesOf(draft, node);
  if (pieces.length < 2) return node;
  const merged: t.Expression[] = [];
  for (const piece of pieces) {
    const last = merged.at(-1);
    if (t.isStringLiteral(last) && t.isStringLiteral(piece))
      merged[merged.length - 1] = t.stringLiteral(last.value + piece.value);
    else if (t.isStringLiteral(last) && extend(draft, piece, last, 'start')) merged[merged.length - 1] = piece;
    else if (!last || !t.isStringLiteral(piece) || !extend(draft, last, piece, 'end')) merged.push(piece);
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
