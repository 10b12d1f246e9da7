import { COUNT, type OptionRules } from '@residuum/core';

/** Bounds on the work for one call. Past one, a loop stays a loop, or else the call stays. */
export interface Limits {
  /** Evaluation steps. A single loop may use a third of them. */
  readonly maxSteps: number;
  /** Nested calls. */
  readonly maxDepth: number;
  /** Characters in one string, or elements in one array, built at compile time. */
  readonly maxLength: number;
  /** Run-time operations in the output. A single loop or function may unroll into a third of them. */
  readonly maxSize: number;
  /** Milliseconds for one regular-expression match. */
  readonly maxRegExpTime: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxSteps: 2_000_000,
  maxDepth: 200,
  maxLength: 100_000,
  maxSize: 9_000,
  maxRegExpTime: 200,
};

export const LIMIT_RULES: OptionRules<Limits> = {
  maxSteps: COUNT,
  maxDepth: COUNT,
  maxLength: COUNT,
  maxSize: COUNT,
  maxRegExpTime: COUNT,
};
