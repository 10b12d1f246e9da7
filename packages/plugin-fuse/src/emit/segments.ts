import { literal, member, t } from '@residuum/core';
import { isStage, seesArray } from '../chain/model';
import type { Check, PlannedStep, Segment } from '../plan/model';
import { countUp, drain, lengthOf, readEach, type Items } from './arrays';
import { createBuffer, type Buffer } from './buffers';
import { checked } from './checks';
import { code, expression, unindexed, when, type Code, type Producer, type Sink } from './code';
import { partsFor, readPart, readParts, type Read } from './concat';
import { createEnd } from './ends';
import { Frame } from './frame';
import { elementName, takesElementApart, type Inliner } from './inliner';
import { applyStage, type WeaveInner } from './stages';

/** Elements that the loop computes from its counter. */
export interface Computed {
  readonly length: string;
  element(i: string, out: Code): t.Expression;
}

export type Input = Items | Computed | { readonly iterator: string };

export interface Woven {
  readonly code: Code;
  /** The variable that holds the value, unless there is none or a sink took the elements. */
  readonly result: string | undefined;
}

const onlyMaps = ({ steps }: Segment): boolean => steps.every(({ step }) => step.kind === 'map');
const neverGrows = ({ steps }: Segment): boolean => steps.every(({ step }) => /^(map|filter|slice)$/.test(step.kind));
const exposesInput = ({ steps: [first] }: Segment): boolean => !!first && seesArray(first.step);

/** Writes the loops of one chain. */
export class Weaver {
  private readonly releases: Code = [];

  constructor(
    private readonly inliner: Inliner,
    private readonly weaveInner: WeaveInner,
    /** Takes the elements of the last segment, which otherwise go into an array. */
    private readonly outlet?: Sink,
    /** Given for the slow path of a check, which carries on with the variables of the fast one. */
    private readonly resumed?: Frame,
  ) {}

  weave(segments: readonly Segment[], first: Input): Woven {
    const out: Code = [];
    let input = first;
    let result: string | undefined;
    for (const [i, segment] of segments.entries()) {
      const made = segment.isNative
        ? this.callNative(segment, input as Items, out)
        : this.loop(segment, segments.slice(i + 1), input, out);
      if (typeof made === 'object') input = made;
      result = typeof made === 'object' ? made.name : made;
    }
    return { code: [...out, ...this.releases], result };
  }

  private callNative({ steps, output }: Segment, input: Items, out: Code): Items {
    const { step } = steps[0] as PlannedStep;
    const args = (step.node as t.CallExpression).arguments.map((argument) => this.inliner.copy(argument));
    const call = t.callExpression(member(t.identifier(input.name), step.name), args);
    return { name: this.inliner.space.hold(call, 'items', out), sparse: output.sparse, isPrivate: true };
  }

  /** Whether the array that a segment fills is seen by more than generated loops. A map overwrites that of a map. */
  private isKept(segment: Segment, [next, ...later]: readonly Segment[]): boolean {
    if (!next) return true;
    const feedsOutlet = later.length === 0 && !!this.outlet;
    const isOverwritten = onlyMaps(segment) && onlyMaps(next) && !feedsOutlet;
    return next.isNative || exposesInput(next) || (isOverwritten && this.isKept(next, later));
  }

  /** Nothing, if the outlet takes the segment's elements. */
  private bufferFor(
    segment: Segment,
    later: readonly Segment[],
    input: Items | undefined,
    length: string | undefined,
    out: Code,
  ): Buffer | undefined {
    if (later.length === 0 && this.outlet) return undefined;
    const demand = {
      name: later.length > 0 ? 'buffer' : 'list',
      sparse: segment.output.sparse,
      bound: neverGrows(segment) ? length : undefined,
      isFull: onlyMaps(segment),
      isKept: this.isKept(segment, later),
      spare: input?.isPrivate ? input : undefined,
    };
    return createBuffer(demand, this.inliner.space, out);
  }

  /** The slow path of a check, for the elements that wait in `rest`. */
  private resume({ slow, stream }: Check, rest: string, sink: Sink | undefined, frame: Frame): Code {
    const weaver = new Weaver(this.inliner, this.weaveInner, sink && unindexed(sink), frame);
    const waiting = { name: rest, sparse: stream.sparse, isPrivate: true };
    return when(expression`${rest} !== void 0`, weaver.weave(slow, waiting).code);
  }

  private loop(segment: Segment, later: readonly Segment[], given: Input, out: Code): Items | string | undefined {
    const { space } = this.inliner;
    const { steps, check } = segment;
    const input =
      'name' in given && exposesInput(segment) ? { name: given.name, sparse: true, isPrivate: false } : given;
    const array = 'name' in input ? input : undefined;
    const frame = this.resumed ?? new Frame(this.inliner, exposesInput(segment) ? array?.name : undefined);
    const opening = this.resumed ? undefined : steps[0]?.step;
    const parts = opening?.kind === 'concat' ? partsFor(opening, this.inliner, frame.setup) : undefined;
    const ends = steps.map((planned) => {
      const checks = this.resumed ? [] : frame.evaluateCallback(planned.step);
      const end = createEnd(planned, frame);
      frame.setup.push(...checks);
      return end;
    });
    const end = ends.at(-1);
    const before: Code = [];
    const length = 'name' in input ? lengthOf(input, space, before) : 'length' in input ? input.length : undefined;
    const buffer = end ? undefined : this.bufferFor(segment, later, array, length, before);
    const sink = buffer?.sink ?? this.outlet;
    const rest = check && frame.variable((steps[check.at] as PlannedStep).step, 'rest', () => undefined);
    const start =
      'iterator' in input
        ? { producer: (next: Sink) => drain(input.iterator, next, space), covers: 0 }
        : this.start(steps, input, length as string, parts, before);
    let { producer } = start;
    for (const [i, planned] of steps.entries()) {
      const upstream = producer;
      if (check && rest && i === check.at)
        producer = (next) => upstream(checked(check, rest, elementName(planned.step), next, space));
      if (i >= start.covers && isStage(planned.step)) producer = applyStage(planned, producer, frame, this.weaveInner);
    }
    const loops = end ? frame.stoppable(producer, end.sink) : producer(sink as Sink);
    if (check && rest) loops.push(...this.resume(check, rest, sink, frame));
    const finish = this.resumed ? [] : (end?.finish?.() ?? []);
    out.push(...(this.resumed ? [] : frame.setup), ...before, ...loops, ...finish, ...(buffer?.finish ?? []));
    this.releases.push(...(buffer?.release ?? []));
    return buffer?.items ?? end?.result;
  }

  /** The loop over the input, which also does the work of the first `covers` steps. */
  private start(
    steps: readonly PlannedStep[],
    input: Items | Computed,
    length: string,
    parts: string[] | undefined,
    out: Code,
  ): { producer: Producer; covers: number } {
    const { space } = this.inliner;
    const reader = steps.find(({ step }) => step.kind !== 'slice' && step.kind !== 'concat')?.step;
    const holdsObjects = takesElementApart(reader, space.unit);
    const read: Read = (span, sink) => {
      if ('name' in input) return readEach({ ...input, holdsObjects }, span, sink, elementName(reader), space);
      return countUp(span, space, (i, index) => {
        const body: Code = [];
        const element = input.element(i, body);
        return [...body, ...sink.item(element, index)];
      });
    };
    if (this.resumed) return { producer: (sink) => read({ length }, unindexed(sink)), covers: 0 };
    const [first, second] = steps;
    if (first?.step.kind === 'slice') {
      const { start, end } = first.step;
      return { producer: (sink) => read({ length, start, end }, sink), covers: 1 };
    }
    if (!parts) return { producer: (sink) => read({ length }, sink), covers: 0 };
    const skipped = second?.step.kind === 'slice' && second.step.end === Infinity ? second.step.start : 0;
    const skip = skipped > 0 ? { name: space.name('skip'), mustRead: !second?.mayStop } : undefined;
    if (skip) out.push(...code`let ${skip.name} = ${literal(skipped)};`);
    const producer: Producer = (sink) => [
      ...readPart(read, length, sink, space, skip),
      ...readParts(parts, sink, space, skip),
    ];
    return { producer, covers: skip ? 2 : 1 };
  }
}
