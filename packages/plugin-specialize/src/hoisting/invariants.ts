import { bindingsDeclaredBy, contains, describe, footprintOf, freshnessOf, functionBehind } from '@residuum/core';
import { isCall, isConstant, isSubtype, PRIMITIVE, t, valueParameters } from '@residuum/core';
import type { Binding, Deed, Footprint, Freshness, Unit } from '@residuum/core';

const HARMLESS: readonly Deed[] = ['properties', 'iterates', 'computes'];
/** These cost no more than the test that would skip them. */
const CHEAP_BUILTIN = /^(Math\.(abs|ceil|floor|max|min|round|sign|trunc)|Array\.isArray|Number\.is\w+|Boolean)$/;

/** The variables of a function that are the same in every call with the same named arguments. */
export class Invariants {
  /** The outer variables that the hoisted work reads, with a read of each. */
  readonly inputs = new Map<Binding, t.Node>();
  private readonly known = new Map<Binding, { freshness: Freshness; derived: boolean }>();

  constructor(
    private readonly fn: t.Function,
    names: readonly string[],
    private readonly unit: Unit,
  ) {
    const isFixed = (param: t.Node): boolean =>
      !contains(param, (node) => {
        if (node.type === 'AssignmentPattern') return !this.isFixedValue(node.right);
        return node.type === 'RestElement' || (node.type === 'ObjectProperty' && !!node.computed);
      });
    const parameters = valueParameters(fn)
      .filter(isFixed)
      .flatMap((param) => bindingsDeclaredBy(param, unit))
      .filter((binding) => names.includes(binding.name) && isConstant(binding));
    for (const binding of parameters) this.add(binding, 0, true);
  }

  add(binding: Binding, freshness: Freshness, derived: boolean): void {
    this.known.set(binding, { freshness, derived });
  }

  /** The footprint of code that does the same in every call. It may change the variables in `own`. */
  footprintIfFixed(code: readonly t.Node[], own: ReadonlySet<Binding> = new Set()): Footprint | undefined {
    const footprint = footprintOf(code, this.unit);
    const { reads, assigns, changes, deeds } = footprint;
    const isFixed =
      [...deeds.keys()].every((deed) => HARMLESS.includes(deed)) &&
      [...assigns.keys(), ...changes.keys()].every((binding) => own.has(binding)) &&
      [...reads].every(([binding, read]) => own.has(binding) || this.isFixedVariable(binding, read));
    return isFixed ? footprint : undefined;
  }

  /** Only such work is what the annotation speaks of. */
  dependsOnArguments({ reads }: Footprint): boolean {
    return [...reads.keys()].some((binding) => this.known.get(binding)?.derived);
  }

  freshness(value: t.Node | Binding, { reads }: Footprint): Freshness {
    const given = (binding: Binding): Freshness | undefined =>
      this.known.get(binding)?.freshness ?? (reads.has(binding) && this.isOuter(binding) ? 0 : undefined);
    return freshnessOf(value, this.unit, given);
  }

  noteInputs({ reads }: Footprint): void {
    for (const [binding, read] of reads) if (this.isOuter(binding)) this.inputs.set(binding, read);
  }

  private isOuter({ scope }: Binding): boolean {
    return !this.unit.scopes.scopeOf(this.fn).encloses(scope);
  }

  private isFixedVariable(binding: Binding, read: t.Node): boolean {
    const { scopes } = this.unit;
    // What a function reads is in the footprint too.
    if (this.known.has(binding) || functionBehind(read, this.unit) || binding.kind === 'import') return true;
    const reference = scopes.referenceOf(read);
    const isSet = binding.kind !== 'var' || (!!reference && scopes.hasRun(binding, reference));
    return this.isOuter(binding) && isConstant(binding) && isSet;
  }

  private isFixedValue(node: t.Node): boolean {
    const { type, effects } = describe(node, this.unit);
    return effects === 0 && isSubtype(type, PRIMITIVE) && !contains(node, t.isIdentifier);
  }
}

/** Whether the code loops or calls, apart from making an error. */
export function isWorthKeeping(code: t.Node, unit: Unit): boolean {
  const isWork = (node: t.Node): boolean =>
    isCall(node)
      ? !CHEAP_BUILTIN.test(unit.builtins.pathOf(node.callee) ?? '')
      : t.isLoop(node) || node.type === 'NewExpression' || node.type === 'SpreadElement';
  return contains(code, isWork, (node) => node.type !== 'ThrowStatement' && !t.isFunction(node));
}
