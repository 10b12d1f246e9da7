import type { t } from '../babel';
import { NodeMap } from '../node-map';
import type { Call } from '../walk';
import type { Binding, Reference, Scope } from './model';

/** What a walk of a file records. The lists are in the order of the walk. */
export class Records {
  readonly parents: NodeMap<t.Node>;
  readonly scopes: NodeMap<Scope>;
  readonly declared: NodeMap<Binding>;
  readonly uses: NodeMap<Reference>;
  readonly scopeList: Scope[] = [];
  readonly bindings: Binding[] = [];
  readonly references: Reference[] = [];
  readonly calls: { readonly node: Call | t.TaggedTemplateExpression; order: number }[] = [];
  readonly typeNames: { readonly name: string; readonly scope: Scope; order: number }[] = [];
  /** Functions declared in a block of code that may be sloppy, where they also act as `var`s. */
  readonly blockFunctions: Binding[] = [];
  hasJsx: boolean;

  constructor(program: t.Program, earlier: Records | undefined) {
    this.parents = earlier?.parents ?? new NodeMap(program);
    this.scopes = earlier?.scopes ?? new NodeMap(program);
    this.declared = earlier?.declared ?? new NodeMap(program);
    this.uses = earlier?.uses ?? new NodeMap(program);
    this.hasJsx = earlier?.hasJsx ?? false;
  }
}
