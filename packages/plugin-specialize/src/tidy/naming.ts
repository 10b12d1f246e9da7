import { forEachChild, literal, literalKey, member, Names, property, t, walk } from '@residuum/core';
import type { Variable } from '../machine/residual';
import { isLocal, type Draft } from './draft';
import { replaceChild } from './inline';

/** Gives every variable and label its name. `given` has those that other code sees. */
export function nameVariables(draft: Draft, given: ReadonlyMap<Variable, string>): void {
  for (const statement of draft.root.body) nameWithin(draft, statement, given);
  restoreFunctionNames(draft, draft.root);
}

function nameWithin(draft: Draft, statement: t.Statement, given: ReadonlyMap<Variable, string>): void {
  const nodes = new Map<Variable, (t.Identifier | t.JSXIdentifier)[]>();
  const labels = new Map<string, string>();
  const [names, labelNames] = [new Names(), new Names()];
  walk(statement, (node) => {
    const variable = draft.residual.variableOf(node);
    if (variable && !nodes.get(variable)?.push(node as t.Identifier)) nodes.set(variable, [node as t.Identifier]);
    if (!('label' in node) || !node.label) return;
    const { name } = node.label;
    if (!labels.has(name)) labels.set(name, labelNames.fresh(name.replace(/%\d+$/, '')));
    node.label = t.identifier(labels.get(name) ?? '');
  });
  const fixedName = (variable: Variable): string | undefined =>
    given.get(variable) ?? (isLocal(variable) ? undefined : variable.hint);
  for (const variable of nodes.keys()) names.reserve(fixedName(variable) ?? '');
  for (const [variable, uses] of nodes) {
    const name = fixedName(variable) ?? names.fresh(/^\d/.test(variable.hint) ? 'item' : variable.hint);
    for (const node of uses) node.name = name;
  }
}

/** The name that an anonymous function gets from its position. */
function nameGivenBy(parent: t.Node): string | undefined {
  if (parent.type === 'ObjectProperty') return parent.computed ? undefined : literalKey(parent.key, false);
  const target =
    parent.type === 'VariableDeclarator' ? parent.id : parent.type === 'AssignmentExpression' ? parent.left : undefined;
  return target?.type === 'Identifier' ? target.name : '';
}

function asMember(name: string, fn: t.Expression, isMethod: boolean): t.ObjectMember {
  const entry = property(name, fn);
  return isMethod && fn.type === 'FunctionExpression'
    ? t.objectMethod('method', entry.key as t.Expression, fn.params, fn.body, entry.computed, fn.generator, fn.async)
    : entry;
}

function restoreFunctionNames(draft: Draft, parent: t.Node): void {
  forEachChild(parent, (node) => {
    restoreFunctionNames(draft, node);
    if (
      node.type === 'ObjectProperty' &&
      !node.computed &&
      t.isIdentifier(node.value) &&
      t.isIdentifier(node.key, { name: node.value.name })
    )
      node.shorthand = node.value.name !== '__proto__';
    const held = node.type === 'ObjectProperty' ? draft.residual.closures.get(node.value) : undefined;
    if (held?.isMethod && node.type === 'ObjectProperty')
      replaceChild(parent, node, asMember(held.name, node.value as t.Expression, true));
    const { name, isMethod } = draft.residual.closures.get(node) ?? {};
    if (
      name === undefined ||
      !t.isExpression(node) ||
      (nameGivenBy(parent) === name && (!isMethod || parent.type === 'ObjectProperty'))
    )
      return;
    const isAnonymous = name === '' && !isMethod;
    const named = isAnonymous ? node : member(t.objectExpression([asMember(name, node, !!isMethod)]), name);
    // As a callee, the member would get the object as its `this`.
    const isCallee = parent.type === 'CallExpression' && parent.callee === node;
    replaceChild(parent, node, isAnonymous || isCallee ? t.sequenceExpression([literal(0), named]) : named);
  });
}
