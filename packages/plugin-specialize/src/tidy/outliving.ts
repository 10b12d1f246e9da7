import { forEachChild, t } from '@residuum/core';
import { define, use, type Variable } from '../machine/residual';
import { statementsOf, type Draft } from './draft';

function binderOf(node: t.Node): t.Node | null | undefined {
  if (node.type === 'CatchClause') return node.param;
  return t.isForXStatement(node) && node.left.type === 'VariableDeclaration'
    ? node.left.declarations[0]?.id
    : undefined;
}

// found: { for (const x of xs) if (x) break found; throw error; } use(x);
//   →
// found: { for (const x of xs) { x2 = x; if (x) break found; } throw error; } use(x2);
/** Where the only way on leads out of a loop or a `catch`, no join has copied its variable. */
export function copyOutlivingVariables({ residual, root }: Draft): void {
  const left = new Map<Variable, { body: t.Statement[]; copy?: Variable }>();
  const visit = (node: t.Node): void => {
    const variable = residual.variableOf(node);
    const scope = variable && left.get(variable);
    if (scope) {
      const { hint, named, type, loopDepth } = variable;
      if (!scope.copy) {
        scope.copy = residual.variable({ kind: 'joined', hint, named, type, loopDepth, assigned: true, stable: true });
        scope.body.unshift(define(scope.copy, use(variable)));
      }
      Object.assign(node, { name: scope.copy.id });
    }
    forEachChild(node, visit);
    const bound = residual.variableOf(binderOf(node));
    if (bound) left.set(bound, { body: statementsOf((node as t.CatchClause | t.ForXStatement).body) });
  };
  visit(root);
}
