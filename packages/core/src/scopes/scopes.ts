import { t } from '../babel';
import { isWrapper, type Call } from '../walk';
import { Collector } from './collector';
import { Initialization, type Moment } from './initialization';
import type { Binding, Reference, Scope } from './model';
import type { Records } from './records';
import { Reuse } from './reuse';
import { hasModuleSyntax, hasUseStrict, loadsModules } from './syntax';

/** Names that compiled JSX may call, though the source does not mention them. */
const JSX_FACTORIES = ['React', 'Preact', 'preact', 'h', 'm', 'jsx', 'createElement', 'Fragment'];

export interface FileTraits {
  readonly filename: string | undefined;
  /** Factories named by `@jsx` and `@jsxFrag` comments. */
  readonly jsxPragmas: readonly string[];
}

/** Parents, scopes, bindings and references of a program, as it was when this was built. */
export class Scopes {
  readonly program: Scope;
  /** References to names that the file does not declare. */
  readonly globals = new Map<string, Reference[]>();
  /** Every call and tagged template, parents first. */
  readonly calls: readonly (Call | t.TaggedTemplateExpression)[];
  readonly hasJsx: boolean;
  private readonly collected: Records;
  private readonly initializations: Initialization[] = [];

  constructor(
    private readonly root: t.Program,
    traits: FileTraits,
    reuse?: Reuse,
  ) {
    const isModule = /\.m[jt]s$/.test(traits.filename ?? '') || hasModuleSyntax(root);
    this.collected = new Collector(root, isModule || hasUseStrict(root), reuse).collect(root);
    reuse?.dropLeftovers(this.collected);
    this.program = this.scopeOf(root);
    this.calls = this.collected.calls.map(({ node }) => node);
    this.hasJsx = this.collected.hasJsx;
    this.markBlockFunctions();
    for (const reference of this.collected.references) if (!reference.binding) this.resolve(reference);
    this.markHiddenUses(traits);
    if (root.sourceType === 'script' && !this.isCommonJs(traits)) this.markScriptGlobals();
  }

  /** Hands the records on to the next analysis, after which this one must not be used. */
  reuseOutside(edited: ReadonlySet<t.Node>): Reuse | undefined {
    // A function in a block changes what names mean in the functions beside it.
    return this.collected.blockFunctions.length > 0 ? undefined : new Reuse(this.collected, edited);
  }

  parentOf(node: t.Node): t.Node | undefined {
    return this.collected.parents.get(node);
  }

  /** The node with the casts and parentheses around it. */
  wrapped(node: t.Node): t.Node {
    const parent = this.parentOf(node);
    return parent && isWrapper(parent) ? this.wrapped(parent) : node;
  }

  /** Keeps `parentOf` and `scopeAt` true after an edit. */
  setParent(node: t.Node, parent: t.Node): void {
    this.collected.parents.set(node, parent);
  }

  /** The scope that a program, function, block, loop, switch, catch clause or class opens. */
  scopeOf(node: t.Node): Scope {
    const scope = this.collected.scopes.get(node);
    if (!scope) throw new Error(`a ${node.type} opens no scope, or is newer than the analysis`);
    return scope;
  }

  /** The scope in which a node is evaluated. */
  scopeAt(node: t.Node): Scope {
    for (let child = node, parent = this.parentOf(node); parent; child = parent, parent = this.parentOf(parent)) {
      const scope = this.collected.scopes.get(parent);
      if (scope && !isEvaluatedOutside(child, parent)) return scope;
    }
    return this.program;
  }

  allScopes(): Iterable<Scope> {
    return this.collected.scopeList;
  }

  allBindings(): Iterable<Binding> {
    return this.collected.bindings;
  }

  /** An array with a place for each `Binding.index`. */
  tableOfBindings<Value>(): (Value | undefined)[] {
    return new Array<undefined>(this.collected.bindings.length).fill(undefined);
  }

  /** The same for each `Reference.index`. */
  tableOfReferences<Value>(): (Value | undefined)[] {
    return new Array<undefined>(this.collected.references.length).fill(undefined);
  }

  referenceOf(node: t.Node): Reference | undefined {
    return this.collected.uses.get(node);
  }

  /** The binding that an identifier declares or refers to. */
  bindingOf(node: t.Node): Binding | undefined {
    return this.collected.uses.get(node)?.binding ?? this.collected.declared.get(node);
  }

  /** The name of the global that a node certainly refers to. */
  globalName(node: t.Node): string | undefined {
    const reference = node.type === 'Identifier' ? this.collected.uses.get(node) : undefined;
    return reference && !reference.binding && !reference.dynamic ? reference.node.name : undefined;
  }

  /** Whether the declaration has certainly run by then: no dead zone, and no `var` still undefined. */
  hasRun(binding: Binding, moment: Moment, mayBeInCycle = true): boolean {
    const proofs = this.initializations;
    const proof = (proofs[Number(mayBeInCycle)] ??= new Initialization(
      this.functionDeclarations(),
      mayBeInCycle && loadsModules(this.root),
    ));
    return proof.hasRun(binding, moment);
  }

  /** Whether using the name can neither throw nor reach the getter of a `with` object or a global. */
  isSafeToRead(reference: Reference): boolean {
    const { binding } = reference;
    return !!binding && !reference.dynamic && (binding.kind === 'var' || this.hasRun(binding, reference));
  }

  private *functionDeclarations(): Iterable<{ fn: Scope; binding: Binding | undefined }> {
    for (const fn of this.allScopes()) {
      if (fn.node.type === 'FunctionDeclaration')
        yield { fn, binding: fn.node.id ? this.bindingOf(fn.node.id) : undefined };
    }
  }

  private resolve(reference: Reference): void {
    const { name } = reference.node;
    for (let scope: Scope | undefined = reference.scope; scope; scope = scope.parent) {
      const binding = scope.bindings?.get(name);
      if (binding) return this.link(reference, binding);
      if (scope.dynamic) reference.dynamic = true;
      if (name === 'arguments' && scope.usesArguments && scope.parent) return;
    }
    if (!this.globals.get(name)?.push(reference)) this.globals.set(name, [reference]);
  }

  private link(reference: Reference, binding: Binding): void {
    reference.binding = binding;
    // `export { f }` evaluates nothing.
    if (binding.scope === this.program && this.parentOf(reference.node)?.type === 'ExportSpecifier') {
      binding.exported = true;
      return;
    }
    const nested = reference.scope.fn !== binding.scope.fn;
    binding.references.push(reference);
    if (nested) binding.captured = true;
    if (reference.dynamic) binding.opaque = true;
    if (reference.writes) {
      binding.reassigned = true;
      if (nested) binding.reassignedInClosure = true;
    }
  }

  /** In sloppy code, `{ function f() {} }` also assigns a `var f` of the enclosing function. */
  private markBlockFunctions(): void {
    for (const binding of this.collected.blockFunctions) {
      binding.opaque = true;
      const outer = binding.scope.parent?.lookup(binding.name);
      if (outer) outer.opaque = true;
    }
    if (this.collected.blockFunctions.length === 0) return;
    const byName = groupByName(this.collected.blockFunctions);
    for (const reference of this.collected.references) {
      const candidates = byName.get(reference.node.name);
      if (candidates?.some(({ scope }) => scope.fn.encloses(reference.scope) && !scope.encloses(reference.scope))) {
        reference.dynamic = true;
      }
    }
  }

  private markHiddenUses(traits: FileTraits): void {
    for (const { name, scope } of this.collected.typeNames) {
      const binding = scope.lookup(name);
      if (binding) binding.namedInTypes = true;
    }
    const factories = new Set([...JSX_FACTORIES, ...traits.jsxPragmas]);
    for (const binding of this.allBindings()) {
      const { scope, kind, declaration } = binding;
      if (scope.seenByEval || (kind === 'param' && scope.usesArguments && !scope.strict)) binding.opaque = true;
      if (this.hasJsx && factories.has(binding.name) && (scope === this.program || binding.references.length === 0))
        binding.exported = true;
      if (kind === 'param' || !holdsExports(scope)) continue;
      const statement = declaration.type === 'VariableDeclarator' ? this.parentOf(declaration) : declaration;
      if (statement && t.isExportDeclaration(this.parentOf(statement))) {
        binding.exported = true;
        if (scope !== this.program) binding.opaque = true;
      }
    }
  }

  /** A script that asks `typeof module` also expects to run in a browser. */
  private isCommonJs({ filename }: FileTraits): boolean {
    const uses = ['require', 'module', 'exports'].flatMap((name) => this.globals.get(name) ?? []);
    const asked = uses.some(({ node }) => this.parentOf(node)?.type === 'UnaryExpression');
    return /\.c[jt]s$/.test(filename ?? '') || (uses.length > 0 && !asked);
  }

  private markScriptGlobals(): void {
    for (const binding of this.program.bindings?.values() ?? []) {
      binding.exported = true;
      if (binding.kind !== 'const') binding.opaque = true;
    }
  }
}

/** A namespace's body is the only other place for an `export`. */
const holdsExports = ({ kind, node }: Scope): boolean => kind === 'program' || node.type === 'TSModuleBlock';

function groupByName(bindings: Binding[]): Map<string, Binding[]> {
  const groups = new Map<string, Binding[]>();
  for (const binding of bindings) if (!groups.get(binding.name)?.push(binding)) groups.set(binding.name, [binding]);
  return groups;
}

function isEvaluatedOutside(child: t.Node, parent: t.Node): boolean {
  if (child.type === 'Decorator') return true;
  if (parent.type === 'SwitchStatement') return parent.discriminant === child;
  if (parent.type === 'WithStatement') return parent.object === child;
  return 'key' in parent && parent.key === child;
}
