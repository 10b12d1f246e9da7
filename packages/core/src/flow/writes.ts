import { t } from '../babel';
import { mayRepeat } from '../evaluation-order';
import type { Binding, Scope } from '../scopes/model';
import type { Scopes } from '../scopes/scopes';

/** For each variable, the identifiers through which it is assigned. */
export type Written = ReadonlyMap<Binding, readonly t.Node[]>;

const NOT_WRITTEN: Written = new Map();

/** `Reference.order` puts the left of `x += f()` and `[x] = f()` first, though it is assigned last. */
const isOutOfOrder = (child: t.Node, parent: t.Node): boolean =>
  parent.type === 'AssignmentExpression' &&
  parent.left === child &&
  (parent.operator !== '=' || child.type !== 'Identifier');

/** By way of a `default`, a clause can run after the tests of the clauses below it. */
const isEarlyClause = (child: t.Node, parent: t.Node): boolean =>
  parent.type === 'SwitchStatement' && child.type === 'SwitchCase' && child !== parent.cases.at(-1);

/** Where the variables of a file are assigned by the functions that own them. */
export class Writes {
  private readonly regions = new Map<t.Node, Map<Binding, t.Node[]>>();
  /** The assigned variables of the functions that no one has asked about yet. */
  private readonly pending = new Map<Scope, Binding[]>();
  private readonly lastOrders: (number | undefined)[];

  constructor(private readonly scopes: Scopes) {
    this.lastOrders = scopes.tableOfBindings();
    for (const binding of scopes.allBindings()) {
      if (binding.kind !== 'var' && !binding.reassigned) continue;
      const { fn } = binding.scope;
      if (!this.pending.get(fn)?.push(binding)) this.pending.set(fn, [binding]);
    }
  }

  /** What the repeated parts of a loop, or one of the three parts of a `try`, assign. */
  within(region: t.Node, fn: Scope): Written {
    this.gather(fn);
    return this.regions.get(region) ?? NOT_WRITTEN;
  }

  /** The order from which the variable keeps its value for ever. */
  lastOrder(binding: Binding): number {
    if (binding.kind === 'var' || binding.reassigned) this.gather(binding.scope.fn);
    return this.lastOrders[binding.index] ?? 0;
  }

  private gather(fn: Scope): void {
    const bindings = this.pending.get(fn);
    if (!bindings) return;
    this.pending.delete(fn);
    for (const binding of bindings) {
      if (binding.kind === 'var') this.add(binding, binding.identifier, binding.initializedFrom);
      if (binding.reassignedInClosure) this.lastOrders[binding.index] = Infinity;
      if (!binding.reassigned) continue;
      for (const { writes, scope, node, order } of binding.references)
        if (writes && scope.fn === fn) this.add(binding, node, order);
    }
  }

  private add(binding: Binding, target: t.Node, order: number): void {
    let last = Math.max(order, this.lastOrders[binding.index] ?? 0);
    for (let child = target; child !== binding.scope.node;) {
      const parent = this.scopes.parentOf(child);
      if (!parent) break;
      const repeats = t.isLoop(parent) && mayRepeat(child, parent);
      if (repeats || parent.type === 'TryStatement') this.file(repeats ? parent : child, binding, target);
      if (repeats || isOutOfOrder(child, parent) || isEarlyClause(child, parent)) last = Infinity;
      child = parent;
    }
    this.lastOrders[binding.index] = last;
  }

  private file(region: t.Node, binding: Binding, target: t.Node): void {
    const written = this.regions.get(region) ?? new Map<Binding, t.Node[]>();
    this.regions.set(region, written);
    if (!written.get(binding)?.push(target)) written.set(binding, [target]);
  }
}
