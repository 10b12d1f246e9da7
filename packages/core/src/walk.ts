import { t } from './babel';

export type Slots = Record<string, t.Node | (t.Node | null)[] | null | undefined>;

/** A node seen as a record of its children, for code that handles every kind alike. */
export const slotsOf = (node: t.Node): Slots => node as unknown as Slots;

const CHILD_KEYS = new Map(Object.entries(t.VISITOR_KEYS));

export const childKeys = (node: t.Node): readonly string[] => CHILD_KEYS.get(node.type) ?? [];

export function forEachChild(node: t.Node, visit: (child: t.Node, parent: t.Node) => void): void {
  const slots = slotsOf(node);
  for (const key of childKeys(node)) {
    const slot = slots[key];
    if (!slot) continue;
    if (!Array.isArray(slot)) visit(slot, node);
    else for (const child of slot) if (child) visit(child, node);
  }
}

/** Visits parents before children. Returning `false` skips a node's children. */
export function walk(root: t.Node, enter: (node: t.Node) => boolean | void): void {
  const visit = (node: t.Node): void => {
    if (enter(node) !== false) forEachChild(node, visit);
  };
  visit(root);
}

/** Whether `test` holds for some node, looking inside only those that `descend` accepts. */
export function contains(
  root: t.Node,
  test: (node: t.Node) => boolean,
  descend: (node: t.Node) => boolean = () => true,
): boolean {
  let found = false;
  walk(root, (node) => {
    found ||= test(node);
    return !found && descend(node);
  });
  return found;
}

export function countNodes(root: t.Node): number {
  let count = 0;
  walk(root, () => void count++);
  return count;
}

export type Wrapper =
  | t.TSAsExpression
  | t.TSSatisfiesExpression
  | t.TSNonNullExpression
  | t.TSTypeAssertion
  | t.TSInstantiationExpression
  | t.TypeCastExpression
  | t.ParenthesizedExpression;

/** Casts and parentheses, which mean nothing at run time. */
export function isWrapper(node: t.Node): node is Wrapper {
  switch (node.type) {
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
    case 'TypeCastExpression':
    case 'ParenthesizedExpression':
      return true;
    default:
      return false;
  }
}

export function unwrap<N extends t.Node>(node: N): N | t.Expression {
  let inner: N | t.Expression = node;
  while (isWrapper(inner)) inner = inner.expression;
  return inner;
}

export type Member = t.MemberExpression | t.OptionalMemberExpression;
export type Call = t.CallExpression | t.OptionalCallExpression;

export const isMember = (node: t.Node): node is Member =>
  node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression';

export const isCall = (node: t.Node): node is Call =>
  node.type === 'CallExpression' || node.type === 'OptionalCallExpression';

/** The name of a key that is written out: `a.b`, `a['b']`, `a[0]`, `{ b: … }`. */
export function literalKey(key: t.Node, computed: boolean | undefined): string | undefined {
  if (key.type === 'StringLiteral' || key.type === 'NumericLiteral') return String(key.value);
  return !computed && key.type === 'Identifier' ? key.name : undefined;
}

export const memberName = (member: Member): string | undefined => literalKey(member.property, member.computed);
