import {
  canReorder,
  childKeys,
  countNodes,
  forEachChild,
  isMember,
  NONE,
  slotsOf,
  t,
  type Effects,
} from '@residuum/core';
import type { Variable } from '../machine/residual';
import { asExpression, distributeComparison } from './conditions';
import { forEachList, refill, type Draft } from './draft';

const MAX_INLINED_SIZE = 120;
const MAX_LOOK_BACK = 8;

interface Operand {
  readonly node: t.Identifier;
  readonly parent: t.Node;
  readonly variable: Variable;
  /** What the statement has done by the time it reads this. */
  readonly before: Effects;
}

export function replaceChild(parent: t.Node, child: t.Node, replacement: t.Node): void {
  const slots = slotsOf(parent);
  for (const key of childKeys(parent)) {
    const slot = slots[key];
    if (slot === child) slots[key] = replacement;
    else if (Array.isArray(slot) && slot.includes(child)) slot[slot.indexOf(child)] = replacement;
  }
}

/** The children that a node evaluates first, once and unconditionally. */
function leadingParts(node: t.Node): t.Node[] {
  if ('test' in node) return node.test && !t.isLoop(node) ? [node.test] : [];
  if (node.type === 'SwitchStatement') return [node.discriminant];
  if (node.type === 'LogicalExpression') return [node.left];
  if (node.type === 'OptionalMemberExpression') return [node.object];
  if (node.type === 'LabeledStatement') return [node.body];
  if (t.isForXStatement(node)) return [node.right];
  if (node.type === 'AssignmentExpression')
    return node.left.type === 'MemberExpression' ? [node.left, node.right] : [node.right];
  const children: t.Node[] = [];
  if (!t.isFunction(node) && !t.isBlock(node) && node.type !== 'TryStatement')
    forEachChild(node, (child) => children.push(child));
  return children;
}

function singleUseOperands(draft: Draft, statement: t.Statement): Operand[] {
  const operands: Operand[] = [];
  let before = NONE;
  const visit = (node: t.Node, parent: t.Node): void => {
    const variable = draft.residual.variableOf(node);
    if (variable && node.type === 'Identifier' && /^(temporary|joined|snapshot|static)$/.test(variable.kind)) {
      const { uses, definitions } = draft.of(variable);
      if (uses === 1 && definitions === 1) operands.push({ node, parent, variable, before });
    }
    for (const part of leadingParts(node)) visit(part, node);
    before |=
      t.isLogicalExpression(node) || t.isConditionalExpression(node) ? draft.effectsOf(node) : draft.ownEffects(node);
  };
  visit(statement, statement);
  return operands;
}

/** A member would become a method call, `eval` a direct one, and `typeof` would hide a missing global. */
const changesMeaning = (draft: Draft, value: t.Expression, { node, parent }: Operand): boolean =>
  parent.type === 'CallExpression'
    ? parent.callee === node && (isMember(value) || draft.residual.variableOf(value)?.hint === 'eval')
    : t.isUnaryExpression(parent, { operator: 'typeof' }) && value.type === 'Identifier';

/** Takes the operand's definition out of the statements before it, if it can move down to its use. */
function takeDefinition(draft: Draft, earlier: t.Statement[], operand: Operand): t.Expression | undefined {
  const start = Math.max(0, earlier.length - MAX_LOOK_BACK);
  const index =
    start +
    earlier.slice(start).findLastIndex((statement) => draft.definition(statement)?.variable === operand.variable);
  const value = index >= start ? draft.definition(earlier[index])?.node.right : undefined;
  if (!value || changesMeaning(draft, value, operand) || (countNodes(value) > MAX_INLINED_SIZE && !t.isFunction(value)))
    return undefined;
  const effects = draft.effectsOf(value);
  const canPass = (statement: t.Statement): boolean => {
    const assigned = draft.definition(statement)?.variable;
    return (
      statement.type === 'ExpressionStatement' &&
      canReorder(effects, draft.effectsOf(statement)) &&
      !(assigned && draft.mentions(value, assigned))
    );
  };
  if (!canReorder(effects, operand.before) || !earlier.slice(index + 1).every(canPass)) return undefined;
  earlier.splice(index, 1);
  return value;
}

/** Puts back together what evaluation took apart, now that nothing stands between the parts. */
function rejoin(draft: Draft, parent: t.Node): void {
  const { residual } = draft;
  if (parent.type === 'CallExpression' && residual.methodCalls.has(parent)) {
    const [method, receiver, list] = parent.arguments;
    const isSame =
      t.isMemberExpression(method) &&
      !!receiver &&
      draft.effectsOf(receiver) === NONE &&
      t.isNodesEquivalent(method.object, receiver);
    if (!isSame || !t.isArrayExpression(list)) return;
    for (const dropped of [parent.callee, receiver]) draft.count(dropped, -1);
    residual.methodCalls.delete(parent);
    Object.assign(parent, { callee: method, arguments: list.elements });
  } else if (parent.type === 'BinaryExpression') {
    distributeComparison(draft, parent);
  } else if (parent.type === 'SpreadElement' || parent.type === 'JSXSpreadAttribute') {
    const copy = parent.argument;
    const [only, other] = t.isArrayExpression(copy) ? copy.elements : t.isObjectExpression(copy) ? copy.properties : [];
    if (!t.isSpreadElement(only) || other) return;
    parent.argument = only.argument;
    residual.effects.set(parent, draft.ownEffects(copy));
  }
}

function inlineInto(draft: Draft, earlier: t.Statement[], statement: t.Statement): boolean {
  let changed = false;
  for (const operand of singleUseOperands(draft, statement).reverse()) {
    const value = takeDefinition(draft, earlier, operand);
    if (!value) continue;
    Object.assign(draft.of(operand.variable), { uses: 0, definitions: 0 });
    replaceChild(operand.parent, operand.node, value);
    rejoin(draft, operand.parent);
    changed = true;
  }
  return changed;
}

// next = f(a); g(); a = next;  →  a = f(a); g();
function coalesce(draft: Draft, earlier: t.Statement[], statement: t.Statement): boolean {
  const move = draft.definition(statement);
  const source = move?.variable.kind === 'carried' ? draft.residual.variableOf(move.node.right) : undefined;
  if (!move || source?.kind !== 'temporary' || draft.of(source).uses !== 1) return false;
  const recent = earlier.slice(-MAX_LOOK_BACK);
  const index = recent.findLastIndex((each) => draft.definition(each)?.variable === source);
  const definition = draft.definition(recent[index]);
  if (
    !definition ||
    recent.slice(index + 1).some((each) => each.type !== 'ExpressionStatement' || draft.mentions(each, move.variable))
  )
    return false;
  definition.node.left = move.node.left;
  return true;
}

// t = a.b; f(t);  →  f(a.b);
export function inlineTemporaries(draft: Draft): void {
  forEachList(draft.root, (list) => {
    const done: t.Statement[] = [];
    for (let statement of list) {
      for (let again = true; again;) {
        again = inlineInto(draft, done, statement);
        const expression = again ? undefined : asExpression(draft, statement);
        if (expression) [statement, again] = [expression, true];
        draft.changed ||= again;
      }
      if (coalesce(draft, done, statement)) draft.changed = true;
      else done.push(statement);
    }
    refill(list, done);
  });
}
