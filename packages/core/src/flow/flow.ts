import type { t } from '../babel';
import { NodeMap } from '../node-map';
import type { Binding, Reference, Scope } from '../scopes/model';
import { ANY, type Type } from '../types';
import type { Unit } from '../unit';
import { Analysis, type FileAnalysis } from './analysis';
import { ANYTHING, PLAIN_FUNCTION, type Fact } from './facts';
import { Findings } from './findings';
import { Lifetimes } from './lifetimes';
import { walkBody } from './statements';
import { DEFERRED, functionCalled, isDeferred, summarize, type Summary } from './summaries';
import { Writes } from './writes';

/** How many functions are analysed inside one another, each because the one before calls it. */
const MAX_NESTING = 12;
/** The size of a helper, in names and scopes, that is still analysed for the sake of one question. */
const SMALL_HELPER = 40;

/** What is known at the places of one function. */
export interface FunctionFacts {
  valueOf(expression: t.Node): Fact;
  /** Whether a test is always truthy or always falsy, or a `case` always or never matches. */
  outcomeOf(test: t.Node): boolean | undefined;
  readonly unreachable: ReadonlySet<t.Node>;
  readonly harmless: ReadonlySet<t.Node>;
}

/**
 * The types of variables where they are read. A function is analysed when it is first asked about, in one
 * walk. A question that comes back to a function in mid-walk gets the answer that holds at any time.
 */
export class Flow implements FileAnalysis {
  readonly writes: Writes;
  readonly lifetimes: Lifetimes;
  found: Findings;
  private readonly analyses = new Map<Scope, Analysis>();
  private readonly summaries = new Map<t.Node, Summary>();
  private declared: (callee: t.Node) => Summary | undefined = () => undefined;
  private nesting = 0;
  /** A question about one name must not draw in the whole file, but Narrow walks all of it anyway. */
  private followsEveryCall = false;

  constructor(
    readonly unit: Unit,
    /** What `typesFound` gave before some edits that left every value as it was. */
    private readonly earlier?: NodeMap<Type>,
  ) {
    this.writes = new Writes(unit.scopes);
    this.lifetimes = new Lifetimes(unit);
    this.found = new Findings(unit.scopes);
  }

  typeAt(reference: Reference): Type {
    if (!reference.binding || reference.dynamic) return ANY;
    const earlier = this.earlier?.get(reference.node);
    if (earlier !== undefined) return earlier;
    this.analysisOf(reference.scope.fn);
    return this.typeOfRead(reference, this.found.reads[reference.index] ?? this.lifetimes.factAt(reference));
  }

  /** The type at each name in the functions that have been walked. */
  typesFound(): NodeMap<Type> {
    const types = new NodeMap<Type>(this.unit.program);
    for (const { references } of this.unit.scopes.allBindings()) {
      for (const reference of references) {
        const fact = this.found.reads[reference.index];
        if (fact) types.set(reference.node, this.typeOfRead(reference, fact));
      }
    }
    return types;
  }

  /** For the function, class field, static block or program that opens a scope. */
  factsIn(fn: Scope): FunctionFacts {
    if (!this.followsEveryCall && this.analyses.size > 0) this.forget();
    this.followsEveryCall = true;
    return this.analyses.get(fn) ?? this.analyze(fn);
  }

  /** Takes the user's word about the functions that some callees name. */
  declare(summaryOf: (callee: t.Node) => Summary | undefined): void {
    this.declared = summaryOf;
    this.forget();
  }

  summaryOf({ callee }: t.CallExpression): Summary | undefined {
    const fn = functionCalled(callee, this.unit.scopes);
    if (!fn) return isDeferred(callee, this.unit) ? DEFERRED : this.declared(callee);
    let summary = this.summaries.get(fn);
    if (summary) return summary;
    const scope = this.unit.scopes.scopeOf(fn);
    if (!this.followsEveryCall && scope.end - scope.start > SMALL_HELPER) return undefined;
    const analysis = this.analysisOf(scope);
    if (!analysis?.done || this.nesting >= MAX_NESTING) return undefined;
    // Summarising asks for the results of the calls that the function returns.
    analysis.done = false;
    this.nesting++;
    summary = summarize(fn, analysis);
    this.nesting--;
    this.summaries.set(fn, summary);
    return summary;
  }

  inherited(fn: Scope, binding: Binding): Fact | undefined {
    // No test can add to this, so the functions around need not be walked.
    if (this.lifetimes.factOf(binding) === PLAIN_FUNCTION) return undefined;
    for (let inner = fn; inner.parent && inner !== binding.scope.fn; inner = inner.parent.fn) {
      if (inner.node.type === 'FunctionDeclaration') continue;
      const outer = this.analysisOf(inner.parent.fn);
      const fact = outer?.variables.factIn(this.found.closures.get(inner.node), binding);
      if (fact) return fact;
    }
    return undefined;
  }

  private forget(): void {
    this.found = new Findings(this.unit.scopes);
    this.analyses.clear();
    this.summaries.clear();
  }

  private typeOfRead(reference: Reference, { type }: Fact): Type {
    const fresh = reference.binding?.references.length === 1 ? this.found.freshReads.get(reference) : undefined;
    return fresh ?? (type === ANYTHING.type ? ANY : type);
  }

  private analysisOf(fn: Scope): Analysis | undefined {
    return this.analyses.get(fn) ?? (this.nesting < MAX_NESTING ? this.analyze(fn) : undefined);
  }

  private analyze(fn: Scope): Analysis {
    const analysis = new Analysis(fn, this);
    this.analyses.set(fn, analysis);
    this.nesting++;
    try {
      walkBody(analysis);
    } finally {
      this.nesting--;
    }
    analysis.done = true;
    return analysis;
  }
}
