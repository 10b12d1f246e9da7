import { t, unwrap, type Binding, type Unit } from '@residuum/core';

const isSmall = (node: t.Node): boolean => t.isLiteral(node) && node.type !== 'TemplateLiteral';

/** Written to stand for nothing: a falsy literal, `undefined`, or an empty array, object or collection. */
function isPlaceholder(value: t.Node): boolean {
  const node = unwrap(value);
  switch (node.type) {
    case 'Identifier':
      return node.name === 'undefined';
    case 'UnaryExpression':
      return node.operator === 'void';
    case 'AssignmentExpression':
      return isPlaceholder(node.right);
    case 'ArrayExpression':
      return node.elements.length === 0;
    case 'ObjectExpression':
      return node.properties.length === 0;
    case 'NewExpression':
      return node.arguments.length === 0;
    default:
      return node.type === 'NullLiteral' || (isSmall(node) && 'value' in node && !node.value);
  }
}

/**
 * Whether a store lets go of what the variable held, as `rows = null` does before a long wait.
 * Nothing reads it, but without it the old value stays in memory, and a `WeakRef` can tell.
 */
export function releasesMemory(value: t.Node, { declaration, identifier, references }: Binding, unit: Unit): boolean {
  if (!isPlaceholder(value)) return false;
  const storesLiteral = (target: t.Node): boolean => {
    const store = unit.scopes.parentOf(target);
    if (store?.type === 'AssignmentExpression') return isSmall(store.right);
    return store?.type === 'VariableDeclarator' && (store.init ? isSmall(store.init) : !isLoopVariable(store, unit));
  };
  const writes = references.filter(({ writes }) => writes).map(({ node }) => node);
  return declaration.type !== 'VariableDeclarator' || ![identifier, ...writes].every(storesLiteral);
}

const isLoopVariable = (declarator: t.Node, { scopes }: Unit): boolean =>
  t.isForXStatement(scopes.parentOf(scopes.parentOf(declarator) ?? declarator));
