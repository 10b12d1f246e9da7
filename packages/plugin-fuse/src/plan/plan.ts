import { ALLOCATES, contains, isCall, UNKNOWN, VARIES, WRITES, type Unit } from '@residuum/core';
import { seesArray, seesIndex, type Chain } from '../chain/model';
import { Assumptions } from './calls';
import type { Plan } from './model';
import { planSegments, type Role } from './segments';
import { startOf } from './starts';
import { isPair, type Context } from './steps';

function planWith(chain: Chain, role: Role, around: Context): Plan {
  const hasLateOperands = chain.steps.slice(1).some(({ kind }) => kind === 'concat');
  const context = { ...around, hasLateOperands, outer: new Assumptions(around.unit, around.outer) };
  const { feed, effects, hasValidLength = false } = startOf(chain, context);
  const segments = planSegments(chain.steps, feed, role, context);
  const steps = segments.flatMap((segment) => segment.steps);
  const { kind } = chain.source;
  return {
    chain,
    segments,
    isVirtual: !feed.isArray,
    isGuarded: kind === 'unknown' ? chain !== around.guardedAhead : kind === 'collection' && !feed.isArray,
    hasValidLength,
    input: feed.stream,
    output: segments.at(-1)?.output ?? feed.stream,
    effects: steps.reduce(
      (all, one) => all | (seesArray(one.step) ? UNKNOWN : one.effects),
      effects | feed.effects | ALLOCATES,
    ),
  };
}

/** Whether the engine does the last step as well as a loop would, or does what a loop cannot. */
function endStaysNative({ segments }: Plan): boolean {
  const last = segments.at(-1);
  const end = last?.steps.at(-1);
  if (!last || !end) return false;
  const { kind } = end.step;
  if (kind === 'Map' || kind === 'fromEntries') return !isPair(end.input.shape);
  if (kind === 'spread') return last.steps.slice(0, -1).every(({ step }) => step.kind === 'map');
  return kind === 'forOf' && last.steps.length === 1;
}

function planWhole(chain: Chain, unit: Unit, interleaves: boolean, guardedAhead?: Chain): Plan {
  const context: Context = {
    unit,
    interleaves,
    guardedAhead,
    outer: new Assumptions(unit),
    planInner: (inner, outer) => planWith(inner, 'inner', { ...context, outer }),
  };
  const plan = planWith(chain, 'main', context);
  return endStaysNative(plan) ? planWith({ ...chain, steps: chain.steps.slice(0, -1) }, 'main', context) : plan;
}

/** In `orders.flatMap((order) => order.lines.map(f))`, the inner chain, if its receiver is cheap to read twice. */
function testableAhead({ source, steps: [first] }: Chain): Chain | undefined {
  if (source.kind !== 'unknown' || first?.kind !== 'flatMap' || first.name !== 'flatMap' || seesIndex(first))
    return undefined;
  const inner = first.yields?.kind === 'chain' ? first.yields.chain : undefined;
  return inner?.source.kind === 'unknown' && !contains(inner.source.node, isCall) ? inner : undefined;
}

export function planChain(chain: Chain, unit: Unit, interleaves: boolean): Plan {
  const plan = planWhole(chain, unit, interleaves);
  // An inner fallback may run anyone's code, which cuts the chain. Without one, nothing can undo a test made earlier.
  const inner = unit.pureGetters && !interleaves && plan.segments.length > 1 && testableAhead(chain);
  if (!inner) return plan;
  const ahead = planWhole(chain, unit, interleaves, inner);
  const effects = ahead.segments[0]?.steps[0]?.effects ?? UNKNOWN;
  const isBetter = !(effects & (WRITES | VARIES)) && ahead.segments.length < plan.segments.length;
  return isBetter ? { ...ahead, guardedAhead: inner } : plan;
}
