import { childKeys, isTypeOnly, isWrapper, keepShorthandHonest, slotsOf, statementListOf } from '@residuum/core';
import { t, unwrap } from '@residuum/core';
import { foldExpression } from './expressions';
import type { Folder, Use } from './folder';
import { foldBody, foldList } from './statements';

function useOf(parent: t.Node, key: string, own: Use): Use {
  if (key === 'callee') return parent.type === 'NewExpression' ? 'value' : 'reference';
  if (key === 'tag') return 'reference';
  if (key === 'test') return parent.type === 'SwitchCase' ? 'value' : 'test';
  switch (parent.type) {
    case 'ExpressionStatement':
      return 'effect';
    case 'UnaryExpression':
      if (parent.operator === '!') return 'test';
      return parent.operator === 'delete' || parent.operator === 'typeof' ? 'reference' : 'value';
    case 'ConditionalExpression':
      return own === 'reference' ? 'value' : own;
    case 'LogicalExpression':
      // In a test, `a ?? b` still needs to tell a missing `a` from a falsy one.
      if (key === 'left') return parent.operator !== '??' && (own === 'test' || own === 'effect') ? 'test' : 'value';
      return own === 'reference' ? 'value' : own;
    default:
      return isWrapper(parent) ? own : 'value';
  }
}

/** Whether an expression, unlike the operator that it came out of, would mean something more in this place. */
function gainsMeaning(folder: Folder, replacement: t.Node, place: t.Node, use: Use): boolean {
  const node = unwrap(replacement);
  const { scopes } = folder.unit;
  const parent = scopes.parentOf(scopes.wrapped(place));
  if (t.isFunction(node) || node.type === 'ClassExpression') {
    const names = /^(VariableDeclarator|Assignment\w+|\w+Property|ExportDefaultDeclaration)$/;
    return !('id' in node && node.id) && names.test(parent?.type ?? '');
  }
  if (node.type.startsWith('Optional') && scopes.parentOf(place)?.type === 'TSNonNullExpression') return true;
  if (use !== 'reference') return false;
  const operator = parent?.type === 'UnaryExpression' ? parent.operator : undefined;
  if (node.type !== 'Identifier') return operator !== 'typeof' && node.type.endsWith('MemberExpression');
  const reference = scopes.referenceOf(node);
  return operator === 'delete' || !reference?.binding || reference.dynamic || node.name === 'eval';
}

function foldChild(folder: Folder, child: t.Node, use: Use): t.Node {
  const folded = foldExpression(folder, child, use);
  return folded === child ? child : fitted(folder, folded, child, use);
}

// (true && object.method)()  →  (0, object.method)(), which has no `this` either.
function fitted(folder: Folder, folded: t.Node, child: t.Node, use: Use): t.Node {
  folder.keepLicences([child], () => folded);
  if (!gainsMeaning(folder, folded, child, use)) return folded;
  return t.sequenceExpression([t.numericLiteral(0), folded as t.Expression]);
}

/** Names, literals and `a.b.c`, which are most of a program, hold nothing to fold. */
function isPlain(node: t.Node): boolean {
  switch (node.type) {
    case 'Identifier':
    case 'ThisExpression':
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
    case 'NullLiteral':
      return true;
    case 'MemberExpression':
      return isPlain(node.object) && (!node.computed || isPlain(node.property));
    default:
      return false;
  }
}

function foldElements(folder: Folder, list: (t.Node | null)[]): void {
  for (let index = 0; index < list.length; index++) {
    const child = list[index];
    const folded = child && !isPlain(child) && foldChild(folder, child, 'value');
    if (folded && folded !== child) folder.later(elementSetter(list, index, folded));
  }
}

// The edits are made apart from the walk, where a closure would cost an allocation at every node.
const elementSetter = (list: (t.Node | null)[], index: number, folded: t.Node) => () => (list[index] = folded);

const slotSetter = (parent: t.Node, key: string, folded: t.Node) => () => {
  slotsOf(parent)[key] = key === 'alternate' && t.isBlockStatement(folded) && folded.body.length === 0 ? null : folded;
  if (parent.type === 'ObjectProperty' && parent.shorthand) keepShorthandHonest(parent);
};

function foldSlot(folder: Folder, parent: t.Node, key: string, own: Use): void {
  const slot = slotsOf(parent)[key];
  if (!slot) return;
  if (Array.isArray(slot))
    return slot === statementListOf(parent) ? foldList(folder, parent, key) : foldElements(folder, slot);
  if (isPlain(slot)) return;
  const isBody =
    (key === 'body' || parent.type === 'IfStatement') && slot.type !== 'BlockStatement' && t.isStatement(slot);
  const folded = isBody ? foldBody(folder, slot) : foldChild(folder, slot, useOf(parent, key, own));
  if (folded !== slot) folder.later(slotSetter(parent, key, folded));
}

const OWNERS: ReadonlySet<string> = new Set([
  ...(t.FLIPPED_ALIAS_KEYS['Function'] ?? []),
  'ClassProperty',
  'ClassPrivateProperty',
  'ClassAccessorProperty',
  'StaticBlock',
]);

/** Folds what is inside a node that itself stays. */
export function foldInside(folder: Folder, node: t.Node, use: Use = 'value'): void {
  const { type } = node;
  if (type.startsWith('TS') && isTypeOnly(node)) return;
  if (OWNERS.has(type)) return foldOwner(folder, node);
  const guards = node.type === 'IfStatement' || node.type === 'ConditionalExpression';
  for (const key of childKeys(node)) {
    foldSlot(folder, node, key, use);
    if (guards && key === 'test') folder.guards.push(node.test);
  }
  if (guards) folder.guards.pop();
}

function foldOwner(folder: Folder, node: t.Node): void {
  const { owner, guards } = folder;
  // Ambient classes are not analysed.
  if (!folder.unit.scopes.parentOf(node)) return;
  for (const key of childKeys(node)) {
    const inside = key === 'params' || key === 'body' || key === 'value';
    folder.owner = inside ? node : owner;
    folder.guards = inside ? [] : guards;
    foldSlot(folder, node, key, 'value');
  }
  folder.owner = owner;
  folder.guards = guards;
}
