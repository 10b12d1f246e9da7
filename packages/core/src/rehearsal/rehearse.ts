import { t } from '../babel';
import { ALLOCATES, NONE, type Description } from '../effects';
import type { Binding } from '../scopes/model';
import { ANY, isSubtype, PRIMITIVE, shared, SYMBOL, type Type } from '../types';
import type { Unit } from '../unit';
import { callValue } from './calls';
import { evaluate } from './expressions';
import { Rehearsal, Stop, type Obstacle, type Terms } from './rehearsal';
import { execute } from './statements';
import { typeOf, unknown, VOID } from './values';

export type { Obstacle, Terms } from './rehearsal';

const MOST_STEPS = 50_000;
/** Each rehearsal adds this to what a file may spend, so the total grows with the size of the file. */
const STEPS_EARNED = 200;

const allowance = (): { steps: number } => ({ steps: 4 * MOST_STEPS });

function attempt<T>(unit: Unit, terms: Terms, work: (run: Rehearsal) => T): T | Stop {
  const file = unit.derived(allowance);
  const steps = Math.min((file.steps += STEPS_EARNED), MOST_STEPS);
  const run = new Rehearsal(unit, terms, steps);
  try {
    return work(run);
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    // Whether an error is caught, and how many steps are left, depend on the caller.
    if (error.obstacle !== 'throws' && error.obstacle !== 'loops')
      for (const key of run.callKeys) terms.stoppedCalls?.set(key, error.obstacle);
    return error;
  } finally {
    file.steps -= steps - Math.max(run.stepsLeft, 0);
  }
}

/**
 * Why running some expressions, statements or declarators may be noticed, or nothing if it cannot be.
 * Other code may run between them, so only the `subjects`, which it does not mention, keep their values.
 */
export function rehearse(
  nodes: readonly t.Node[],
  unit: Unit,
  terms: Terms,
  subjects?: ReadonlySet<Binding>,
): Obstacle | undefined {
  return attempt(unit, terms, (run) => {
    run.isInterrupted ||= nodes.length > 1;
    for (const node of nodes) {
      run.moment = undefined;
      if (t.isExpression(node)) evaluate(run, node, run.root);
      else execute(run, node, run.root);
      run.step(run.outerCells.size >> 3);
      for (const binding of run.outerCells.keys()) if (!subjects?.has(binding)) run.outerCells.delete(binding);
    }
    return undefined;
  })?.obstacle;
}

const ON_ITS_OWN: Terms = {
  mustNotThrow: false,
  typeAt: () => ANY,
  isUnused: () => false,
  isDeclaredPure: () => false,
};

/** Whether nothing uses an expression's value or could notice it run. Strip removes it, unless it is rewritten first. */
export function isIdle(expression: t.Node, unit: Unit): boolean {
  const { scopes } = unit;
  const parent = scopes.parentOf(scopes.wrapped(expression));
  const binding = parent?.type === 'VariableDeclarator' ? scopes.bindingOf(parent.id) : undefined;
  const isUnread = !!binding && binding.references.length === 0 && !binding.exported && !binding.opaque;
  if (!isUnread && parent?.type !== 'ExpressionStatement') return false;
  const typeAt: Terms['typeAt'] = (reference) => unit.flow.typeAt(reference);
  return !rehearse([expression], unit, { ...ON_ITS_OWN, mustNotThrow: true, typeAt });
}

const describedCalls = (): Map<Binding, Map<string, Description | undefined>> => new Map();

/** What calling a function of this file does with arguments of these types, if it changes nothing outside. */
export function describeOwnCall(callee: t.Identifier, types: readonly Type[], unit: Unit): Description | undefined {
  const binding = unit.scopes.bindingOf(callee);
  if (!binding) return undefined;
  const calls = unit.derived(describedCalls);
  const byTypes = calls.get(binding) ?? new Map<string, Description | undefined>();
  calls.set(binding, byTypes);
  const key = types.join();
  if (byTypes.has(key)) return byTypes.get(key);
  const outcome = attempt(unit, ON_ITS_OWN, (run): Description => {
    // Starting inside a call keeps the answer true for every place of call.
    run.depth++;
    const type = shared(typeOf(callValue(run, evaluate(run, callee, run.root), VOID, types.map(unknown))));
    return { type: type || ANY, effects: run.effects | (isSubtype(type, PRIMITIVE & ~SYMBOL) ? NONE : ALLOCATES) };
  });
  byTypes.set(key, outcome instanceof Stop ? undefined : outcome);
  return byTypes.get(key);
}
