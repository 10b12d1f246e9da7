import { canDrop, canReorder, contains, countNodes, NONE, t, type Effects, type Refusal } from '@residuum/core';
import { branchesOf } from '../chain/yields';
import { callbackOf, readsHoles, seesArray, type Step } from '../chain/model';
import { guessesFor, isInert } from './checks';
import type { Check, PlannedStep, Segment, Stream } from './model';
import { planStep, sharedReadEffects, type Context } from './steps';

/** The most nodes that the copies of one callback may add up to. */
const MOST_REPEATED = 160;
const MOST_COPIES = 16;

/** Where a loop gets its elements. */
export interface Feed {
  readonly stream: Stream;
  /** Of fetching one element. */
  readonly effects: Effects;
  readonly isArray: boolean;
}

/** `slow` continues a loop whose check failed, and `inner` runs for each element of another loop. */
export type Role = 'main' | 'slow' | 'inner';

const inlinedCode = (step: Step): t.Node | undefined => {
  const callback = callbackOf(step);
  return callback?.form === 'inline' ? callback.lambda?.body : undefined;
};

/** Functions are never repeated, because the chains inside them would be too. */
function canRepeat(step: Step, copies: number): boolean {
  const code = inlinedCode(step);
  return copies === 1 || !code || (copies * countNodes(code) <= MOST_REPEATED && !contains(code, t.isFunction));
}

/** How many times the code after a step appears, given how often the step's own code does. */
function copiesAfter({ step, inner }: PlannedStep, copies: number): number {
  if (step.kind === 'concat') return copies + step.operands.length;
  if (step.kind !== 'flatMap' || !step.yields) return copies;
  const nested = [...(inner?.values() ?? [])].flatMap(({ segments }) => segments.at(-1)?.steps ?? []);
  return copies * branchesOf(step.yields) * nested.reduce((count, planned) => copiesAfter(planned, count), 1);
}

function changeOfOrder({ name }: Step, { unit }: Context): Refusal {
  const otherWay = unit.pureGetters ? '' : ', or assume `pureGetters` if only getters and coercions are at stake';
  return {
    reason: `\`${name}\` and the work before it could notice a change of order`,
    remedy: `For one loop, mark the chain /* @fuse */${otherWay}.`,
  };
}

/** The steps of one loop, while they are being chosen. */
class Loop {
  readonly steps: PlannedStep[] = [];
  stream: Stream;
  private effects: Effects;
  private copies = 1;

  constructor(
    feed: Feed,
    private readonly context: Context,
  ) {
    this.stream = feed.stream;
    this.effects = feed.effects;
  }

  add(planned: PlannedStep, mayStop: boolean): void {
    const isFirst = this.steps.length === 0;
    this.steps.push({ ...planned, mayStop: mayStop && (isFirst || canDrop(this.effects)) });
    this.stream = planned.output;
    this.effects |= planned.effects | (seesArray(planned.step) ? sharedReadEffects(this.context.unit) : NONE);
    this.copies = copiesAfter(planned, this.copies);
  }

  /** What no check can overcome. */
  obstacleTo({ step, input }: PlannedStep, extraCopies = 1): Refusal | undefined {
    if (step.kind === 'native') {
      return {
        reason: `\`${step.name}\` needs the whole array`,
        remedy: `For one loop, move \`${step.name}\` to the start or the end.`,
      };
    }
    if (seesArray(step)) {
      return {
        reason: `the callback of \`${step.name}\` can see the whole array`,
        remedy: 'For one loop, write a callback that takes only the element and its index, as in `(x) => f(x)`.',
      };
    }
    const copies = this.copies * extraCopies * (input.sparse && readsHoles(step) ? 2 : 1);
    if (canRepeat(step, copies) && copiesAfter({ step, input, output: input, effects: NONE }, copies) <= MOST_COPIES)
      return undefined;
    return {
      reason: `one loop would repeat the callback of \`${step.name}\``,
      remedy: 'For one loop, move that callback into a function of this file.',
    };
  }

  conflictWith({ step, effects }: PlannedStep): Refusal | undefined {
    const { interleaves, unit } = this.context;
    const commutes = interleaves || canReorder(this.effects, effects, unit.pureGetters);
    return commutes ? undefined : changeOfOrder(step, this.context);
  }
}

/** The steps from the first one on that are inert once the element has passed some check. */
function behindCheck(
  loop: Loop,
  steps: readonly Step[],
  context: Context,
): Pick<Check, 'wanted'> & { inert: PlannedStep[] } {
  let best: ReturnType<typeof behindCheck> = { wanted: 0, inert: [] };
  for (const { wanted, shape } of guessesFor(loop.stream.shape)) {
    const inert: PlannedStep[] = [];
    let stream = { shape, sparse: loop.stream.sparse };
    for (const step of steps) {
      const planned = planStep(step, stream, context);
      if (!isInert(planned) || loop.obstacleTo(planned, 2) || (step.kind === 'flatMap' && step.yields)) break;
      inert.push(planned);
      stream = planned.output;
    }
    if (inert.length > best.inert.length) best = { wanted, inert };
  }
  return best;
}

const isCopy = ({ kind }: Step): boolean => kind === 'slice' || kind === 'concat';

/** The engine's copy has the right length, and mapping it in place is faster than growing another array. */
const onlyMapsCopy = ([first, ...rest]: readonly Step[]): boolean =>
  !!first && isCopy(first) && rest.length > 0 && rest.every(({ kind }) => kind === 'map');

const leftToEngine = (planned: PlannedStep, cut?: Refusal): Segment => ({
  steps: [planned],
  output: planned.output,
  isNative: true,
  cut,
});

/** The loop, with the inert steps among `rest` behind a check. */
function withCheck(loop: Loop, rest: readonly Step[], context: Context): Segment | undefined {
  const { wanted, inert } = behindCheck(loop, rest, context);
  // A check that only moves a cut by one step saves no array.
  if (inert.length < Math.min(2, rest.length)) return undefined;
  const { stream, steps } = loop;
  const slow = planSegments(rest.slice(0, inert.length), { stream, effects: NONE, isArray: true }, 'slow', context);
  const output = slow.at(-1)?.output ?? stream;
  const next = rest[inert.length];
  const cut = next && (loop.obstacleTo(planStep(next, output, context)) ?? changeOfOrder(next, context));
  return {
    steps: [...steps, ...inert],
    output,
    isNative: false,
    check: { at: steps.length, wanted, stream, slow },
    cut,
  };
}

function nextSegment(steps: readonly Step[], feed: Feed, role: Role, context: Context): Segment {
  const loop = new Loop(feed, context);
  let cut: Refusal | undefined;
  for (const [i, step] of steps.entries()) {
    const planned = planStep(step, loop.stream, context);
    const needsArray = step.kind === 'native' || seesArray(step);
    const obstacle = i > 0 || (needsArray && !feed.isArray) ? loop.obstacleTo(planned) : undefined;
    cut = obstacle ?? (i > 0 ? loop.conflictWith(planned) : undefined);
    if (!cut) {
      const isMappedCopy = i === 0 && role === 'main' && feed.isArray && onlyMapsCopy(steps);
      if (step.kind === 'native' || isMappedCopy) return leftToEngine(planned);
      loop.add(planned, role !== 'slow');
      continue;
    }
    const checked = !obstacle && role === 'main' && withCheck(loop, steps.slice(i), context);
    if (checked) return checked;
    break;
  }
  const [first] = loop.steps;
  // The engine copies a whole array faster than a loop does.
  const onlyCopies = loop.steps.every(({ step }) => isCopy(step));
  if (cut && first && onlyCopies && feed.isArray && role !== 'slow') return leftToEngine(first, cut);
  return { steps: loop.steps, output: loop.stream, isNative: false, cut };
}

/**
 * Native methods finish one stage before they begin the next, so steps share a loop only
 * 1. if they commute with all that the loop does before them, or
 * 2. if they are inert once the element has passed a `typeof` check.
 * Otherwise the chain is cut, and a private array feeds the next loop.
 */
export function planSegments(steps: readonly Step[], first: Feed, role: Role, context: Context): Segment[] {
  const segments: Segment[] = [];
  for (let rest = steps, feed = first; rest.length > 0;) {
    const segment = nextSegment(rest, feed, role, context);
    segments.push(segment);
    rest = rest.slice(segment.steps.length);
    feed = { stream: segment.output, effects: NONE, isArray: true };
  }
  return segments;
}
