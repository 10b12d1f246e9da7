import type { Effects, Refusal, Type } from '@residuum/core';
import type { Chain, Step } from '../chain/model';
import type { Shape } from './shapes';

/** The elements that pass one point of a chain. */
export interface Stream {
  readonly shape: Shape;
  /** Whether there may be holes among them. */
  readonly sparse: boolean;
}

export interface PlannedStep {
  readonly step: Step;
  readonly input: Stream;
  readonly output: Stream;
  /** Of the step's own operands and callback. */
  readonly effects: Effects;
  /** Whether the loop may be left once this step needs no more elements. */
  readonly mayStop?: boolean;
  /** The chains that a `flatMap` callback gives. */
  readonly inner?: ReadonlyMap<Chain, Plan>;
}

/** A `typeof` check, behind which the rest of a loop is pure. */
export interface Check {
  /** The first step behind it. */
  readonly at: number;
  /** The type wanted of the element, or of some of its parts. */
  readonly wanted: Type | ReadonlyMap<string, Type>;
  readonly stream: Stream;
  /** The same steps in exact order, for the elements from the first one that fails. */
  readonly slow: readonly Segment[];
}

/** Steps that share a loop. */
export interface Segment {
  readonly steps: readonly PlannedStep[];
  readonly output: Stream;
  /** The only step stays a call of the built-in. */
  readonly isNative: boolean;
  readonly check?: Check;
  /** Why the next step needs another loop. */
  readonly cut?: Refusal;
}

export interface Plan {
  readonly chain: Chain;
  readonly segments: readonly Segment[];
  /** Whether the source's elements are computed in the loop, so that its array never exists. */
  readonly isVirtual: boolean;
  /** Whether the loops need a test of the source before them, and the chain as written beside them. */
  readonly isGuarded: boolean;
  /** A chain in the first callback, whose receivers are all tested along with the source. */
  readonly guardedAhead?: Chain;
  /** Whether a range's length is known to be valid. */
  readonly hasValidLength: boolean;
  readonly input: Stream;
  readonly output: Stream;
  readonly effects: Effects;
}
