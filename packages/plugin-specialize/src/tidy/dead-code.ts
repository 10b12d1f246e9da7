import { canDrop, forEachChild, t } from '@residuum/core';
import { forEachList, listIn, refill, statementsOf, type Draft } from './draft';

/** Joins nested blocks, and cuts what follows a jump. */
export function flatten(draft: Draft): void {
  forEachList(draft.root, (list) => {
    const flat = list.flatMap((statement) => (statement.type === 'BlockStatement' ? statement.body : statement));
    const end = flat.findIndex((statement) => draft.terminates(statement));
    if (end >= 0) for (const statement of flat.splice(end + 1)) draft.count(statement, -1);
    refill(list, flat);
  });
}

/** What is left of a statement once its unused value is dropped. */
function withoutDeadValue(draft: Draft, statement: t.Statement): t.Statement | undefined {
  const definition = draft.definition(statement);
  const isEmptyTest =
    statement.type === 'IfStatement' &&
    statementsOf(statement.consequent).length + statementsOf(statement.alternate).length === 0;
  if (statement.type === 'FunctionDeclaration') {
    const variable = draft.residual.variableOf(statement.id);
    return variable?.kind === 'function' && draft.of(variable).uses === 1 && statement !== draft.root.body.at(-1)
      ? undefined
      : statement;
  }
  if (definition ? draft.of(definition.variable).uses > 0 : !isEmptyTest && statement.type !== 'ExpressionStatement')
    return statement;
  const value =
    definition?.node.right ??
    (statement.type === 'IfStatement' ? statement.test : (statement as t.ExpressionStatement).expression);
  if (canDrop(draft.effectsOf(value))) return undefined;
  return definition || isEmptyTest ? Object.assign(t.expressionStatement(value), { loc: statement.loc }) : statement;
}

/** Goes backwards, so that a chain of unused values dies in one pass. */
export function removeDeadValues(draft: Draft, node: t.Node = draft.root): void {
  const list = listIn(node);
  if (!list) {
    const children: t.Node[] = [];
    forEachChild(node, (child) => children.push(child));
    return children.reverse().forEach((child) => removeDeadValues(draft, child));
  }
  const kept = list.toReversed().flatMap((statement) => {
    removeDeadValues(draft, statement);
    const rest = withoutDeadValue(draft, statement);
    if (rest === statement) return rest;
    draft.changed = true;
    draft.count(statement, -1);
    if (rest) draft.count(rest, 1);
    return rest ?? [];
  });
  refill(list, kept.reverse());
}
