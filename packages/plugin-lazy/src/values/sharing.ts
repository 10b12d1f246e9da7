import { alwaysEvaluates, arePrimitives, atFirstUse, canDuplicate, childKeys, contains } from '@residuum/core';
import {
  describe,
  footprintOf,
  freshnessOf,
  functionBehind,
  isCall,
  isConstant,
  isMarkedPure,
  isMember,
} from '@residuum/core';
import { isSubtype, literal, memberName, PRIMITIVE, READS, slotsOf, t, unwrap, walk } from '@residuum/core';
import type { Binding, Footprint, StatementEdits, Unit } from '@residuum/core';
import type { Plan } from './plan';

const id = t.identifier;
const SHAREABLE = /^(Call|Binary|Member|Conditional|Logical)Expression$|^TemplateLiteral$/;

interface Occurrence {
  readonly node: t.Expression;
  readonly plan: Plan;
}

// const a = f(x) + 1, b = f(x) * 2;  →  each f(x) becomes  fxReady ? fx : (fx = f(x), fxReady = true, fx)
// Unless x is known to be a primitive the flag is set to a test of that, because an object may change or
// have a `valueOf`. Gives the number of expressions that are shared.
export function shareEqualParts(plans: readonly Plan[], edits: StatementEdits, unit: Unit): number {
  const shapes = new Shapes(unit);
  const groups = new Map<number, Occurrence[]>();
  for (const plan of plans) {
    walk(plan.declarator.init as t.Node, (node) => {
      if (t.isFunction(node) || t.isClass(node)) return false;
      if (!SHAREABLE.test(node.type) || !isValue(node, unit)) return true;
      const occurrence = { node: node as t.Expression, plan };
      if (!groups.get(shapes.of(node))?.push(occurrence)) groups.set(shapes.of(node), [occurrence]);
    });
  }
  /** For each node inside a shared expression, how often that expression occurs. */
  const covered = new Map<t.Node, number>();
  const chosen = [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first || group.length <= (covered.get(first.node) ?? 1)) return [];
    const unproved = unprovedNames(group, first.node, unit);
    if (!unproved) return [];
    for (const { node } of group) walk(node, (part) => void covered.set(part, group.length));
    return [{ group, unproved, once: unproved.size === 0 && comesFirst(first, group, unit) }];
  });
  for (const { group, unproved, once } of chosen.reverse()) share(group, unproved, once, edits, unit);
  return chosen.length;
}

function share(group: Occurrence[], unproved: Set<Binding>, once: boolean, edits: StatementEdits, unit: Unit): void {
  const [{ node: first, plan }] = group as [Occurrence];
  const callee = isCall(first) ? unwrap(first.callee) : first;
  const hint = isMember(callee) ? memberName(callee) : callee.type === 'Identifier' ? callee.name : undefined;
  const value = unit.names.fresh(`${hint ?? 'shared'}Value`);
  const ready = once ? undefined : unit.names.fresh(`${hint ?? 'shared'}Ready`);
  const flags = ready ? [t.variableDeclarator(id(ready), literal(false))] : [];
  edits.before(plan.statement, t.variableDeclaration('let', [t.variableDeclarator(id(value)), ...flags]));
  for (const { node } of group) {
    const names = new Set<string>();
    walk(
      node,
      (part) => void (unproved.has(unit.scopes.bindingOf(part) as Binding) && names.add((part as t.Identifier).name)),
    );
    const store = t.assignmentExpression('=', id(value), node);
    const keep = arePrimitives([...names].map((name) => () => id(name)));
    if (ready) unit.replace(node, atFirstUse({ value: () => id(value), ready: () => id(ready) }, store, keep));
    else unit.replace(node, node === first ? store : id(value));
  }
}

/** A callee or the target of a write is more than its value. */
function isValue(expression: t.Node, { scopes }: Unit): boolean {
  const node = scopes.wrapped(expression);
  const parent = scopes.parentOf(node);
  if (!parent || expression.type !== 'MemberExpression') return parent?.type !== 'TaggedTemplateExpression';
  return !('callee' in parent && parent.callee === node) && parent.type !== 'TaggedTemplateExpression';
}

/** Whether the others are in the same initialiser as the first, and never run without it. */
function comesFirst(first: Occurrence, group: readonly Occurrence[], { scopes }: Unit): boolean {
  for (let node: t.Node = first.node; node !== first.plan.declarator;) {
    const parent = scopes.parentOf(node) as t.Node;
    if (!alwaysEvaluates(node, parent)) return false;
    node = parent;
  }
  return group.every(({ plan }) => plan === first.plan);
}

/** The variables that must hold primitives for the expression to give one result. Nothing if that is not enough. */
function unprovedNames(group: readonly Occurrence[], node: t.Expression, unit: Unit): Set<Binding> | undefined {
  const { scopes, flow } = unit;
  const calls = contains(node, isCall);
  if (!calls && node.type === 'BinaryExpression' && !t.isBinary(node.left) && !t.isBinary(node.right)) return undefined;
  const footprint = footprintOf([node], unit);
  if (!onlyComputes(footprint, isExcused(node, unit)) || freshnessOf(node, unit, outside(footprint)) > 0)
    return undefined;
  const { effects } = describe(node, unit);
  if (canDuplicate(effects) && !(effects & READS)) return new Set();

  const [{ plan }] = group as [Occurrence];
  const isUndisturbed = (): boolean =>
    group.every((other) => other.plan === plan) && onlyComputes(footprintOf([plan.declarator], unit), false);
  if (unit.pureGetters && isUndisturbed()) return new Set();

  const direct = new Set<Binding | undefined>();
  walk(node, (part) => void direct.add(scopes.bindingOf(part)));
  const unproved = new Set<Binding>();
  for (const [binding, read] of footprint.reads) {
    const reference = scopes.referenceOf(read);
    if (!reference || functionBehind(read, unit) || footprint.changes.has(binding)) continue;
    const type = flow.typeAt(reference);
    // The declaration has copied those of its own variables that change.
    if (direct.has(binding) ? isAssignedIn(group, binding, unit) : !isConstant(binding)) return undefined;
    if (isSubtype(type, PRIMITIVE)) continue;
    if (!direct.has(binding) || !(type & PRIMITIVE) || !scopes.isSafeToRead(reference)) return undefined;
    unproved.add(binding);
  }
  return calls || unproved.size === 0 ? unproved : undefined;
}

const outside = (footprint: Footprint) => (binding: Binding) => (footprint.reads.has(binding) ? 0 : undefined);

const isAssignedIn = (group: readonly Occurrence[], binding: Binding, unit: Unit): boolean =>
  !isConstant(binding) && group.some(({ plan }) => footprintOf([plan.declarator], unit).assigns.has(binding));

/** A pure mark says that writes do not matter. It does not say that the result is always the same. */
function onlyComputes({ assigns, changes, deeds }: Footprint, marked: boolean): boolean {
  const allowed = ['properties', 'iterates', ...(marked ? ['logs', 'writes'] : [])];
  return (marked || assigns.size + changes.size === 0) && [...deeds.keys()].every((deed) => allowed.includes(deed));
}

const isExcused = (node: t.Node, unit: Unit): boolean =>
  isCall(node) && isMarkedPure(node, unit) && onlyComputes(footprintOf(node.arguments, unit), false);

/** Numbers expressions so that equal ones get equal numbers. */
class Shapes {
  private readonly byNode = new Map<t.Node, number>();
  private readonly numbers = new Map<string | Binding, number>();

  constructor(private readonly unit: Unit) {}

  of(node: t.Node): number {
    const known = this.byNode.get(node);
    if (known !== undefined) return known;
    const binding = this.unit.scopes.bindingOf(node);
    // Each declaration has its own copy of a variable that changes, under its own name.
    const key =
      binding?.kind === 'const' || (binding?.kind === 'param' && isConstant(binding)) ? binding : this.spell(node);
    const number = this.numbers.get(key) ?? this.numbers.size;
    this.numbers.set(key, number);
    this.byNode.set(node, number);
    return number;
  }

  private spell(node: t.Node): string {
    const slots = slotsOf(node);
    const children = childKeys(node);
    const fields = Object.keys(t.NODE_FIELDS[node.type] ?? {}).map((key) => {
      const slot = slots[key];
      if (!children.includes(key)) return typeof slot === 'bigint' ? String(slot) : (slot ?? null);
      return [slot].flat().map((child) => child && this.of(child));
    });
    return JSON.stringify([node.type, fields]);
  }
}
