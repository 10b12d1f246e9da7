import type { Binding, t, Type } from '@residuum/core';

/** The source of a callback. The body of a for-of loop counts as one. */
export interface Lambda {
  readonly params: readonly t.Node[];
  readonly body: t.Expression | t.Statement;
}

export interface Callback {
  readonly node: t.Node;
  /**
   * - `inline`: its body is copied into the loop.
   * - `builtin`: a function of one argument such as `Boolean`, called by its name.
   * - `value`: evaluated once, and called for each element.
   */
  readonly form: 'inline' | 'builtin' | 'value';
  /** Given when a call is known to run this code to its end. */
  readonly lambda?: Lambda;
  /** How many arguments it can see. */
  readonly arity: number;
  readonly isFunction: boolean;
  readonly thisArg?: t.Expression;
}

/** What the body of a `flatMap` callback gives. */
export type Yield =
  | { readonly kind: 'items'; readonly items: readonly t.Expression[] }
  | { readonly kind: 'choice'; readonly test: t.Expression; readonly yes: Yield; readonly no: Yield }
  | { readonly kind: 'chain'; readonly chain: Chain }
  | { readonly kind: 'unknown'; readonly node: t.Expression };

export type CallbackKind = 'map' | 'filter' | 'forEach' | 'some' | 'every' | 'find' | 'findIndex';
export type PlainKind = 'flat' | 'length' | 'first' | 'spread' | 'Set' | 'Map' | 'fromEntries' | 'max' | 'min';

export type Operation =
  | { readonly kind: CallbackKind | 'forOf'; readonly callback: Callback }
  | { readonly kind: 'flatMap'; readonly callback: Callback; readonly yields?: Yield }
  | { readonly kind: 'reduce'; readonly callback: Callback }
  | { readonly kind: 'slice'; readonly start: number; readonly end: number }
  /** `native` needs the whole array, as `sort` does, and stays a call. */
  | { readonly kind: PlainKind | 'concat' | 'join' | 'includes' | 'native' };

/** One link of a chain. */
export type Step = Operation & {
  /** As the source spells it: `filter`, `new Set`. */
  readonly name: string;
  /** The chain up to and including this link. */
  readonly node: t.Node;
  /** The expression that it works on. */
  readonly object: t.Expression;
  /** Its arguments, apart from the callback and its `this`. */
  readonly operands: readonly t.Expression[];
  /** The `const`, used only here, that `object` names. */
  readonly through?: t.VariableDeclaration;
};

export type Source =
  /** May be anything, so it needs a guard. */
  | { readonly kind: 'unknown'; readonly node: t.Expression }
  /** A plain array that no other code has seen. */
  | { readonly kind: 'fresh'; readonly node: t.Expression; readonly sparse: boolean; readonly elements: Type }
  | Entries
  | Collection
  | Range;

/** `Object.entries(owner)` */
export interface Entries {
  readonly kind: 'entries';
  readonly node: t.Expression;
  readonly owner: t.Expression;
}

/** `[...owner]` or `Array.from(owner.values(), f)`, where the owner may be a Set, a Map or an array. */
export interface Collection {
  readonly kind: 'collection';
  readonly node: t.Expression;
  readonly owner: t.Expression;
  readonly method: 'keys' | 'values' | 'entries' | 'iterator';
  /** The second argument of `Array.from`. */
  readonly mapper?: Step;
}

/** `length` times `undefined`, or the indexes themselves. */
export interface Range {
  readonly kind: 'range';
  readonly node: t.Expression;
  readonly length: t.Expression;
  /** Which of `Array.from({ length })` and `Array(length)` says what an odd length means. */
  readonly madeBy: 'from' | 'Array';
  readonly givesIndexes: boolean;
  /** The second argument of `Array.from`, or the `map` inside a helper. */
  readonly mapper?: Step;
  /** A function of this file, such as `range(n)`, whose body is the range. */
  readonly helper?: {
    readonly body: t.Expression;
    readonly args: readonly { readonly binding: Binding; readonly value: t.Expression | undefined }[];
  };
}

export interface Chain {
  readonly source: Source;
  readonly steps: readonly Step[];
}

/** The step that a source brings with it. */
export const mapperOf = (source: Source): Step | undefined => ('mapper' in source ? source.mapper : undefined);

const STAGES = new Set(['map', 'filter', 'flatMap', 'flat', 'concat', 'slice', 'native']);

/** A stage gives an array. Any other step ends its chain. */
export const isStage = ({ kind }: Operation): boolean => STAGES.has(kind);

export const callbackOf = (step: Operation): Callback | undefined => ('callback' in step ? step.callback : undefined);

/** Where the element stands among a callback's arguments. The index and the array follow it. */
export const elementPosition = ({ kind }: Operation): number => (kind === 'reduce' ? 1 : 0);

export const seesIndex = (step: Step): boolean => (callbackOf(step)?.arity ?? 0) > elementPosition(step) + 1;

export const seesArray = (step: Step): boolean => (callbackOf(step)?.arity ?? 0) > elementPosition(step) + 2;

const HOLE_READERS = new Set('find findIndex includes first spread Set max min forOf'.split(' '));

/** Whether a hole counts as `undefined` for the step. */
export const readsHoles = ({ kind }: Operation): boolean => HOLE_READERS.has(kind);

export const rootOf = ({ source, steps }: Chain): t.Node => steps.at(-1)?.node ?? source.node;
