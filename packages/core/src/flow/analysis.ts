import type { t } from '../babel';
import type { Reference, Scope } from '../scopes/model';
import type { Unit } from '../unit';
import { unwrap } from '../walk';
import { ANYTHING, type Fact } from './facts';
import type { Findings } from './findings';
import { Junction } from './state';
import type { Summary } from './summaries';
import { valueOf, type Knowledge } from './values';
import { Variables, type FileFacts } from './variables';

export interface FileAnalysis extends FileFacts {
  readonly found: Findings;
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

/** Where the walk of one function stands. Each node is visited once. */
export class Analysis implements Knowledge {
  readonly unit: Unit;
  readonly variables: Variables;
  readonly found: Findings;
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
    this.found = file.found;
    this.variables = new Variables(fn, file);
  }

  get unreachable(): ReadonlySet<t.Node> {
    return this.found.unreachable;
  }

  get harmless(): ReadonlySet<t.Node> {
    return this.found.harmless;
  }

  factAt(reference: Reference): Fact {
    return this.found.reads[reference.index] ?? ANYTHING;
  }

  outcomeOf(test: t.Node): boolean | undefined {
    return this.found.outcomes.get(unwrap(test));
  }

  resultOf(call: t.CallExpression): Fact | undefined {
    return this.file.summaryOf(call)?.result;
  }

  /** For an expression that the walk has passed. */
  valueOf(expression: t.Node): Fact {
    return valueOf(expression, this);
  }
}
