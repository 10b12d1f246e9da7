import { bindingsDeclaredBy, t, walk, type Binding, type Unit } from '@residuum/core';

/** The variables that a statement declares for the code around it. */
export function declaredIn(statement: t.Node, unit: Unit): Binding[] {
  if (t.isDeclaration(statement)) return bindingsDeclaredBy(statement, unit);
  const bindings: Binding[] = [];
  walk(statement, (node) => {
    const isHoisted =
      node.type === 'FunctionDeclaration' || (node.type === 'VariableDeclaration' && node.kind === 'var');
    if (isHoisted) for (const binding of bindingsDeclaredBy(node, unit)) bindings.push(binding);
    return !isHoisted && !t.isExpression(node) && !t.isClass(node);
  });
  return bindings;
}
