import { contains, memberName, t, walk } from '@residuum/core';
import type { Binding, Unit } from '@residuum/core';

const ownsItsVars = (node: t.Node): boolean => t.isFunction(node) || t.isClass(node) || node.type === 'TSModuleBlock';

/** In sloppy code, a function declared in a block also declares a `var`, unless that would clash. */
export const hasSloppyFunction = (root: t.Node, { scopes }: Unit): boolean =>
  contains(
    root,
    (node) => node.type === 'FunctionDeclaration' && !scopes.scopeAt(node).strict,
    (node) => !ownsItsVars(node) && !t.isExpression(node),
  );

/** Node finds the exports of a CommonJS file in its text, whether or not that code runs. */
export function namesAnExport(root: t.Node, { scopes }: Unit): boolean {
  const isExports = (node: t.Node): boolean =>
    scopes.globalName(node) === 'exports' ||
    (node.type === 'MemberExpression' && scopes.globalName(node.object) === 'module' && memberName(node) === 'exports');
  return (scopes.globals.has('exports') || scopes.globals.has('module')) && contains(root, isExports);
}

export const isLexical = (node: t.Node): boolean =>
  node.type === 'VariableDeclaration' ? node.kind !== 'var' : t.isDeclaration(node);

/**
 * The declarations that must stay when some statements go, because other code names them.
 * `siblings` says that the statements share their block with such code, where a `let` keeps the dead zone.
 */
export function remnantsOf(removed: readonly t.Node[], { scopes }: Unit, siblings = false): t.Statement[] {
  const declared = { let: [] as Binding[], var: [] as Binding[] };
  const collect = (node: t.Node, kind: 'let' | 'var'): void => {
    for (const id of Object.values(t.getOuterBindingIdentifiers(node, true)).flat()) {
      const binding = scopes.bindingOf(id);
      // A second `var` of a name declares nothing, but the first may be elsewhere in the same dead code.
      if (binding?.identifier === id) declared[kind].push(binding);
    }
  };
  for (const root of removed) {
    if (siblings && isLexical(root)) collect(root, 'let');
    walk(root, (node) => {
      if (node.type === 'VariableDeclaration' && node.kind === 'var') collect(node, 'var');
      return !ownsItsVars(node) && !t.isExpression(node);
    });
  }
  if (declared.let.length + declared.var.length === 0) return [];
  const gone = new Set<t.Node>();
  for (const root of removed) walk(root, (node) => void gone.add(node));
  const isNeeded = ({ exported, opaque, namedInTypes, references }: Binding): boolean =>
    exported || opaque || namedInTypes || references.some(({ node }) => !gone.has(node));
  return (['var', 'let'] as const).flatMap((kind) => {
    const declarators = declared[kind].filter(isNeeded).map(({ name }) => t.variableDeclarator(t.identifier(name)));
    return declarators.length > 0 ? [t.variableDeclaration(kind, declarators)] : [];
  });
}
