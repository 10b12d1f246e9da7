import type { t } from '../babel';
import type { Binding, Reference } from '../scopes/model';
import type { Scopes } from '../scopes/scopes';
import type { Type } from '../types';
import type { Fact } from './facts';
import type { State } from './state';

/** What the walks of all the functions of a file have found. */
export class Findings {
  /** By `Reference.index`. */
  readonly reads: (Fact | undefined)[];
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

  constructor(scopes: Scopes) {
    this.reads = scopes.tableOfReferences();
  }
}
