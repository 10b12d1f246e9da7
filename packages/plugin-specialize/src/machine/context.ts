import type { t } from '@residuum/core';
import type { Join } from './joins';
import type { Slot } from './store';
import type { Obj, Value } from './values';

/** What surrounds the code being evaluated. */
export interface Context {
  readonly call?: Activation;
  /** Where `break`, `continue`, `return` and `throw` lead, innermost first. */
  readonly exits?: Exit;
  /** Slots born before this time must not be written: the code may run at any time, or stop at any point. */
  readonly fence: number;
  /** The run-time function whose body is being made. */
  readonly body?: Body;
  /** Outermost first. */
  readonly loops: readonly ActiveLoop[];
}

export interface Activation {
  readonly fn: Obj;
  readonly self: Value;
  readonly args: readonly Value[];
  readonly caller: Activation | undefined;
  readonly depth: number;
  /** Tells this stack of calls from others. */
  readonly hash: number;
  readonly start: number;
  readonly forksBefore: number;
  /** The birth of the oldest slot written during the call. */
  oldestWrite: number;
  /** It is being unfolded, and can be made again as a run-time function. */
  readonly canRestart: boolean;
  /** What it has yielded, if it is a generator that runs at once. */
  readonly items?: Value[];
}

export type Exit = { readonly outer: Exit | undefined } & (
  | { readonly kind: 'break' | 'continue'; readonly labels: readonly (string | undefined)[]; readonly join: Join }
  /** Without a join, the function exists at run time and really returns. */
  | { readonly kind: 'return'; readonly join: Join | undefined }
  /** Without a join, a run-time `try` catches. */
  | { readonly kind: 'catch'; readonly join: Join | undefined }
  | { readonly kind: 'finally'; readonly run: () => boolean }
);

export interface Body {
  readonly start: number;
  readonly outer: Body | undefined;
  /** The older slots that it depends on. */
  readonly reads: Map<Slot, unknown>;
  readonly node: t.Node;
}

export interface ActiveLoop {
  readonly start: number;
  readonly staysLoop: boolean;
  /** The older slots written in it, with their states before that. */
  readonly written: Map<Slot, unknown>;
}
