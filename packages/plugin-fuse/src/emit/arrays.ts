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
  { name, sparse, isPrivate }: Items,
  span: Span,
  sink: Sink,
  hint: string,
  space: Workspace,
): Code {
  return countUp(span, space, (i, index) => {
    const element = expression`${name}[${i}]`;
    if (!sparse || sink.readsHoles) return sink.item(element, index);
    // The built-ins ask before they read, and an accessor can tell.
    if (!isPrivate && !space.unit.pureGetters)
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

/** An array that a loop fills. */
export interface Buffer {
  readonly items: Items;
  readonly sink: Sink;
  /** Runs once it is full. */
  readonly finish?: Code;
}

export interface Demand {
  readonly name: string;
  readonly sparse: boolean;
  /** At most this many elements arrive. */
  readonly bound?: string;
  /** Exactly `bound` elements and holes arrive. */
  readonly isFull: boolean;
  /** Code other than a generated loop will see the array, so its length must be right. */
  readonly isKept: boolean;
  /** The array being read, if it may be overwritten. */
  readonly spare?: Items;
}

export function pushOnto(name: string): Sink {
  return { item: (value) => code`${name}.push(${value});`, hole: () => code`${name}.length++;` };
}

function createList(hint: string, sparse: boolean, space: Workspace, out: Code): Buffer {
  const name = space.hold(t.arrayExpression([]), hint, out);
  return { items: { name, sparse, isPrivate: true }, sink: pushOnto(name) };
}

function overwrite({ name }: Items, space: Workspace, out: Code): Buffer {
  const count = space.name('count');
  out.push(...code`let ${count} = 0;`);
  const item: Sink['item'] = (value) => code`${name}[${count}++] = ${value};`;
  return { items: { name, sparse: false, isPrivate: true, count }, sink: { item } };
}

/**
 * For an unknown number of elements, without holes, that only a later loop reads. Growing from nothing is slow if a
 * filter keeps much, and room for the whole input if it keeps little, so it starts a little above its last size.
 */
function createScratch(hint: string, space: Workspace, out: Code): Buffer {
  const room = space.fileVariable('bufferRoom');
  if (!room) return createList(hint, false, space, out);
  const name = space.hold(expression`new ${space.global('Array')}(${room} | 0)`, hint, out);
  const count = space.name('count');
  out.push(...code`let ${count} = 0;`);
  const item: Sink['item'] = (value) => {
    const body: Code = [];
    const held = space.hold(value, 'item', body);
    // A store past the end would halve the speed of all the others.
    const store = code`if (${count} < ${name}.length) { ${name}[${count}] = ${held}; } else { ${name}.push(${held}); }`;
    return [...body, ...store, ...code`${count}++;`];
  };
  const finish = code`${room} = ${count} + (${count} >> 2);`;
  return { items: { name, sparse: false, isPrivate: true, count }, sink: { item }, finish };
}

/** Declarations go to `out`, some of them only once the sink is used. */
export function createBuffer(
  { name: hint, sparse, bound, isFull, isKept, spare }: Demand,
  space: Workspace,
  out: Code,
): Buffer {
  // Shortening an array is a call into the engine, which costs more than growing a small one.
  if (!bound || (!isFull && (isKept || sparse))) return createList(hint, sparse, space, out);
  if (!isFull) return spare ? overwrite(spare, space, out) : createScratch(hint, space, out);
  const fits = spare && !(isKept && spare.count);
  const name = fits ? spare.name : space.hold(expression`new ${space.global('Array')}(${bound})`, hint, out);
  let count: string | undefined;
  const counter = (): string => {
    if (!count) out.push(...code`let ${(count = space.name('count'))} = 0;`);
    return count as string;
  };
  const sink: Sink = {
    item: (value, index) => code`${name}[${index ?? expression`${counter()}++`}] = ${value};`,
    hole: (index) => (index ? [] : code`${counter()}++;`),
  };
  return { items: { name, sparse, isPrivate: true, count: isKept ? undefined : bound }, sink };
}
