import { t } from '../babel';
import { SourceError } from '../errors';
import { didYouMean } from '../suggest';
import { isCall, isMember, unwrap } from '../walk';
import type { Tag } from './parse';

const PLACES = {
  specialize: 'before a function, an arrow, a method or a call',
  static: 'before a variable declaration, an import or an argument',
  lazy: 'before a `const` declaration or a function',
  concurrent: 'before an async function',
  fuse: 'before a chain, a statement or a function, or at the top of the file',
  nofuse: 'before a chain, a statement or a function, or at the top of the file',
};

export const misplaced = ({ kind }: Tag, comment: t.Comment): SourceError =>
  new SourceError(`@${kind} is misplaced. Put it directly ${PLACES[kind]}.`, comment);

/** The next node inwards on the way from a statement or a member to the value it holds. */
function valueIn(node: t.Node): t.Node | null | undefined {
  switch (node.type) {
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return node.declaration;
    case 'VariableDeclaration':
      return node.declarations.length === 1 ? node.declarations[0] : undefined;
    case 'VariableDeclarator':
      return node.init;
    case 'ExpressionStatement':
      return node.expression;
    case 'AssignmentExpression':
      return node.right;
    case 'ReturnStatement':
    case 'AwaitExpression':
      return node.argument;
    case 'ObjectProperty':
    case 'ClassProperty':
    case 'ClassPrivateProperty':
      return node.value;
    default:
      return unwrap(node) === node ? undefined : unwrap(node);
  }
}

function inwards(node: t.Node): t.Node[] {
  const inner = valueIn(node);
  return inner ? [node, ...inwards(inner)] : [node];
}

/** `f(a).g(b) + 1` gives `f(a)`: the call that the comment touches. */
function firstCall(node: t.Node): t.Node | undefined {
  const inner = unwrap(node);
  if (isCall(inner)) return firstCall(inner.callee) ?? inner;
  if (isMember(inner)) return firstCall(inner.object);
  if (inner.type === 'BinaryExpression' || inner.type === 'LogicalExpression') return firstCall(inner.left);
  return inner.type === 'ConditionalExpression' ? firstCall(inner.test) : undefined;
}

/** A comment on an overload belongs to the implementation that follows. */
function pastOverloads(node: t.Node, parent: t.Node): t.Node {
  const isOverload = (member: t.Node): boolean =>
    /^TSDeclare(Function|Method)$/.test(inwards(member).at(-1)?.type ?? '');
  if (!isOverload(node) || !('body' in parent) || !Array.isArray(parent.body)) return node;
  const siblings: t.Node[] = parent.body;
  return siblings.slice(siblings.indexOf(node)).find((sibling) => !isOverload(sibling)) ?? node;
}

function checkParameters({ kind, names }: Tag, fn: t.Function, comment: t.Comment): void {
  const valid = fn.params.flatMap((param) => Object.keys(t.getBindingIdentifiers(param)));
  const unknown = names.find((name) => !valid.includes(name));
  if (unknown !== undefined) {
    throw new SourceError(
      `@${kind} names \`${unknown}\`, which is not a parameter.${didYouMean(unknown, valid)}`,
      comment,
    );
  }
  if (kind === 'specialize' && names.length === 0) {
    throw new SourceError(
      `@specialize on a function names its static parameters, as in \`@specialize ${valid[0] ?? 'x'}\`.`,
      comment,
    );
  }
}

/** The node that a tag before `next` is about. Nothing, if the tag is JSDoc's. */
export function targetOf(tag: Tag, comment: t.Comment, next: t.Node, parent: t.Node): t.Node | undefined {
  const path = inwards(pastOverloads(next, parent));
  const last = path.at(-1) ?? next;
  const declaration = path.find((node) => node.type === 'VariableDeclaration' || node.type === 'VariableDeclarator');
  if (tag.kind === 'fuse' || tag.kind === 'nofuse') return path[0];
  if (tag.kind === 'static') {
    const isOperand = (isCall(parent) || parent.type === 'NewExpression') && parent.callee !== next;
    if (isOperand || next.type === 'ImportDeclaration') return next;
    const target = declaration ?? (parent.type === 'VariableDeclarator' && parent.init === next ? parent : undefined);
    if (target || tag.mayBeJsDoc) return target;
  } else if (t.isFunction(last)) {
    if (tag.kind === 'concurrent' || tag.kind === 'lazy' || tag.kind === 'specialize')
      checkParameters(tag, last, comment);
    return last;
  } else if (tag.names.length === 0) {
    const target = tag.kind === 'specialize' ? firstCall(last) : tag.kind === 'lazy' ? declaration : undefined;
    if (target) return target;
  } else if (tag.kind === 'specialize' && firstCall(last)) {
    throw new SourceError('@specialize on a call takes no names: it applies to every static argument.', comment);
  }
  throw misplaced(tag, comment);
}
