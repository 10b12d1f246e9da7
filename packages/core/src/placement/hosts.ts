import { t } from '../babel';
import { describe } from '../describe';
import { ALLOCATES, NONE } from '../effects';
import type { Unit } from '../unit';
import { isWrapper } from '../walk';

/** A statement, or an arrow with an expression for its body. */
export type Host = t.Statement | t.ArrowFunctionExpression;

const before = (list: readonly (t.Node | null)[], child: t.Node): t.Node[] =>
  list.slice(0, list.indexOf(child)).filter((node) => node !== null);

/** What `parent` evaluates before `child`. Nothing, unless it evaluates `child` exactly once. */
function evaluatedBefore(child: t.Node, parent: t.Node): t.Node[] | undefined {
  if (isWrapper(parent)) return [];
  switch (parent.type) {
    case 'AwaitExpression':
    case 'YieldExpression':
    case 'SpreadElement':
    case 'UnaryExpression':
      return [];
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return parent.object === child ? [] : undefined;
    case 'CallExpression':
    case 'NewExpression':
      return parent.callee === child ? [] : [parent.callee, ...before(parent.arguments, child)];
    case 'BinaryExpression':
      return parent.left === child ? [] : [parent.left];
    case 'LogicalExpression':
      return parent.left === child ? [] : undefined;
    case 'ConditionalExpression':
      return parent.test === child ? [] : undefined;
    case 'AssignmentExpression':
      return parent.operator === '=' && parent.left.type === 'Identifier' ? [] : undefined;
    case 'ArrayExpression':
      return parent.elements[0] === child ? [] : undefined;
    case 'TemplateLiteral':
    case 'SequenceExpression':
      return parent.expressions[0] === child ? [] : undefined;
    case 'ObjectProperty':
      return parent.computed ? undefined : [];
    case 'ObjectExpression':
      return parent.properties[0] === child ? [] : undefined;
    case 'VariableDeclarator':
      return parent.init === child ? [] : undefined;
    default:
      return undefined;
  }
}

/** In `for (const x of f(x))`, the second `x` is the loop's own, in its dead zone. */
function readsOwnVariable(loop: t.ForOfStatement, { scopes }: Unit): boolean {
  const bindings = [...(scopes.scopeOf(loop).bindings?.values() ?? [])];
  return bindings.some(({ references, initializedFrom }) => (references[0]?.order ?? Infinity) < initializedFrom);
}

function startsWith(statement: t.Node, child: t.Node, unit: Unit): boolean {
  switch (statement.type) {
    case 'ExpressionStatement':
    case 'ReturnStatement':
    case 'ThrowStatement':
    case 'IfStatement':
    case 'ExportDefaultDeclaration':
      return true;
    case 'SwitchStatement':
      return statement.discriminant === child;
    case 'ForOfStatement':
      return statement.right === child && !readsOwnVariable(statement, unit);
    case 'VariableDeclaration':
      return statement.declarations[0] === child;
    default:
      return false;
  }
}

/** The host that evaluates `node` first, once and unconditionally, so that statements put before it can do the work. */
export function hostOf(node: t.Node, unit: Unit): Host | undefined {
  const { scopes } = unit;
  const parent = scopes.parentOf(node);
  if (!parent) return undefined;
  if (parent.type === 'ArrowFunctionExpression') return parent.body === node ? parent : undefined;
  if (!t.isStatement(parent)) {
    const isInert = (earlier: t.Node): boolean => (describe(earlier, unit).effects & ~ALLOCATES) === NONE;
    return evaluatedBefore(node, parent)?.every(isInert) ? hostOf(parent, unit) : undefined;
  }
  if (!startsWith(parent, node, unit)) return undefined;
  const holder = scopes.parentOf(parent);
  if (holder?.type === 'ExportNamedDeclaration') return holder;
  const isHeader = t.isFor(holder) && holder.body !== parent;
  return isHeader || holder?.type === 'LabeledStatement' ? undefined : parent;
}
