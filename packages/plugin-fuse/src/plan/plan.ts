import {
  ALLOCATES,
  canReorder,
  coercionEffects,
  NONE,
  READS,
  shared,
  SHARED_ARRAY,
  STRING,
  THROWS,
} from '@residuum/core';
import { ANY, UNDEFINED, UNKNOWN, type Effects, type Unit } from '@residuum/core';
import { seesArray, type Chain, type Range } from '../chain/model';
import { Assumptions } from './calls';
import type { Plan } from './model';
import { planSegments, type Feed, type Role } from './segments';
import { INDEX_SHAPE, UNKNOWN_SHAPE, type Shape } from './shapes';
import { isPair, planStep, sharedReadEffects, type Context } from './steps';

const ENTRY_SHAPE: Shape = {
  type: SHARED_ARRAY,
  parts: {
    isList: true,
    types: new Map([
      ['0', STRING],
      ['1', shared(ANY)],
    ]),
  },
};

interface Start {
  readonly feed: Feed;
  /** Of evaluating the source. */
  readonly effects: Effects;
  readonly hasValidLength?: boolean;
}

function startOfRange({ helper, length, givesIndexes }: Range, { outer, unit }: Context): Start {
  const args = (helper?.args ?? []).map(({ binding, value }) => ({ binding, outcome: value && outer.evaluate(value) }));
  for (const { binding, outcome } of args) {
    outer.assume(binding, { type: outcome?.shape.type ?? UNDEFINED, isIndex: outcome?.shape.isIndex });
  }
  const { shape, effects } = outer.evaluate(length);
  const conversion = shape.isIndex ? NONE : THROWS | coercionEffects(shape.type, 0, unit.pureGetters);
  return {
    feed: {
      stream: { shape: givesIndexes ? INDEX_SHAPE : { type: UNDEFINED }, sparse: false },
      effects: NONE,
      isArray: false,
    },
    effects: args.reduce((all, { outcome }) => all | (outcome?.effects ?? NONE), effects | conversion),
    hasValidLength: shape.isIndex,
  };
}

function startOf({ source, steps: [first] }: Chain, context: Context): Start {
  const { unit, outer } = context;
  if (source.kind === 'range') return startOfRange(source, context);
  const array = (shape: Shape, sparse: boolean, effects: Effects): Start => ({
    feed: { stream: { shape, sparse }, effects, isArray: true },
    effects: outer.evaluate(source.node).effects,
  });
  if (source.kind === 'unknown') return array(UNKNOWN_SHAPE, true, sharedReadEffects(unit));
  if (source.kind === 'fresh') return array({ type: source.elements }, source.sparse, NONE);
  // `Object.entries` reads every value at once. Reading each in its turn is the same if nothing writes meanwhile.
  const pairs = array(ENTRY_SHAPE, false, NONE);
  if (!unit.pureGetters || !first || first.kind === 'native' || first.kind === 'concat' || seesArray(first))
    return pairs;
  if (!canReorder(READS, planStep(first, pairs.feed.stream, context).effects, true)) return pairs;
  return { ...pairs, feed: { ...pairs.feed, effects: READS, isArray: false } };
}

function planWith(chain: Chain, role: Role, around: Context): Plan {
  const hasLateOperands = chain.steps.slice(1).some(({ kind }) => kind === 'concat');
  const context = { ...around, hasLateOperands, outer: new Assumptions(around.unit, around.outer) };
  const { feed, effects, hasValidLength = false } = startOf(chain, context);
  const segments = planSegments(chain.steps, feed, role, context);
  const steps = segments.flatMap((segment) => segment.steps);
  return {
    chain,
    segments,
    isVirtual: !feed.isArray,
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
  return kind === 'forOf' && last.steps.length === 1;
}

export function planChain(chain: Chain, unit: Unit, interleaves: boolean): Plan {
  const context: Context = {
    unit,
    interleaves,
    outer: new Assumptions(unit),
    planInner: (inner, outer) => planWith(inner, 'inner', { ...context, outer }),
  };
  const plan = planWith(chain, 'main', context);
  return endStaysNative(plan) ? planWith({ ...chain, steps: chain.steps.slice(0, -1) }, 'main', context) : plan;
}
