import { unwrap, walk, type Binding, type t, type Unit } from '@residuum/core';
import { isPinned } from './liveness';
import { declaredPurity, type PureFunctions } from './pure-calls';
import { REASONS } from './reasons';
import { Residue } from './residue';

/** What is counted together. */
interface Group {
  readonly kind: string;
  /** `direct` is ignored by a statement, a comma or `void`; `nested`, only because what holds it is. */
  readonly position: 'direct' | 'nested';
  /** Whether all of it can go. */
  readonly removable: boolean;
  /** Why it stays. */
  readonly reason?: string;
}

/** One expression whose value is ignored. */
export interface CensusEntry extends Group {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface CensusRow extends Group {
  readonly count: number;
}

const KINDS: readonly (readonly [RegExp, string])[] = [
  [/^(Optional)?Call|^Tagged|^Import/, 'call'],
  [/^New/, 'new'],
  [/^(Assignment|Update)/, 'assignment'],
  [/Member/, 'property read'],
  [/^(Identifier|This)/, 'name'],
  [/^(Logical|Conditional)/, 'branch'],
  [/^(Unary|Binary)/, 'operator'],
  [/^Sequence/, 'sequence'],
  [/^(Await|Yield)/, 'await or yield'],
  [/Function|^Class/, 'function or class'],
  [/Literal$|^(Array|Object)/, 'literal'],
];

const kindOf = ({ type }: t.Node): string => KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? 'other';

/** The children whose value a node ignores. */
function ignoredBy(node: t.Node): readonly (t.Node | null | undefined)[] {
  switch (node.type) {
    case 'ExpressionStatement':
      return [node.expression];
    case 'ForStatement':
      return [node.init?.type === 'VariableDeclaration' ? undefined : node.init, node.update];
    case 'SequenceExpression':
      return node.expressions.slice(0, -1);
    case 'UnaryExpression':
      return node.operator === 'void' && node.argument.type !== 'NumericLiteral' ? [node.argument] : [];
    default:
      return [];
  }
}

/** The children whose value is ignored when that of the node is. */
function ignoredWith(node: t.Node): readonly (t.Node | null)[] {
  switch (node.type) {
    case 'SequenceExpression':
      return node.expressions;
    case 'LogicalExpression':
      return [node.right];
    case 'ConditionalExpression':
      return [node.consequent, node.alternate];
    case 'ArrayExpression':
      return node.elements.filter((element) => element?.type !== 'SpreadElement');
    case 'ObjectExpression':
      return node.properties.map((property) => (property.type === 'ObjectProperty' ? property.value : null));
    case 'UnaryExpression':
      return node.operator === '!' || node.operator === 'void' ? [node.argument] : [];
    case 'BinaryExpression':
      return /^[!=]==$/.test(node.operator) ? [node.left, node.right] : [];
    default:
      return [];
  }
}

/** Every ignored expression of a file, each judged on its own. The tree is not changed. */
export function census(unit: Unit, pure: PureFunctions = {}): CensusEntry[] {
  const isUsed = (binding: Binding): boolean =>
    isPinned(binding, unit) || binding.references.some(({ reads }) => reads);
  const residue = new Residue(unit, isUsed, declaredPurity(unit, pure));
  const entries = new Map<t.Node, CensusEntry>();
  const file = unit.settings.filename ?? 'unknown';
  const count = (wrapped: t.Node | null | undefined, position: Group['position']): void => {
    const node = wrapped && unwrap(wrapped);
    if (!node || entries.has(node)) return;
    const [effect] = residue.of(node);
    const { line, column } = node.loc?.start ?? { line: 1, column: 0 };
    const verdict = effect ? { removable: false, reason: REASONS[effect.obstacle].reason } : { removable: true };
    entries.set(node, { file, line, column: column + 1, kind: kindOf(node), position, ...verdict });
    for (const child of ignoredWith(node)) count(child, 'nested');
  };
  walk(unit.program, (node) => ignoredBy(node).forEach((child) => count(child, 'direct')));
  return [...entries.values()];
}

/** Counts entries that differ only in their place, the most frequent first. */
export function tallyCensus(entries: Iterable<CensusEntry>): CensusRow[] {
  const rows = new Map<string, CensusRow>();
  for (const { kind, position, removable, reason } of entries) {
    const key = [kind, position, reason].join();
    rows.set(key, { kind, position, removable, ...(reason && { reason }), count: (rows.get(key)?.count ?? 0) + 1 });
  }
  return [...rows]
    .sort(([a, first], [b, second]) => second.count - first.count || (a < b ? -1 : 1))
    .map(([, row]) => row);
}
