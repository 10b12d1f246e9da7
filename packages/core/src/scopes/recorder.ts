import type { t } from '../babel';
import type { NodeMap } from '../node-map';
import { LAST_ORDER, Scope, type Binding, type BindingKind, type ScopeKind } from './model';
import { Records } from './records';
import type { Reuse } from './reuse';

/** Where a walk stands: it opens scopes, and gives each declaration and use its order. */
export class Recorder {
  protected readonly records: Records;
  protected readonly parents: NodeMap<t.Node>;
  protected order = 0;
  protected scope: Scope;
  /** Declarations whose range of certain initialisation ends with the branch being visited. */
  protected readonly open: Binding[] = [];

  constructor(
    program: t.Program,
    strict: boolean,
    private readonly reuse: Reuse | undefined,
  ) {
    this.records = new Records(program, reuse?.earlier);
    this.parents = this.records.parents;
    this.scope = new Scope('program', program, undefined, 0, strict);
    this.records.scopes.set(program, this.scope);
    this.records.scopeList.push(this.scope);
  }

  /** Takes over what an earlier walk recorded inside a function, if that still holds. */
  protected adopt(node: t.Function): boolean {
    const scope = this.reuse?.adopt(node, this.scope, this.order + 1, this.records);
    if (scope) this.order = scope.end;
    return !!scope;
  }

  protected enter(kind: ScopeKind, node: t.Node, strict = false): Scope {
    const scope = new Scope(kind, node, this.scope, ++this.order, strict || this.scope.strict);
    this.records.scopes.set(node, scope);
    this.records.scopeList.push(scope);
    return (this.scope = scope);
  }

  protected leave(): void {
    this.scope.end = ++this.order;
    this.scope = this.scope.parent ?? this.scope;
  }

  protected use(node: t.Identifier | t.JSXIdentifier, reads: boolean, writes: boolean): void {
    const { scope } = this;
    const { references, uses } = this.records;
    const index = references.length;
    const reference = { index, node, scope, order: ++this.order, reads, writes, binding: undefined, dynamic: false };
    references.push(reference);
    uses.set(node, reference);
  }

  protected declare(identifier: t.Identifier, kind: BindingKind, declaration: t.Node, scope = this.scope): Binding {
    const { name } = identifier;
    const param = scope.kind === 'body' ? scope.parent?.bindings?.get(name) : undefined;
    const earlier = scope.bindings?.get(name);
    if (earlier) {
      if (kind !== 'var' || earlier.kind === 'function') earlier.opaque = true;
      this.use(identifier, false, true);
      return earlier;
    }
    const hoisted = kind === 'function' || kind === 'self' || kind === 'import';
    const binding: Binding = {
      index: this.records.bindings.length,
      name,
      kind,
      scope,
      identifier,
      declaration,
      references: [],
      reassigned: false,
      captured: false,
      reassignedInClosure: false,
      exported: false,
      opaque: false,
      namedInTypes: false,
      initializedFrom: hoisted ? scope.start : ++this.order,
      initializedUntil: LAST_ORDER,
    };
    // `var p` beside a parameter `p` starts with its value, and is one variable or two.
    if (param?.kind === 'param') param.opaque = binding.opaque = true;
    // `catch (e) { var e = 1 }` assigns the catch parameter.
    const nearer = kind === 'var' && scope !== this.scope ? this.scope.lookup(name) : undefined;
    if (nearer?.kind === 'catch') nearer.opaque = binding.opaque = true;
    // `with (o) { var a = 1 }` may assign `o.a` instead.
    for (let at = this.scope; at !== scope && at.parent; at = at.parent) binding.opaque ||= at.dynamic;
    (scope.bindings ??= new Map()).set(name, binding);
    this.records.declared.set(identifier, binding);
    this.records.bindings.push(binding);
    if (!hoisted) this.open.push(binding);
    return binding;
  }

  protected varScope(): Scope {
    let { scope } = this;
    while (scope.parent && scope.kind !== 'body' && scope.kind !== 'function') scope = scope.parent;
    return scope;
  }

  protected thisScope(): Scope {
    let { fn } = this.scope;
    while (fn.parent && fn.node.type === 'ArrowFunctionExpression') fn = fn.parent.fn;
    return fn;
  }

  /** Ends a part that may be skipped: what it declared for a wider scope is uncertain from here on. */
  protected closeBranch(depth: number, owner?: Scope): void {
    while (this.open.length > depth) {
      const binding = this.open.pop();
      if (binding && binding.scope !== owner) binding.initializedUntil = ++this.order;
    }
  }
}
