import { Declined, isCall, isMember, isWrapper, t, type Unit } from '@residuum/core';
import { isOptional, isPlainRead } from './chain/links';

/** The operand that a member access or a call is applied to. */
function innerOf(node: t.Node): t.Node | undefined {
  if (isMember(node)) return node.object;
  return isCall(node) ? node.callee : isWrapper(node) ? node.expression : undefined;
}

const isInOptionalChain = (node: t.Node | undefined): boolean =>
  !!node && (isOptional(node) || (node.type === 'TSNonNullExpression' && isInOptionalChain(node.expression)));

const cannotSplit = (what: string): Declined =>
  new Declined(`the chain is part of a \`?.\` expression that ${what}`, 'Put the receiver in a variable first.');

/** All that a `?.` in the chain would skip: in `a?.map(f).find(g).name`, that includes `.name`. */
export function wholeOptionalChain(root: t.Node, unit: Unit): t.Node {
  let top = root;
  for (
    let node = root, parent = unit.scopes.parentOf(node);
    isInOptionalChain(parent) && parent && innerOf(parent) === node;
  ) {
    if (isOptional(parent)) top = parent;
    [node, parent] = [parent, unit.scopes.parentOf(parent)];
  }
  const isDeleted = t.isUnaryExpression(unit.scopes.parentOf(unit.scopes.wrapped(top)), { operator: 'delete' });
  if (top !== root && (isDeleted || (isMember(top) && !isPlainRead(top, unit))))
    throw cannotSplit('is called or deleted');
  return top;
}

/** In `a?.b.map(f)` the whole chain is skipped if `a` is missing, but not if `b` is. Gives `a`. */
export function skippingOperand(receiver: t.Node, unit: Unit): t.Expression | undefined {
  const access = unit.scopes.parentOf(receiver);
  if (access?.type !== 'OptionalMemberExpression' || access.optional) return undefined;
  for (let node: t.Node | undefined = receiver; node && isInOptionalChain(node); node = innerOf(node)) {
    if (node.type === 'OptionalMemberExpression' && node.optional) return node.object;
    if (node.type === 'OptionalCallExpression' && node.optional) throw cannotSplit('makes an optional call');
  }
  return undefined;
}

/** Turns the links of a copy that no `?.` precedes any more into plain ones. The link on `present` loses its `?.`. */
export function settle<N extends t.Node>(node: N, present?: t.Node): N {
  const inner = isInOptionalChain(node) ? innerOf(node) : undefined;
  if (!inner) return node;
  settle(inner, present);
  const isSkipping = 'optional' in node && node.optional && inner !== present;
  if (!isOptional(node) || isSkipping || isInOptionalChain(inner)) return node;
  return Object.assign(node, { type: node.type.replace('Optional', ''), optional: undefined });
}
