import { join, type Fact } from './facts';

/**
 * Facts by slot, as a persistent binary trie. Both arms of a branch share it, so a fork costs nothing
 * and a merge visits only what differs. Odd slots hold facts that end when other code runs.
 */
export interface Facts {
  readonly fact: Fact | undefined;
  readonly even: Facts | undefined;
  readonly odd: Facts | undefined;
}

/** Missing where the code cannot be reached. */
export type State = Facts | undefined;

export const NO_FACTS: Facts = { fact: undefined, even: undefined, odd: undefined };

export function factIn(facts: Facts | undefined, slot: number): Fact | undefined {
  let node = facts;
  for (let path = slot; node && path > 1; path >>= 1) node = path & 1 ? node.odd : node.even;
  return node?.fact;
}

export function withFact({ fact: own, even, odd }: Facts, slot: number, fact: Fact | undefined): Facts {
  if (slot === 1) return { fact, even, odd };
  return slot & 1
    ? { fact: own, even, odd: withFact(odd ?? NO_FACTS, slot >> 1, fact) }
    : { fact: own, even: withFact(even ?? NO_FACTS, slot >> 1, fact), odd };
}

export const withoutOddSlots = (facts: Facts): Facts =>
  facts.odd ? { fact: facts.fact, even: facts.even, odd: undefined } : facts;

function common(a: Facts | undefined, b: Facts | undefined, covered: Facts | undefined): Facts | undefined {
  if (!a || !b) return undefined;
  if (a === b || b === covered) return a;
  const fact = a.fact && b.fact && join(a.fact, b.fact);
  const even = common(a.even, b.even, covered?.even);
  const odd = common(a.odd, b.odd, covered?.odd);
  if (fact === a.fact && even === a.even && odd === a.odd) return a;
  return fact === b.fact && even === b.even && odd === b.odd ? b : { fact, even, odd };
}

export const merge = (a: State, b: State): State => (a && b ? common(a, b, undefined) : (a ?? b));

/** Where many paths meet. Each arrival costs only its difference from the one before. */
export class Junction {
  state: State = undefined;
  private previous: State = undefined;

  add(state: State): void {
    if (!state) return;
    this.state = this.state ? common(this.state, state, this.previous) : state;
    this.previous = state;
  }
}

/** Visits the even slots in which `facts` has something other than `base` has. */
export function forEachDifference(facts: Facts, base: Facts, visit: (slot: number, fact: Fact) => void): void {
  const compare = (own: Facts | undefined, other: Facts | undefined, bits: number, top: number): void => {
    if (!own || own === other) return;
    if (own.fact && own.fact !== other?.fact) visit(top | bits, own.fact);
    compare(own.even, other?.even, bits, top << 1);
    compare(own.odd, other?.odd, bits | top, top << 1);
  };
  compare(facts.even, base.even, 0, 2);
}
