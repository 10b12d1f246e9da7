import {
  ALLOCATES,
  ANY,
  canReorder,
  coercionEffects,
  contains,
  isCall,
  NONE,
  READS,
  SHARED_ARRAY,
  STRING,
  THROWS,
  UNDEFINED,
  UNKNOWN,
  VARIES,
  WRITES,
  type Effects,
  type Unit,
} from '@residuum/core';
import { mapperOf, seesArray, seesIndex, type Chain, type Range, type Step } from '../chain/model';
import { Assumptions } from './calls';
import type { Plan, Stream } from './model';
import { planSegments, type Feed, type Role } from './segments';
import { INDEX_SHAPE, pairOf, UNKNOWN_SHAPE, type Shape } from './shapes';
import { isPair, planStep, sharedReadEffects, type Context } from './steps';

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

/** The engine reads a whole source at once. Reading each element in its turn is the same if nothing writes meanwhile. */
function canReadInTurn(first: Step, stream: Stream, context: Context): boolean {
  if (first.kind === 'native' || first.kind === 'concat' || seesArray(first)) return false;
  return canReorder(READS, planStep(first, stream, context).effects, true);
}

function startOf({ source, steps }: Chain, context: Context): Start {
  const [first] = steps;
  const { unit, outer } = context;
  if (source.kind === 'range') return startOfRange(source, context);
  const array = (shape: Shape, sparse: boolean, effects: Effects): Start => ({
    feed: { stream: { shape, sparse }, effects, isArray: true },
    effects: outer.evaluate(source.node).effects,
  });
  if (source.kind === 'unknown') return array(UNKNOWN_SHAPE, true, sharedReadEffects(unit));
  if (source.kind === 'fresh') return array({ type: source.elements }, source.sparse, NONE);
  const isPairs = source.kind === 'entries' || source.method === 'entries';
  const shape = isPairs
    ? { type: SHARED_ARRAY, parts: pairOf(source.kind === 'entries' ? STRING : ANY) }
    : UNKNOWN_SHAPE;
  const inTurn: Feed = { stream: { shape, sparse: false }, effects: READS, isArray: false };
  const atOnce = array(source.kind === 'entries' ? shape : UNKNOWN_SHAPE, false, NONE);
  // A collection's copy has the right length, and can be mapped in place.
  if (source.kind === 'collection' && !source.mapper && steps.every(({ kind }) => kind === 'map')) return atOnce;
  const isInTurn = mapperOf(source) ?? (unit.pureGetters && first && canReadInTurn(first, inTurn.stream, context));
  return isInTurn ? { ...atOnce, feed: inTurn } : atOnce;
}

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
