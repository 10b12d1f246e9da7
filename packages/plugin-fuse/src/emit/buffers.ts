import { t } from '@residuum/core';
import type { Items } from './arrays';
import { code, expression, type Code, type Sink } from './code';
import { RECYCLE, TRIM } from './runtime';
import type { Workspace } from './workspace';

/** An array that a loop fills. */
export interface Buffer {
  readonly items: Items;
  readonly sink: Sink;
  /** Runs once it is full. */
  readonly finish?: Code;
  /** Runs once no loop needs it. */
  readonly release?: Code;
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

function overwrite(name: string, space: Workspace, out: Code): Buffer {
  const count = space.name('count');
  out.push(...code`let ${count} = 0;`);
  const item: Sink['item'] = (value) => code`${name}[${count}++] = ${value};`;
  return { items: { name, sparse: false, isPrivate: true, count }, sink: { item } };
}

/**
 * For at most `bound` elements that only a later loop reads. It has room for all of them, unless the last run kept
 * few and left 0 in `last`. A large array waits there for the next run, and is taken out in case runs overlap.
 */
function createScratch(hint: string, bound: string, last: string, space: Workspace, out: Code): Buffer {
  const fresh = expression`new ${space.global('Array')}(${last} === 0 ? 0 : ${bound})`;
  const start = expression`typeof ${last} === 'object' && ${last}.length >= ${bound} ? ${last} : ${fresh}`;
  const name = space.hold(start, hint, out);
  out.push(...code`if (${name} === ${last}) ${last} = 1;`);
  const buffer = overwrite(name, space, out);
  const args = [name, buffer.items.count as string, bound].map((each) => t.identifier(each));
  return { ...buffer, release: code`if (${bound} > 64) ${last} = ${space.call(RECYCLE, ...args)};` };
}

/** Growing from nothing copies the elements again and again, so it starts a little above its last size. */
function createSizedList(hint: string, room: string, space: Workspace, out: Code): Buffer {
  const name = space.hold(expression`${room} > 0 ? new ${space.global('Array')}(${room}) : []`, hint, out);
  const count = space.name('count');
  out.push(...code`let ${count} = 0;`);
  const item: Sink['item'] = (value) => {
    const body: Code = [];
    const held = space.hold(value, 'item', body);
    // A store past the end would halve the speed of all the others.
    const store = code`if (${count} < ${name}.length) { ${name}[${count}] = ${held}; } else { ${name}.push(${held}); }`;
    return [...body, ...store, ...code`${count}++;`];
  };
  const finish = code`${room} = ${space.call(TRIM, t.identifier(name), t.identifier(count))};`;
  return { items: { name, sparse: false, isPrivate: true }, sink: { item }, finish };
}

/** For an unknown number of elements. */
function createGrowing({ name, sparse, bound, isKept, spare }: Demand, space: Workspace, out: Code): Buffer {
  const isScratch = !!bound && !isKept && !sparse;
  if (isScratch && spare) return overwrite(spare.name, space, out);
  const memory = sparse ? undefined : space.fileVariable(isScratch ? 'lastBuffer' : `${name}Room`);
  if (!memory) return createList(name, sparse, space, out);
  return isScratch ? createScratch(name, bound, memory, space, out) : createSizedList(name, memory, space, out);
}

/** Declarations go to `out`, some of them only once the sink is used. */
export function createBuffer(demand: Demand, space: Workspace, out: Code): Buffer {
  const { name: hint, sparse, bound, isFull, isKept, spare } = demand;
  if (!bound || !isFull) return createGrowing(demand, space, out);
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
