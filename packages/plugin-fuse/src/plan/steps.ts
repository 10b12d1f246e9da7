import {
  ALLOCATES,
  ANY,
  coercionEffects,
  isSubtype,
  NONE,
  NUMBERABLE,
  PRIMITIVE,
  READS,
  STRINGABLE,
  UNDEFINED,
  UNKNOWN,
  type Effects,
  type Unit,
} from '@residuum/core';
import { callbackOf, readsHoles, seesArray, type Callback, type Chain, type Step, type Yield } from '../chain/model';
import { Assumptions, type Outcome } from './calls';
import type { Plan, PlannedStep, Stream } from './model';
import { privateAccumulator, PrivateLocals, type PrivateWrites } from './private-writes';
import { INDEX_SHAPE, readsOnlyParts, UNKNOWN_SHAPE, type Shape } from './shapes';

export interface Context {
  readonly unit: Unit;
  /** `@fuse` says that the callbacks may interleave. */
  readonly interleaves: boolean;
  /** What is known of the variables around the chain. */
  readonly outer: Assumptions;
  /** Whether a `concat` evaluates its arguments between loops, when the last step has already run for some elements. */
  readonly hasLateOperands?: boolean;
  readonly guardedAhead?: Chain;
  planInner(chain: Chain, outer: Assumptions): Plan;
}

type Result = Pick<PlannedStep, 'output' | 'effects' | 'inner'>;

export const isPair = ({ parts }: Shape): boolean => !!parts?.isList && parts.types.has('1');

/** Reading an element of an array that other code can reach. */
export const sharedReadEffects = (unit: Unit): Effects => (unit.pureGetters ? READS : UNKNOWN);

/** What a step gives and does for the elements of `input`. */
export function planStep(step: Step, stream: Stream, context: Context): PlannedStep {
  const callback = callbackOf(step);
  // A callback that gets the array can put anything in it.
  const input = seesArray(step) ? { shape: UNKNOWN_SHAPE, sparse: true } : stream;
  const shape = input.sparse && readsHoles(step) ? { type: input.shape.type | UNDEFINED } : input.shape;
  const operands = [...step.operands, callback?.form === 'value' && callback.node, callback?.thisArg];
  const setup = operands.reduce((all, node) => all | (node ? context.outer.evaluate(node).effects : NONE), NONE);
  const result = resultOf(step, { shape, sparse: input.sparse }, context);
  return { step, input: { shape, sparse: input.sparse }, ...result, effects: result.effects | setup };
}

function resultOf(step: Step, input: Stream, context: Context): Result {
  const { unit, outer } = context;
  const { shape, sparse } = input;
  const coerces = (type: number, safe: number): Result => ({
    output: input,
    effects: coercionEffects(type, safe, unit.pureGetters),
  });
  const call = (callback: Callback, writes?: PrivateWrites): Outcome =>
    new Assumptions(unit, outer, writes).call(callback, [shape, INDEX_SHAPE]);
  switch (step.kind) {
    case 'map': {
      const outcome = call(step.callback);
      return { output: { shape: outcome.shape, sparse }, effects: outcome.effects };
    }
    case 'filter': {
      const { lambda } = step.callback;
      const isUnseen = lambda && readsOnlyParts(lambda.params[0], shape, unit);
      const kept = isUnseen ? shape : { type: shape.type, isIndex: shape.isIndex };
      return { output: { shape: kept, sparse: false }, effects: call(step.callback).effects };
    }
    case 'flatMap':
      return step.yields
        ? yielded(step.callback, step.yields, shape, context)
        : flattened(call(step.callback).effects, unit);
    case 'flat':
      return flattened(NONE, unit);
    case 'concat':
      return { output: { shape: UNKNOWN_SHAPE, sparse: true }, effects: sharedReadEffects(unit) };
    case 'native':
      // `toSorted` and `toReversed` turn holes into `undefined`.
      if (step.name === 'flat') return flattened(UNKNOWN, unit);
      return {
        output: { shape: { type: shape.type | (sparse && step.name.startsWith('to') ? UNDEFINED : 0) }, sparse },
        effects: UNKNOWN,
      };
    case 'forEach':
    case 'forOf': {
      const { callback, node } = step;
      const writes =
        callback.form === 'inline' && !context.hasLateOperands
          ? new PrivateLocals(unit, node, step.kind === 'forOf' ? node : callback.node)
          : undefined;
      return { output: input, effects: call(callback, writes).effects };
    }
    case 'some':
    case 'every':
    case 'find':
    case 'findIndex':
      return { output: input, effects: call(step.callback).effects };
    case 'reduce':
      return { output: input, effects: reduced(step, shape, context) };
    case 'join': {
      const separator = step.operands[0] ? outer.evaluate(step.operands[0]).shape.type : UNDEFINED;
      return coerces(shape.type | separator, STRINGABLE);
    }
    case 'max':
    case 'min':
      return coerces(shape.type, NUMBERABLE);
    case 'fromEntries':
      return coerces(shape.parts?.types.get('0') ?? ANY, PRIMITIVE);
    default:
      return { output: input, effects: NONE };
  }
}

function flattened(effects: Effects, unit: Unit): Result {
  return { output: { shape: UNKNOWN_SHAPE, sparse: false }, effects: effects | sharedReadEffects(unit) };
}

/** Widens the accumulator's type until the callback keeps within it. */
function reduced(step: Step & { kind: 'reduce' }, element: Shape, { unit, outer }: Context): Effects {
  const [seed] = step.operands;
  let { type } = seed ? outer.evaluate(seed).shape : element;
  const writes = seed && step.callback.lambda && privateAccumulator(step.callback.lambda, seed, unit);
  for (;;) {
    const { shape, effects } = new Assumptions(unit, outer, writes).call(step.callback, [
      { type },
      element,
      INDEX_SHAPE,
    ]);
    if (isSubtype(shape.type, type)) return effects;
    type |= shape.type;
  }
}

function yielded(callback: Callback, yields: Yield, element: Shape, context: Context): Result {
  const inside = new Assumptions(context.unit, context.outer);
  const inner = new Map<Chain, Plan>();
  const shapes: Shape[] = [];
  const visit = (part: Yield): Effects => {
    switch (part.kind) {
      case 'choice':
        return inside.evaluate(part.test).effects | visit(part.yes) | visit(part.no);
      case 'items': {
        const outcomes = part.items.map((item) => inside.evaluate(item));
        shapes.push(...outcomes.map(({ shape }) => shape));
        return outcomes.reduce((all, { effects }) => all | effects, ALLOCATES);
      }
      case 'chain': {
        const plan = context.planInner(part.chain, inside);
        inner.set(part.chain, plan);
        shapes.push(plan.isGuarded ? UNKNOWN_SHAPE : plan.output.shape);
        // When the guard fails, the methods that run may be anyone's.
        return plan.isGuarded ? UNKNOWN : plan.effects;
      }
      case 'unknown':
        shapes.push(UNKNOWN_SHAPE);
        return inside.evaluate(part.node).effects | sharedReadEffects(context.unit);
    }
  };
  const effects = inside.bind(callback.lambda?.params ?? [], [element, INDEX_SHAPE]) | visit(yields);
  const [only] = shapes;
  const shape = only && shapes.length === 1 ? only : { type: shapes.reduce((all, { type }) => all | type, 0) || ANY };
  return { output: { shape, sparse: false }, effects, inner };
}
