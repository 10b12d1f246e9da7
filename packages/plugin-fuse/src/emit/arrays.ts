import { literal, t } from '@residuum/core';
import { code, expression, when, type Code, type Sink } from './code';
import type { Workspace } from './workspace';

/** An array that a loop reads. */
export interface Items {
  readonly name: string;
  readonly sparse: boolean;
  /** Whether only generated code can reach it. */
  readonly isPrivate: boolean;
  /** The variable that says how much of it is in use, if not all is. */
  readonly count?: string;
  /** The callbacks suggest so. It affects only speed. */
  readonly holdsObjects?: boolean;
}

/** The indexes that a loop visits. */
export interface Span {
  readonly length: string;
  /** A number, or a variable. */
  readonly start?: number | string;
  readonly end?: number;
}

/** `body` gets the counter, and the same as an index if that is what the first step counts. */
export function countUp(
  { length, start = 0, end = Infinity }: Span,
  space: Workspace,
  body: (i: string, index?: string) => Code,
): Code {
  const i = space.constantName('i');
  const test = end === Infinity ? expression`${i} < ${length}` : expression`${i} < ${length} && ${i} < ${literal(end)}`;
  const first = typeof start === 'number' ? literal(start) : start;
  return code`for (let ${i} = ${first}; ${test}; ${i}++) { ${body(i, start === 0 ? i : undefined)} }`;
}

export function readEach(
  { name, sparse, isPrivate, holdsObjects }: Items,
  span: Span,
  sink: Sink,
  hint: string,
  space: Workspace,
): Code {
  return countUp(span, space, (i, index) => {
    const element = expression`${name}[${i}]`;
    if (!sparse || sink.readsHoles) return sink.item(element, index);
    // The built-ins ask before they read, and an accessor can tell. Reading first is faster only for numbers.
    if (holdsObjects || (!isPrivate && !space.unit.pureGetters))
      return when(expression`${i} in ${name}`, sink.item(element, index), sink.hole?.(index));
    const out: Code = [];
    const item = space.hold(element, hint, out);
    const isPresent = expression`${item} !== void 0 || ${i} in ${name}`;
    return [...out, ...when(isPresent, sink.item(t.identifier(item), index), sink.hole?.(index))];
  });
}

/**
 * Not a for-of loop, which Babel's `iterableIsArray` would turn into a counting one.
 * With `next` called in a single place, the engine allocates no result object.
 */
export function drain(iterator: string, sink: Sink, space: Workspace): Code {
  const step = space.name('step');
  const body = sink.item(expression`${step}.value`);
  return code`for (let ${step}; !(${step} = ${iterator}.next()).done; ) { ${body} }`;
}

/** The length is read once, as the built-ins do. */
export const lengthOf = ({ name, count }: Items, space: Workspace, out: Code): string =>
  count ?? space.hold(expression`${name}.length`, 'length', out);
