import {
  BOOLEAN,
  COMPARISONS,
  decide,
  FALSE,
  isSubtype,
  literal,
  locatedAt,
  soleValue,
  t,
  TRUE,
  unwrap,
} from '@residuum/core';
import { functionCalled, importedName } from '@residuum/core';
import { foldChain } from './chains';
import type { Folder, Use } from './folder';
import { explainRepeatedTest } from './refusals';
import { reachesRight, residueOf, sequenceOf } from './residue';
import { foldInside } from './walk';

/** Gives the expression that stands for `node`, which is `node` itself if only its parts change. */
export function foldExpression(folder: Folder, node: t.Node, use: Use): t.Node {
  let folded: t.Expression | undefined;
  switch (node.type) {
    case 'LogicalExpression':
      folded = foldLogical(folder, node, use);
      break;
    case 'ConditionalExpression':
      folded = foldConditional(folder, node, use);
      break;
    case 'BinaryExpression':
      if (!COMPARISONS.has(node.operator)) break;
      folded = foldTest(folder, node, use) ?? foldBooleanComparison(folder, node, use);
      if (!folded) explainRepeatedTest(folder, node);
      break;
    case 'UnaryExpression':
      folded = foldUnary(folder, node, use);
      break;
    case 'CallExpression':
      folded = foldCall(folder, node, use);
      break;
    case 'AssignmentExpression':
      folded = foldLogicalAssignment(folder, node);
      break;
    case 'OptionalMemberExpression':
    case 'OptionalCallExpression':
      return foldChain(folder, node, use);
  }
  if (!folded) foldInside(folder, node, use);
  return folded ?? node;
}

/** Folds a part that moves up to take the place of the whole. */
export const kept = (folder: Folder, part: t.Node, use: Use): t.Expression =>
  foldExpression(folder, part, use === 'reference' ? 'value' : use) as t.Expression;

/** The same for what must still run of a test. Its own value is no longer worth folding. */
export const keptForEffect = (folder: Folder, parts: readonly t.Expression[]): t.Expression[] =>
  parts.map((part) => kept(folder, part, 'effect'));

export function replaced(folder: Folder, node: t.Node, result: string, parts: readonly t.Expression[]): t.Expression {
  const replacement = locatedAt(node, sequenceOf(node, parts));
  folder.record(node, result, [replacement]);
  return replacement;
}

export const verdict = (outcome: boolean): string => `the test is always ${outcome}`;

const isBoolean = (folder: Folder, node: t.Node): boolean => decide(folder.typeOf(node), BOOLEAN) === true;

const asksTypeof = (node: t.Node): boolean =>
  node.type === 'BinaryExpression' &&
  [node.left, node.right].some((side) => t.isUnaryExpression(side, { operator: 'typeof' }));

// typeof text === 'string'  →  true
// Effects stay in front of the constant, which pays only if a long comparison goes.
function foldTest(folder: Folder, node: t.Expression, use: Use): t.Expression | undefined {
  const outcome = folder.facts.outcomeOf(node);
  if (outcome === undefined || (use !== 'test' && !isBoolean(folder, node))) return undefined;
  const residue = residueOf(folder, node);
  if (residue.length > 0 && (!asksTypeof(node) || residue.includes(node))) return undefined;
  return replaced(folder, node, verdict(outcome), [...keptForEffect(folder, residue), literal(outcome)]);
}

// known && rest  →  rest        known || rest  →  known        rest && true  →  rest
function foldLogical(folder: Folder, node: t.LogicalExpression, use: Use): t.Expression | undefined {
  const { operator, left, right } = node;
  const reaches = reachesRight(folder, operator, left);
  if (reaches === false) {
    const result = `the right side of \`${operator}\` never runs`;
    return replaced(folder, node, result, [kept(folder, left, operator === '??' ? 'value' : use)]);
  }
  if (reaches) {
    const residue = residueOf(folder, left);
    if (residue.includes(unwrap(left)) || residue.length > 1) return undefined;
    const parts = [...keptForEffect(folder, residue), kept(folder, right, use)];
    return replaced(folder, node, `the right side of \`${operator}\` always runs`, parts);
  }
  if (operator === '??' || use === 'effect') return undefined;
  const whole = foldTest(folder, node, use);
  if (whole) return whole;
  const neutral = operator === '&&';
  if (!alwaysGives(folder, right, neutral) || residueOf(folder, right).length > 0) return undefined;
  if (use !== 'test' && !(isBoolean(folder, left) && isBoolean(folder, right))) return undefined;
  return replaced(folder, node, `the right side of \`${operator}\` is always ${neutral}`, [kept(folder, left, use)]);
}

const alwaysGives = ({ facts }: Folder, node: t.Node, outcome: boolean): boolean =>
  facts.outcomeOf(node) === outcome || t.isBooleanLiteral(node, { value: outcome });

function foldConditional(folder: Folder, node: t.ConditionalExpression, use: Use): t.Expression | undefined {
  const outcome = folder.facts.outcomeOf(node.test);
  if (outcome === undefined) return undefined;
  const effects = keptForEffect(folder, residueOf(folder, node.test));
  const arm = kept(folder, outcome ? node.consequent : node.alternate, use);
  return replaced(folder, node, verdict(outcome), [...effects, arm]);
}

// flag === true  →  flag        flag === false  →  !flag
function foldBooleanComparison(folder: Folder, node: t.BinaryExpression, use: Use): t.Expression | undefined {
  if (!/^[=!]=/.test(node.operator)) return undefined;
  const isWritten = (side: t.Node): boolean =>
    side.type === 'BooleanLiteral' ||
    (t.isUnaryExpression(side, { operator: '!' }) && t.isNumericLiteral(side.argument));
  const [constant, operand] = isWritten(node.right) ? [node.right, node.left] : [node.left, node.right];
  if (!isWritten(constant) || !isBoolean(folder, operand)) return undefined;
  const same = isSubtype(folder.typeOf(constant), node.operator.startsWith('=') ? TRUE : FALSE);
  const value = same ? kept(folder, operand, use) : t.unaryExpression('!', kept(folder, operand, 'test'));
  return replaced(folder, node, 'the operand is already a boolean', [value]);
}

// !!flag  →  flag        Boolean(flag)  →  flag
function foldConversion(folder: Folder, node: t.Node, operand: t.Node, use: Use): t.Expression | undefined {
  if (use !== 'test' && !isBoolean(folder, operand)) return undefined;
  const result = use === 'test' ? 'a test needs no conversion to a boolean' : 'the operand is already a boolean';
  return replaced(folder, node, result, [kept(folder, operand, use)]);
}

/** `typeof x` is as long as `'string'` once minified, and shorter than the longer tags. */
const LONGEST_TAG = 6;

function foldUnary(folder: Folder, node: t.UnaryExpression, use: Use): t.Expression | undefined {
  const operand = unwrap(node.argument);
  if (node.operator === 'typeof') {
    const tag = soleValue(folder.facts.valueOf(node))?.value;
    if (typeof tag !== 'string' || tag.length > LONGEST_TAG || residueOf(folder, node).length > 0) return undefined;
    return use === 'effect' ? undefined : replaced(folder, node, `the type is always ${tag}`, [literal(tag)]);
  }
  // `!0` is how minifiers write `true`.
  if (node.operator !== '!' || operand.type === 'NumericLiteral') return undefined;
  const twice = operand.type === 'UnaryExpression' && operand.operator === '!';
  return foldTest(folder, node, use) ?? (twice ? foldConversion(folder, node, operand.argument, use) : undefined);
}

function foldCall(folder: Folder, node: t.CallExpression, use: Use): t.Expression | undefined {
  const { builtins, scopes } = folder.unit;
  const [operand, extra] = node.arguments;
  if (use === 'effect' || !operand) return undefined;
  if (node.callee.type !== 'Identifier' && !t.isIdentifier((node.callee as t.MemberExpression).object))
    return undefined;
  // Asking would analyse the function, which may have no test at all.
  const { callee } = node;
  const mayAnswer = builtins.pathOf(callee) ?? functionCalled(callee, scopes) ?? importedName(callee, scopes);
  if (use !== 'test' && !mayAnswer) return undefined;
  const converts = !extra && t.isExpression(operand) && scopes.globalName(node.callee) === 'Boolean';
  const folded =
    foldTest(folder, node, use) ??
    (converts && builtins.isIntact('Boolean') ? foldConversion(folder, node, operand, use) : undefined);
  if (!folded) explainRepeatedTest(folder, node);
  return folded;
}

// known ??= rest  →  known        missing ??= rest  →  missing = rest
function foldLogicalAssignment(folder: Folder, node: t.AssignmentExpression): t.Expression | undefined {
  const { left, right, operator } = node;
  if (!/^(&&|\|\||\?\?)=$/.test(operator) || left.type !== 'Identifier') return undefined;
  const reaches = reachesRight(folder, operator.slice(0, -1), left);
  if (reaches === undefined || residueOf(folder, left).length > 0) return undefined;
  if (!reaches) return replaced(folder, node, `\`${operator}\` never assigns`, [left]);
  foldInside(folder, node);
  folder.record(node, `\`${operator}\` always assigns`, [t.assignmentExpression('=', left, right)]);
  folder.later(() => (node.operator = '='));
  return node;
}
