import type { t } from '../babel';
import type { Binding, Reference, Scope } from '../scopes/model';
import { NEVER } from '../types';
import type { Unit } from '../unit';
import { ANYTHING, meet, PLAIN_FUNCTION, withOrigin, type Fact, type Implied } from './facts';
import { isFixedFunction, isTracked, widen, type Lifetimes } from './lifetimes';
import { factIn, forEachDifference, NO_FACTS, withFact, withoutOddSlots, type State } from './state';
import type { Writes } from './writes';

/** What the analyses of all the functions of a file share. */
export interface FileFacts {
  readonly unit: Unit;
  readonly writes: Writes;
  readonly lifetimes: Lifetimes;
  /** What held for an outer variable when a function was created. */
  inherited(fn: Scope, binding: Binding): Fact | undefined;
}

interface Variable {
  readonly binding: Binding;
  /** Odd if other code can assign the variable while this function runs. */
  readonly slot: number;
  /** The order of the latest write that the walk has passed. */
  writtenAt: number;
  inherited: Fact | undefined;
}

/** The variables of one function, and what is known about them at the point that the walk has reached. */
export class Variables {
  state: State = NO_FACTS;
  writeCount = 0;
  /** So far the function can do nothing but return. */
  quiet = true;
  /** Leaving a block with a `using` in it runs code at places that the walk does not see. */
  disposes = false;
  /** The highest order that the walk has passed. */
  private now = 0;
  private disturbedAt = 0;
  private readonly byBinding = new Map<Binding, Variable>();
  private readonly byIndex: (Variable | undefined)[] = [];
  /** Questions about one variable come in runs. */
  private latest: Variable | undefined = undefined;
  private relations: Map<string, number> | undefined = undefined;

  constructor(
    private readonly fn: Scope,
    private readonly file: FileFacts,
  ) {}

  read(reference: Reference): Fact {
    this.now = Math.max(this.now, reference.order);
    if (!reference.binding || reference.dynamic) return ANYTHING;
    if (isFixedFunction(reference.binding)) return PLAIN_FUNCTION;
    const fact = this.current(reference.binding, reference);
    return fact.origin?.kind === 'copy' ? meet(fact, this.current(fact.origin.binding)) : fact;
  }

  current(binding: Binding, reference?: Reference): Fact {
    const variable = this.variable(binding, reference);
    if (!variable) return ANYTHING;
    return factIn(this.state, variable.slot) ?? variable.inherited ?? this.file.lifetimes.factOf(binding, reference);
  }

  /** What a state of this function says about a variable that it cannot lose track of. */
  factIn(state: State, binding: Binding): Fact | undefined {
    const variable = this.byBinding.get(binding);
    return variable && !(variable.slot & 1) ? factIn(state, variable.slot) : undefined;
  }

  write(binding: Binding, fact: Fact, order: number): void {
    this.now = Math.max(this.now, order);
    this.writeCount++;
    const variable = this.variable(binding);
    if (!variable) return;
    variable.writtenAt = Math.max(variable.writtenAt, order);
    this.replace(variable, fact);
  }

  /** Adds to what is known about the value. A contradiction makes this point unreachable. */
  learn(binding: Binding, fact: Fact): void {
    const variable = this.variable(binding);
    if (!variable) return;
    const before = this.current(binding);
    const after = meet(before, fact);
    if (after.type === NEVER) this.state = undefined;
    else if (after !== before) this.store(variable.slot, after);
  }

  /** Whether a variable still holds what it held at some order. */
  isUnchangedSince(binding: Binding, order: number): boolean {
    const variable = this.variable(binding);
    return !!variable && variable.writtenAt <= order && (!(variable.slot & 1) || this.disturbedAt < order);
  }

  /** Whether a variable keeps, for ever, the value that it has at some order. */
  isSettledAt(binding: Binding, order: number): boolean {
    const variable = this.variable(binding);
    if (!variable || variable.slot & 1) return false;
    return binding.scope.fn !== this.fn || this.file.writes.lastOrder(binding) <= order;
  }

  /** Code that the walk cannot see may run here. */
  disturb(): void {
    this.disturbedAt = this.now;
    this.quiet = false;
    this.state &&= withoutOddSlots(this.state);
  }

  /** Notes that `Array.isArray` accepted the value, and tells whether it already had, with no code run since. */
  markUnrevoked(binding: Binding): boolean {
    const slot = this.variable(binding)?.slot;
    if (slot === undefined || slot & 1) return false;
    const marked = !!factIn(this.state, slot | 1);
    this.store(slot | 1, ANYTHING);
    return marked;
  }

  /** A name for a variable that keeps its value from some order on. */
  keyOf(binding: Binding, order: number): string | undefined {
    return this.isSettledAt(binding, order) ? `#${this.variable(binding)?.slot}` : undefined;
  }

  /** The slot for the outcome of a comparison between values that never change. */
  relationSlot(key: string): number {
    this.relations ??= new Map();
    const slot = this.relations.get(key) ?? this.byIndex.push(undefined) * 2;
    this.relations.set(key, slot);
    return slot;
  }

  /** What `state` knows beyond the current state, about the variables that pass a test. */
  implied(state: State, accepts: (binding: Binding) => boolean): Implied {
    const implied: [Binding, Fact][] = [];
    if (!state || !this.state) return implied;
    forEachDifference(state, this.state, (slot, fact) => {
      const binding = this.byIndex[(slot >> 1) - 1]?.binding;
      if (binding && accepts(binding)) implied.push([binding, fact]);
    });
    return implied;
  }

  /** Weakens the state until it holds anywhere in a region, however much of it has run. */
  widenOver(region: t.Node): void {
    this.disturb();
    const written = this.file.writes.within(region, this.fn);
    const factAt = (reference: Reference): Fact => {
      const { binding, scope, dynamic } = reference;
      const steady = binding && !dynamic && scope.fn === this.fn && !written.has(binding);
      return (steady && this.factIn(this.state, binding)) || this.file.lifetimes.factAt(reference);
    };
    for (const [binding, targets] of written) {
      const start = this.factIn(this.state, binding);
      const variable = start && this.variable(binding);
      if (variable) this.replace(variable, widen(this.file.unit, binding, start, targets, factAt));
    }
  }

  /** Gives the variables that a region assigns the facts that they have in another state. */
  adoptWrites(region: t.Node, from: State): void {
    this.disturb();
    for (const binding of this.file.writes.within(region, this.fn).keys()) {
      const variable = this.variable(binding);
      const fact = this.factIn(from, binding);
      if (variable) this.replace(variable, fact && withOrigin(fact, undefined));
    }
  }

  private replace({ slot }: Variable, fact: Fact | undefined): void {
    this.store(slot | 1, undefined);
    this.store(slot, fact);
  }

  private store(slot: number, fact: Fact | undefined): void {
    if (!this.state || (slot & 1 && this.disposes)) return;
    if (factIn(this.state, slot) !== fact) this.state = withFact(this.state, slot, fact);
  }

  private variable(binding: Binding, reference?: Reference): Variable | undefined {
    if (this.latest?.binding !== binding) this.latest = this.byBinding.get(binding) ?? this.track(binding, reference);
    return this.latest;
  }

  private track(binding: Binding, reference: Reference | undefined): Variable | undefined {
    if (!isTracked(binding)) return undefined;
    const outer = binding.scope.fn !== this.fn;
    const stable = outer
      ? this.isFixedOnEntry(binding, reference)
      : binding.kind !== 'import' && !binding.reassignedInClosure;
    const variable: Variable = {
      binding,
      slot: (this.byIndex.length + 1) * 2 + (stable ? 0 : 1),
      writtenAt: 0,
      inherited: undefined,
    };
    this.byIndex.push(variable);
    this.byBinding.set(binding, variable);
    if (outer && stable) variable.inherited = this.file.inherited(this.fn, binding);
    return variable;
  }

  /** Whether an outer variable has had its last write before this function can run. */
  private isFixedOnEntry(binding: Binding, reference: Reference | undefined): boolean {
    if (binding.kind === 'import') return binding.declaration.type === 'ImportNamespaceSpecifier';
    const last = this.file.writes.lastOrder(binding);
    if (last === 0 || last === Infinity) return last === 0;
    let { fn } = this;
    while (fn.parent && fn.parent.fn !== binding.scope.fn) fn = fn.parent.fn;
    if (fn.node.type !== 'FunctionDeclaration') return last < fn.start;
    return !binding.reassigned && !!reference && this.file.unit.scopes.hasRun(binding, reference);
  }
}
