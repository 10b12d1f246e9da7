import {
  ANY,
  canReorder,
  coercionEffects,
  NONE,
  READS,
  SHARED_ARRAY,
  STRING,
  THROWS,
  UNDEFINED,
  type Effects,
} from '@residuum/core';
import { mapperOf, seesArray, type Chain, type Collection, type Entries, type Range, type Step } from '../chain/model';
import type { Stream } from './model';
import type { Feed } from './segments';
import { INDEX_SHAPE, pairOf, UNKNOWN_SHAPE, type Shape } from './shapes';
import { planStep, sharedReadEffects, type Context } from './steps';

interface Start {
  readonly feed: Feed;
  /** Of evaluating the source. */
  readonly effects: Effects;
  readonly hasValidLength?: boolean;
}

const arrayFeed = (shape: Shape, sparse: boolean, effects: Effects): Feed => ({
  stream: { shape, sparse },
  effects,
  isArray: true,
});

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
  return context.unit.pureGetters && canReorder(READS, planStep(first, stream, context).effects, true);
}

/** A source that the loop may read itself, where the engine would make an array of it. */
function feedOfCopy(source: Entries | Collection, steps: readonly Step[], context: Context): Feed {
  const isObject = source.kind === 'entries';
  const pairs = { type: SHARED_ARRAY, parts: pairOf(isObject ? STRING : ANY) };
  const stream = { shape: isObject || source.method === 'entries' ? pairs : UNKNOWN_SHAPE, sparse: false };
  const [first] = steps;
  // A collection's copy has the right length, and can be mapped in place.
  const isOnlyMapped = !isObject && steps.every(({ kind }) => kind === 'map');
  if (mapperOf(source) ?? (!isOnlyMapped && first && canReadInTurn(first, stream, context)))
    return { stream, effects: READS, isArray: false };
  // Without a guard, `entries` may be anyone's method.
  return arrayFeed(isObject ? pairs : UNKNOWN_SHAPE, false, NONE);
}

/** How the first loop gets its elements. */
export function startOf({ source, steps }: Chain, context: Context): Start {
  if (source.kind === 'range') return startOfRange(source, context);
  const { effects } = context.outer.evaluate(source.node);
  switch (source.kind) {
    case 'unknown':
      return { feed: arrayFeed(UNKNOWN_SHAPE, true, sharedReadEffects(context.unit)), effects };
    case 'fresh':
      return { feed: arrayFeed({ type: source.elements }, source.sparse, NONE), effects };
    case 'entries':
    case 'collection':
      return { feed: feedOfCopy(source, steps, context), effects };
  }
}
