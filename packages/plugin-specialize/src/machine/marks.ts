import { Declined } from '@residuum/core';

/** A variable or an allocation in the source, reached through a particular stack of calls. */
export interface Site {
  readonly source: object;
  readonly context: number;
}

/** Thrown after a mark is added: the evaluation starts again. */
export const RESTART = Symbol('restart');

/** Thrown when no path continues, as after a call that always throws. */
export const UNREACHABLE = Symbol('unreachable');

/** Code that the evaluator cannot follow. The nearest function that has a name at run time is called instead. */
export class Unsupported extends Declined {
  constructor(reason: string, remedy = 'Move that code into a function that takes only run-time values.') {
    super(reason, remedy);
  }
}

/** Marking each context apart is precise, but costs a restart for each. */
const CONTEXTS_APART = 3;

export class SiteSet {
  private readonly contexts = new Map<object, Set<number>>();

  has({ source, context }: Site): boolean {
    const marked = this.contexts.get(source);
    return !!marked && (marked.size > CONTEXTS_APART || marked.has(context));
  }

  /** Says whether the site is new. */
  add(site: Site): boolean {
    if (this.has(site)) return false;
    this.contexts.set(site.source, (this.contexts.get(site.source) ?? new Set<number>()).add(site.context));
    return true;
  }
}

/** What earlier attempts at one call have learnt. Marks only grow, so the restarts end. */
export class Marks {
  /** Variables and allocations that exist at run time from the start. */
  readonly dynamic = new SiteSet();
  /** Allocations that cannot be shared between calls. */
  readonly perCall = new SiteSet();
  /** Loops too long to unroll, and `try` statements that run-time code needs. */
  readonly kept = new SiteSet();
  /** For a recursive function, the arguments that never settle. `this` is the first. */
  readonly varying = new Map<object, Set<number>>();
  /** Functions whose arguments fail to settle only when they come back to the same data. */
  readonly varyingInCycles = new Map<object, Set<number>>();
  /** Functions that are called by name, because they cannot be unfolded. */
  readonly opaque = new Set<object>();
  /** Recursive calls become functions of their own, to keep the output small. */
  splitsRecursion = false;
  steps = 0;
  regExpTime = 0;

  demote(sites: readonly (Site | undefined)[]): never {
    const added = sites.filter((site) => site && this.dynamic.add(site));
    if (added.length === 0) throw new Unsupported('a value must exist at run time, but cannot be built there');
    throw RESTART;
  }
}
