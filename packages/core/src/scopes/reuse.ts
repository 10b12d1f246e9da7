import type { t } from '../babel';
import { firstAtLeast } from '../sorted';
import { LAST_ORDER, type Binding, type Scope } from './model';
import type { Records } from './records';

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** Gives the entries of a sorted list whose orders lie in a range, by the orders that they have now. */
function rangesOf<Entry>(list: readonly Entry[], orderOf: (entry: Entry) => number) {
  const orders = list.map(orderOf);
  return (start: number, end: number): Entry[] => list.slice(firstAtLeast(orders, start), firstAtLeast(orders, end));
}

/** An arrow marks the function around it when it uses `this` or `arguments`, and only a walk would do so again. */
function mayMarkOuter(arrow: Scope): boolean {
  let fn = arrow;
  while (fn.parent && fn.node.type === 'ArrowFunctionExpression') fn = fn.parent.fn;
  return fn !== arrow && (fn.usesThis || fn.usesArguments);
}

/**
 * A pass edits few functions, so the next walk takes over the records of the others. Their orders shift, and
 * their uses of outer names are resolved again. The records change in place, which spends the earlier analysis.
 */
export class Reuse {
  private readonly scopesIn;
  private readonly referencesIn;
  private readonly callsIn;
  private readonly typeNamesIn;

  constructor(
    readonly earlier: Records,
    /** Every node that has an edit somewhere inside it. */
    private readonly edited: ReadonlySet<t.Node>,
  ) {
    this.scopesIn = rangesOf(earlier.scopeList, ({ start }) => start);
    this.referencesIn = rangesOf(earlier.references, ({ order }) => order);
    this.callsIn = rangesOf(earlier.calls, ({ order }) => order);
    this.typeNamesIn = rangesOf(earlier.typeNames, ({ order }) => order);
  }

  /** Gives the function's scope, which now starts at `order` inside `parent`, or nothing if it needs a walk. */
  adopt(node: t.Function, parent: Scope, order: number, records: Records): Scope | undefined {
    const fn: Writable<Scope> | undefined = this.earlier.scopes.get(node);
    if (!fn || this.edited.has(node) || fn.seenByEval || fn.parent?.strict !== parent.strict) return undefined;
    const { start, end } = fn;
    const scopes: Writable<Scope>[] = this.scopesIn(start, end);
    // The table of scopes may still hold one from an even earlier walk.
    if (scopes[0] !== fn || mayMarkOuter(fn)) return undefined;
    const shift = order - start;
    let [first, count] = [LAST_ORDER, 0];
    for (const scope of scopes) {
      scope.start += shift;
      scope.end += shift;
      records.scopeList.push(scope);
      count += scope.bindings?.size ?? 0;
      first = Math.min(first, scope.bindings?.values().next().value?.index ?? first);
    }
    for (const reference of this.referencesIn(start, end)) {
      const moved: Writable<typeof reference> = reference;
      const index = reference.binding?.index ?? -1;
      if (index < first || index >= first + count) {
        moved.binding = undefined;
        moved.dynamic = false;
      }
      moved.order += shift;
      moved.index = records.references.push(reference) - 1;
    }
    const bindings: Writable<Binding>[] = this.earlier.bindings.slice(first, first + count);
    for (const binding of bindings) {
      binding.initializedFrom += shift;
      if (binding.initializedUntil !== LAST_ORDER) binding.initializedUntil += shift;
      binding.index = records.bindings.push(binding) - 1;
    }
    shiftInto(records.calls, this.callsIn(start, end), shift);
    shiftInto(records.typeNames, this.typeNamesIn(start, end), shift);
    fn.parent = parent;
    return fn;
  }

  /** The tables by node are shared, so they still hold the declarations and uses that were not taken over. */
  dropLeftovers({ references, uses, bindings, declared }: Records): void {
    for (const reference of this.earlier.references) {
      const { index, node } = reference;
      if (references[index] !== reference && uses.get(node) === reference) uses.set(node, undefined);
    }
    for (const binding of this.earlier.bindings) {
      const { index, identifier } = binding;
      if (bindings[index] !== binding && declared.get(identifier) === binding) declared.set(identifier, undefined);
    }
  }
}

function shiftInto<Entry extends { order: number }>(list: Entry[], entries: readonly Entry[], shift: number): void {
  for (const entry of entries) {
    entry.order += shift;
    list.push(entry);
  }
}
