import { literal, t } from '@residuum/core';
import type { Chain, Step, Yield } from '../chain/model';
import type { Plan, PlannedStep } from '../plan/model';
import { readEach } from './arrays';
import { expression, unindexed, when, type Code, type Producer, type Sink } from './code';
import { partsFor, readParts } from './concat';
import type { Frame } from './frame';
import type { Inliner } from './inliner';
import type { Workspace } from './workspace';

/** The loops of a chain inside a `flatMap` callback, which feed the stages after it. */
export type WeaveInner = (plan: Plan, inliner: Inliner, sink: Sink) => Code;

function map(planned: PlannedStep, frame: Frame, next: Sink): Sink {
  return {
    item(value, index) {
      const out: Code = [];
      const result = frame.callOn(planned, value, index, out);
      return [...out, ...next.item(result, index)];
    },
    hole: (index) => [...frame.skip(planned.step, index), ...(next.hole?.(index) ?? [])],
  };
}

function filter(planned: PlannedStep, frame: Frame, next: Sink): Sink {
  return {
    item(value, index) {
      const out: Code = [];
      const element = frame.inliner.receive(value, planned, out);
      const test = frame.test(planned, frame.argumentsFor(planned, element, index, out), out);
      return [...out, ...when(test, next.item(t.cloneNode(element)))];
    },
    hole: (index) => frame.skip(planned.step, index),
  };
}

/** One level of `flat`: an array gives its elements without its holes, and anything else itself. */
export function flatten(value: t.Expression, next: Sink, space: Workspace): Code {
  const out: Code = [];
  const nested = space.hold(value, 'nested', out);
  const name = space.hold(
    expression`${space.global('Array')}.isArray(${nested}) ? ${nested} : [${nested}]`,
    'inner',
    out,
  );
  const items = { name, sparse: true, isPrivate: false };
  // The length of a Proxy may have a fraction.
  const span = { length: space.hold(expression`${space.global('Math')}.trunc(${name}.length)`, 'length', out) };
  return [...out, ...readEach(items, span, { item: (element) => next.item(element) }, 'item', space)];
}

function flatMap(planned: PlannedStep, yields: Yield | undefined, frame: Frame, next: Sink, weave: WeaveInner): Sink {
  const { space } = frame;
  const give = (part: Yield, inliner: Inliner): Code => {
    switch (part.kind) {
      case 'choice':
        return when(inliner.copy(part.test), give(part.yes, inliner), give(part.no, inliner));
      case 'items': {
        const out: Code = [];
        const values = part.items.map((item) => inliner.copy(item));
        const held = values.length === 1 ? values : values.map((value) => t.identifier(space.hold(value, 'item', out)));
        return [...out, ...held.flatMap((value) => next.item(value))];
      }
      case 'chain':
        return weave(planFor(part.chain), inliner, { item: (value) => next.item(value) });
      case 'unknown':
        return flatten(inliner.copy(part.node), next, space);
    }
  };
  const planFor = (chain: Chain): Plan => planned.inner?.get(chain) as Plan;
  return {
    item(value, index) {
      const out: Code = [];
      const args = frame.argumentsFor(planned, frame.inliner.receive(value, planned, out), index, out);
      const rest = yields
        ? give(yields, frame.inliner.enter(planned, args, out))
        : flatten(frame.call(planned, args, out), next, space);
      return [...out, ...rest];
    },
    hole: (index) => frame.skip(planned.step, index),
  };
}

function slice(
  planned: PlannedStep,
  { start, end }: Step & { kind: 'slice' },
  frame: Frame,
  next: Sink,
  stop: () => Code,
): Sink {
  const within = (index: string | undefined, out: Code, body: Code): Code => {
    if (start === 0 && end === Infinity) return [...out, ...body];
    if (body.length === 0 && end === Infinity) return [...out, ...frame.count(planned.step, index)];
    const at = frame.indexFor(planned.step, index, out);
    const [isPast, isBefore] = [expression`${at} >= ${literal(start)}`, () => expression`${at} < ${literal(end)}`];
    if (end === Infinity) return [...out, ...when(isPast, body)];
    const leave = planned.mayStop ? when(expression`${at} >= ${literal(end - 1)}`, stop()) : [];
    return [...out, ...when(start > 0 ? t.logicalExpression('&&', isPast, isBefore()) : isBefore(), body), ...leave];
  };
  return {
    item(value, index) {
      const out: Code = [];
      return within(index, out, next.item(frame.space.holdParts(value, planned.input.shape, 'item', out)));
    },
    hole: (index) => within(index, [], next.hole?.() ?? []),
  };
}

/** A stage turns the producer of its input into the producer of its output. */
export function applyStage(planned: PlannedStep, input: Producer, frame: Frame, weave: WeaveInner): Producer {
  const { step } = planned;
  switch (step.kind) {
    case 'map':
      return (next) => input(map(planned, frame, next));
    case 'filter':
      return (next) => input(filter(planned, frame, next));
    case 'flatMap':
      return (next) => input(flatMap(planned, step.yields, frame, next, weave));
    case 'flat':
      return (next) => input({ item: (value) => flatten(value, next, frame.space) });
    case 'slice':
      return (next) => frame.stoppable(input, (stop) => slice(planned, step, frame, next, stop));
    case 'concat':
      return (next) => {
        const out = input(unindexed(next));
        const parts = partsFor(step, frame.inliner, out);
        return [...out, ...readParts(parts, next, frame.space)];
      };
    default:
      throw new Error(`\`${step.name}\` is no stage of a loop`);
  }
}
