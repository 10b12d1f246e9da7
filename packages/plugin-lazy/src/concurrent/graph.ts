import { bindingOfFunction, bindingsDeclaredBy, callMadeWith, footprintOf, t, walk } from '@residuum/core';
import type { Binding, Reference, Unit } from '@residuum/core';

/** One `const … = await …` of a run. */
export interface Step {
  readonly declarator: t.VariableDeclarator;
  readonly bindings: readonly Binding[];
  /** The earlier steps that must finish before this one starts, in source order. */
  readonly needs: Step[];
}

/** For each variable, the steps so far that have some relation to it. */
class StepsByVariable extends Map<Binding, number[]> {
  add(variables: Iterable<Binding>, step: number): void {
    for (const variable of variables) if (!this.get(variable)?.push(step)) this.set(variable, [step]);
  }

  touching(variables: Iterable<Binding>): number[] {
    return [...variables].flatMap((variable) => this.get(variable) ?? []);
  }
}

/**
 * A step needs those whose results it reads, also through the file's functions, and those with which it
 * shares a variable that one of them assigns. What two called functions share, such as a counter, orders nothing.
 */
export function buildGraph(declarators: readonly t.VariableDeclarator[], unit: Unit): Step[] {
  const steps = declarators.map((declarator): Step => ({
    declarator,
    bindings: bindingsDeclaredBy(declarator, unit),
    needs: [],
  }));
  const [declarers, assigners, namers] = [new StepsByVariable(), new StepsByVariable(), new StepsByVariable()];
  const [directAssigners, users] = [new StepsByVariable(), new StepsByVariable()];
  const inRun = new Set<t.Node>(declarators);
  const last = steps.findLast(({ bindings }) => bindings.length > 0)?.bindings.at(-1);
  const awaitedByAll: number[] = [];
  for (const [index, step] of steps.entries()) {
    const { reads, assigns } = footprintOf([step.declarator], unit);
    const references: Reference[] = [];
    walk(step.declarator, (node) => void references.push(...[unit.scopes.referenceOf(node) ?? []].flat()));
    const named = new Set(references.flatMap(({ binding }) => binding ?? []));
    const written = new Set(references.flatMap(({ binding, writes }) => (writes && binding) || []));
    const used = new Set([...reads.keys(), ...assigns.keys()]);
    const needed = new Set([
      ...awaitedByAll,
      ...declarers.touching(used),
      ...assigners.touching(named),
      ...namers.touching(assigns.keys()),
      ...directAssigners.touching(used),
      ...users.touching(written),
    ]);
    step.needs.push(...[...needed].sort((a, b) => a - b).map((earlier) => steps[earlier] as Step));
    declarers.add(step.bindings, index);
    assigners.add(assigns.keys(), index);
    namers.add(named, index);
    directAssigners.add(written, index);
    users.add(used, index);
    if (last && step.bindings.some((binding) => isReadUnseen(binding, last, inRun, unit))) awaitedByAll.push(index);
  }
  return steps;
}

/** Whether a closure reads the variable that exists during the run and may have been handed to anyone. */
function isReadUnseen(binding: Binding, last: Binding, inRun: ReadonlySet<t.Node>, unit: Unit): boolean {
  const { scopes } = unit;
  const seen = new Set([binding]);
  for (const variable of seen) {
    for (const reference of variable.references) {
      if (scopes.hasRun(last, reference)) continue;
      let outermost: t.Node | undefined;
      let node: t.Node | undefined = reference.node;
      for (; node && node !== binding.scope.fn.node && !inRun.has(node); node = scopes.parentOf(node))
        if (t.isFunction(node) || t.isClass(node)) outermost = node;
      if (node && inRun.has(node)) continue;
      const holder = outermost && bindingOfFunction(outermost, unit);
      if (holder && !holder.reassigned) seen.add(holder);
      else if (outermost || !callMadeWith(reference.node, unit)) return true;
    }
  }
  return false;
}

const nameOf = ({ bindings }: Step): string =>
  bindings.length === 1 ? `${bindings[0]?.name}` : `{${bindings.map(({ name }) => name).join(', ')}}`;

/** `user; posts ← user; settings` */
export const showGraph = (steps: readonly Step[]): string =>
  steps.map((step) => nameOf(step) + (step.needs.length ? ` ← ${step.needs.map(nameOf).join(', ')}` : '')).join('; ');

export const isChain = (steps: readonly Step[]): boolean =>
  steps.every((step, index) => index === 0 || step.needs.at(-1) === steps[index - 1]);
