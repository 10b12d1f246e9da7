import { Annotations } from './annotations/annotations';
import { t } from './babel';
import { copyTree, keepShorthandHonest, type Substitute } from './code/copy';
import { Names } from './code/names';
import { printedSize } from './code/size';
import { SourceError } from './errors';
import { Flow } from './flow/flow';
import type { NodeMap } from './node-map';
import type { CommonOptions } from './options';
import { Builtins } from './primitives/builtins';
import { Declined, type Outcome, type PassName, type Refusal, type Site } from './report';
import type { Reuse } from './scopes/reuse';
import { Scopes, type FileTraits } from './scopes/scopes';
import type { Type } from './types';
import { childKeys, slotsOf, walk } from './walk';

export interface UnitSettings extends CommonOptions {
  readonly filename?: string;
  readonly pureGetters?: boolean;
}

/** Where a site is, and who asked for it. */
export interface Place {
  readonly pass: PassName;
  readonly node: t.Node;
  readonly annotated?: boolean;
}

interface Analyses {
  readonly scopes: Scopes;
  readonly version: number;
  readonly derived: Map<unknown, unknown>;
  /** The nodes that have had an edit inside them since, or nothing if an edit could be anywhere. */
  edited: Set<t.Node> | undefined;
}

const REPORT_IT = 'The code is left as written. Please report this with the source.';

/**
 * One file with everything the passes share. The analyses are built on first use and describe the
 * tree as it was then: an edit does not update them, and `refresh` drops them if anything changed.
 */
export class Unit {
  readonly program: t.Program;
  readonly annotations: Annotations;
  readonly sites: Site[] = [];
  readonly pureGetters: boolean;
  /** Counts edits, so that callers can tell whether the tree changed. */
  version = 0;
  /** An internal error struck, so the tree may be half edited and must not be used. */
  isDamaged = false;
  /** Whether the pass at work names the place of every edit that it makes. */
  editsAreLocal = false;
  private readonly traits: FileTraits;
  private analysis: Analyses | undefined;
  private reuse: Reuse | undefined;
  private fileNames: Names | undefined;
  private kept: { readonly types: NodeMap<Type>; readonly version: number } | undefined;

  constructor(
    readonly file: t.File,
    public settings: UnitSettings,
    /** The internal errors of earlier tries, by place. They only grow, so starting again ends. */
    readonly failures = new Map<string, string>(),
  ) {
    this.program = file.program;
    this.annotations = new Annotations(file);
    this.pureGetters = settings.pureGetters ?? false;
    const jsxPragmas = (file.comments ?? []).flatMap(({ value }) => /@jsx(?:Frag)?\s+([\w$]+)/.exec(value)?.[1] ?? []);
    this.traits = { filename: settings.filename, jsxPragmas };
  }

  get isTypeScript(): boolean {
    return /\.[cm]?tsx?$/.test(this.settings.filename ?? '');
  }

  get scopes(): Scopes {
    return this.currentAnalysis().scopes;
  }

  get builtins(): Builtins {
    return this.derived(findBuiltins);
  }

  get flow(): Flow {
    return this.derived(Unit.createFlow);
  }

  /** Names that are unique in the whole file. */
  get names(): Names {
    return (this.fileNames ??= Names.forFile(this.scopes));
  }

  /** A further analysis, built once and dropped together with the scopes. */
  derived<T>(build: (unit: Unit) => T): T {
    const { derived } = this.currentAnalysis();
    if (!derived.has(build)) derived.set(build, build(this));
    return derived.get(build) as T;
  }

  /** Says that the tree was edited in place: the children of `parent`, and anything inside `removed`. */
  changed(parent?: t.Node, removed?: t.Node): void {
    this.version++;
    const { analysis } = this;
    const edited = analysis?.edited;
    this.reuse = undefined;
    if (!edited) return;
    let at = this.editsAreLocal ? parent : undefined;
    for (; at && !edited.has(at); at = analysis.scopes.parentOf(at)) edited.add(at);
    if (!at) analysis.edited = undefined;
    else if (removed) walk(removed, (node) => void edited.add(node));
  }

  /** Says that the edits so far left each name that stays with the values it had, so that its type is kept. */
  keepTypes(): void {
    this.kept = { types: this.flow.typesFound(), version: this.version };
  }

  refresh(): void {
    if (!this.analysis || this.analysis.version === this.version) return;
    const { scopes, edited } = this.analysis;
    this.reuse = edited && scopes.reuseOutside(edited);
    this.analysis = this.fileNames = undefined;
  }

  /** A deep copy that keeps its annotations. */
  copy<N extends t.Node>(node: N, substitute?: Substitute): N {
    return copyTree(node, substitute, (from, to) => this.annotations.copy(from, to));
  }

  /** Puts nodes where `node` is. Several statements, or none, get a block where only one fits. */
  replace(node: t.Node, ...replacements: t.Node[]): void {
    const parent = this.scopes.parentOf(node);
    const slots = parent ? slotsOf(parent) : {};
    const holds = (slot: unknown): boolean => slot === node || (Array.isArray(slot) && slot.includes(node));
    const key = parent && childKeys(parent).findLast((name) => holds(slots[name]));
    if (!parent || key === undefined) throw new Error(`the ${node.type} to replace is no longer in the tree`);
    const slot = slots[key];
    let placed = replacements;
    if (Array.isArray(slot)) slot.splice(slot.indexOf(node), 1, ...replacements);
    else {
      if (replacements.length !== 1) placed = [t.blockStatement(replacements as t.Statement[])];
      slots[key] = placed[0];
    }
    for (const replacement of placed) this.scopes.setParent(replacement, parent);
    if (parent.type === 'ObjectProperty' && parent.shorthand) keepShorthandHonest(parent);
    this.changed(parent, node);
  }

  applied(place: Place, { removed = [], added = [], ...outcome }: Outcome): void {
    const size = this.settings.sizes ? { bytesAdded: printedSize(added) - printedSize(removed) } : {};
    this.record(place, { status: 'applied', ...outcome, ...size });
  }

  declined(place: Place, { reason, remedy }: Refusal): void {
    this.record(place, { status: 'declined', reason, remedy });
  }

  /**
   * Runs the work for one site, which may throw `Declined` for as long as it has not edited the tree.
   * After an internal error, the caller starts again on a fresh tree, and the site is then skipped.
   */
  attempt<T>(place: Place, work: () => T): T | undefined {
    const failure = this.failures.size > 0 && this.failures.get(keyOf(place));
    if (failure) return void this.record(place, { status: 'failed', reason: failure, remedy: REPORT_IT });
    try {
      return work();
    } catch (error) {
      if (error instanceof SourceError) throw error;
      if (error instanceof Declined) return void this.declined(place, error);
      this.fail(place, error);
      return undefined;
    }
  }

  private fail(place: Place, error: unknown): void {
    this.isDamaged = true;
    this.failures.set(keyOf(place), `internal error: ${error instanceof Error ? error.stack : String(error)}`);
  }

  private static createFlow(unit: Unit): Flow {
    return new Flow(unit, unit.kept?.version === unit.analysis?.version ? unit.kept?.types : undefined);
  }

  private currentAnalysis(): Analyses {
    if (this.analysis) return this.analysis;
    const { program, reuse, version } = this;
    this.reuse = undefined;
    const scopes = new Scopes(program, this.traits, reuse);
    return (this.analysis = { scopes, version, derived: new Map(), edited: new Set([program]) });
  }

  private record({ pass, node, annotated = false }: Place, rest: Pick<Site, 'status'> & Partial<Site>): void {
    let located: t.Node | undefined = node;
    while (located && !located.loc) located = this.scopes.parentOf(located);
    const { start, end } = located?.loc ?? { start: { line: 1, column: 0 }, end: { line: 1, column: 0 } };
    const position = { line: start.line, column: start.column + 1, endLine: end.line, endColumn: end.column + 1 };
    this.sites.push({ pass, file: this.settings.filename ?? 'unknown', ...position, annotated, ...rest });
  }
}

const keyOf = ({ pass, node }: Place): string => [pass, node.type, node.start, node.end].join();
const findBuiltins = (unit: Unit): Builtins => new Builtins(unit.scopes);
