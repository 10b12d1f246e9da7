import type { t } from '../babel';
import type { Binding, Reference, Scope } from '../scopes/model';
import type { Type } from '../types';
import type { Unit } from '../unit';
import { unwrap } from '../walk';
import { ANYTHING, type Fact } from './facts';
import { Junction, type State } from './state';
import type { Summary } from './summaries';
import { valueOf, type Knowledge } from './values';
import { Variables, type FileFacts } from './variables';

export interface FileAnalysis extends FileFacts {
  /** What is known about the function that a call reaches. */
  summaryOf(call: t.CallExpression): Summary | undefined;
}

/** A statement that a `break` or `continue` can aim at. */
export interface JumpTarget {
  readonly kind: 'loop' | 'switch' | 'label';
  readonly labels: readonly string[];
  readonly breaks: Junction;
  readonly continues: Junction;
}

/** What the walk of one function has found, and where it stands. Each node is visited once. */
export class Analysis implements Knowledge {
  readonly unit: Unit;
  readonly variables: Variables;
  readonly reads = new Map<Reference, Fact>();
  /** Tests that always go one way, and `case` clauses that always or never match. */
  readonly outcomes = new Map<t.Node, boolean>();
  /** In a list of statements, the first that cannot be reached. */
  readonly unreachable = new Set<t.Node>();
  /** Calls of type tests that can do nothing but answer. */
  readonly harmless = new Set<t.Node>();
  /** The state in which each nested function is created. */
  readonly closures = new Map<t.Node, State>();
  /** Variables with one use, which sees the fresh value if it runs at most once for each time the declaration does. */
  readonly fresh = new Map<Binding, { readonly type: Type; readonly loop: t.Node | undefined }>();
  readonly freshReads = new Map<Reference, Type>();
  readonly exits = { yes: new Junction(), no: new Junction(), results: [] as (t.Node | undefined)[] };
  /** The enclosing jump targets and `finally` blocks, outermost first. */
  readonly frames: (JumpTarget | t.BlockStatement)[] = [];
  loop: t.Node | undefined = undefined;
  done = false;

  constructor(
    readonly fn: Scope,
    readonly file: FileAnalysis,
  ) {
    this.unit = file.unit;
    this.variables = new Variables(fn, file);
  }

  factAt(reference: Reference): Fact {
    return this.reads.get(reference) ?? ANYTHING;
  }

  outcomeOf(test: t.Node): boolean | undefined {
    return this.outcomes.get(unwrap(test));
  }

  resultOf(call: t.CallExpression): Fact | undefined {
    return this.file.summaryOf(call)?.result;
  }

  /** For an expression that the walk has passed. */
  valueOf(expression: t.Node): Fact {
    return valueOf(expression, this);
  }
}
