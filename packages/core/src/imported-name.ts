import type { t } from './babel';
import { isConstant } from './scopes/model';
import type { Scopes } from './scopes/scopes';
import { literalKey, memberName, unwrap } from './walk';

/** An export of another module, by the specifier as this file writes it. */
export interface ImportedName {
  readonly source: string;
  /** `default` also stands for a whole CommonJS module or a namespace. */
  readonly name: string;
}

const WHOLE = 'default';
/** How many `const` aliases and members are followed. */
const MAX_STEPS = 4;

/** What an expression such as `isText`, `guards.isText` or `require('./guards').isText` names. */
export function importedName(expression: t.Node, scopes: Scopes, steps = MAX_STEPS): ImportedName | undefined {
  if (steps === 0) return undefined;
  const node = unwrap(expression);
  const memberOf = (object: t.Node, name: string | undefined): ImportedName | undefined => {
    const whole = importedName(object, scopes, steps - 1);
    return whole?.name === WHOLE && name !== undefined ? { source: whole.source, name } : undefined;
  };
  if (node.type === 'MemberExpression') return memberOf(node.object, memberName(node));
  if (node.type === 'CallExpression') {
    const [source] = node.arguments;
    const required = source?.type === 'StringLiteral' && scopes.globalName(node.callee) === 'require';
    return required ? { source: source.value, name: WHOLE } : undefined;
  }
  const reference = scopes.referenceOf(node);
  if (!reference?.binding || reference.dynamic) return undefined;
  const { binding } = reference;
  const { declaration } = binding;
  const statement = scopes.parentOf(declaration);
  if (statement?.type === 'ImportDeclaration') {
    const name = declaration.type === 'ImportSpecifier' ? literalKey(declaration.imported, false) : WHOLE;
    return name === undefined ? undefined : { source: statement.source.value, name };
  }
  if (declaration.type !== 'VariableDeclarator' || !declaration.init || !isConstant(binding)) return undefined;
  if (declaration.id === binding.identifier) return importedName(declaration.init, scopes, steps - 1);
  const property = scopes.parentOf(binding.identifier);
  if (property?.type !== 'ObjectProperty' || scopes.parentOf(property) !== declaration.id) return undefined;
  return memberOf(declaration.init, literalKey(property.key, property.computed));
}
