import { bindingsDeclaredBy, contains, countNodes, Declined, isSubtype, PRIMITIVE } from '@residuum/core';
import { statementListOf, t, unwrap } from '@residuum/core';
import type { Binding, Reference, Scope, Unit } from '@residuum/core';
import { checkCopyable, freeNamesOf, type Capture } from '../captures';
import { checkMovable } from '../movable';
import type { LazyDeclaration } from './declarations';
import { forcingReads, statementLedBy, traceRead, type Read } from './reads';

/**
 * From the cheapest:
 * - `unread`: nothing is left.
 * - `moved`, `inlined`, `assigned`: one read comes before all others, and runs the code without a test.
 * - `flag`: each read that may be the first has a copy of the code.
 * - `closure`: the code stays in one function.
 */
export type Form = 'unread' | 'moved' | 'inlined' | 'assigned' | 'flag' | 'closure';

export interface Plan extends LazyDeclaration {
  readonly form: Form;
  readonly bindings: readonly Binding[];
  readonly forcing: readonly Read[];
  /** For `moved`, the statement before which the declaration goes. */
  readonly destination: t.Node | undefined;
  /** The variables to copy at the declaration. */
  readonly copied: readonly Capture[];
  /** The copies would outlive their use, so they are cleared. */
  readonly releases: boolean;
  /** The scopes in which the code ends up, one for each copy of it. */
  readonly landings: readonly Scope[];
  /** How many other initialisers it ends up inside. */
  readonly depth: number;
}

/** Copies of an initialiser, which multiply along a chain of lazy values, may add this many nodes. */
const MOST_ADDED_NODES = 400;
const DEEPEST_NESTING = 16;

/** Chooses forms. A value's form depends on those of the values that read it, so these are planned first. */
export class Planner {
  readonly plans = new Map<t.Node, Plan>();
  private readonly lazies: Set<t.Node>;
  private readonly lazyNames: Set<Binding>;
  private readonly writes = new Map<Binding, Reference[]>();

  constructor(
    declarations: readonly LazyDeclaration[],
    private readonly unit: Unit,
  ) {
    this.lazies = new Set(declarations.map(({ declarator }) => declarator));
    this.lazyNames = new Set([...this.lazies].flatMap((declarator) => bindingsDeclaredBy(declarator, unit)));
  }

  plan(declaration: LazyDeclaration): Plan {
    const { declarator } = declaration;
    // It stays eager if this throws, and then earlier values are read in it as in any other code.
    this.lazies.delete(declarator);
    const plan = this.choose(declaration);
    this.lazies.add(declarator);
    this.plans.set(declarator, plan);
    return plan;
  }

  private choose(declaration: LazyDeclaration): Plan {
    const { unit } = this;
    const { declarator } = declaration;
    const bindings = bindingsDeclaredBy(declarator, unit);
    const [own] = bindings;
    checkMovable(declarator, unit);
    if (!own || !statementListOf(unit.scopes.parentOf(declaration.statement))) {
      throw new Declined(
        own ? 'it stands in the head of a loop' : 'it declares no name',
        'Declare a name, in a statement of its own.',
      );
    }
    const reads = this.readsOf(bindings, declarator);
    const forcing = forcingReads(reads);
    const plan = { ...declaration, bindings, forcing, destination: undefined, releases: false, landings: [], depth: 0 };
    if (reads.length === 0) return { ...plan, form: 'unread', copied: [] };

    const { captures, globals } = freeNamesOf(declarator, unit);
    const hosts = forcing.map(({ host }) => host && this.plans.get(host));
    const landings = forcing.flatMap(({ reference }, i) => hosts[i]?.landings ?? [reference.scope]);
    const depth = hosts.reduce((most, host) => Math.max(most, host ? host.depth + 1 : 0), 0);
    const isHidden = (name: string): boolean => landings.some((scope) => scope.lookup(name) !== own.scope.lookup(name));
    const needsClosure =
      forcing.some(({ inClosure }, i) => inClosure || hosts[i]?.form === 'closure') ||
      depth > DEEPEST_NESTING ||
      (landings.length - 1) * countNodes(declarator) > MOST_ADDED_NODES ||
      contains(declarator, (node) => this.lazies.has(node)) ||
      globals.some(isHidden) ||
      bindings.some(({ name }) => isHidden(name)) ||
      captures.some((capture) => isHidden(capture.binding.name) && !this.canCopy(capture, own));

    const changing = captures.filter((capture) => capture.varies && (needsClosure || this.changesAfter(capture, own)));
    for (const capture of changing) this.checkChanging(capture, declarator);
    const copied = captures.filter(
      (capture) =>
        changing.includes(capture) ||
        (needsClosure ? this.retains(capture) && this.canCopy(capture, own) : isHidden(capture.binding.name)),
    );
    if (needsClosure) return { ...plan, form: 'closure', copied, landings: [own.scope] };

    const frame = own.scope.fn.node;
    const releases = changing.length > 0 && (!t.isFunction(frame) || !!frame.async || !!frame.generator);
    const placed = { ...plan, copied, releases, landings, depth };
    const [first, second] = forcing;
    if (!first || second || first.inLoop || hosts[0]?.form === 'flag') return { ...placed, form: 'flag' };
    if (releases || bindings.some(({ namedInTypes }) => namedInTypes)) return { ...placed, form: 'assigned' };
    const destination = statementLedBy(first, this.lazyNames, unit);
    if (destination) return { ...placed, form: 'moved', destination };
    const isOnlyUse = own.references.length === 1 && this.canInline(declarator, first.reference);
    return { ...placed, form: isOnlyUse ? 'inlined' : 'assigned' };
  }

  private readsOf(bindings: readonly Binding[], declarator: t.VariableDeclarator): Read[] {
    const { scopes } = this.unit;
    const reads: Read[] = [];
    for (const binding of bindings) {
      const { name, scope } = binding;
      if (binding.exported || binding.opaque)
        throw new Declined(`code outside this file can read \`${name}\``, 'Declare it in a function or a module.');
      if (binding.reassigned) throw new Declined(`\`${name}\` is assigned, which throws`, 'Remove the assignment.');
      for (const reference of binding.references) {
        const read = traceRead(reference, scope.node, this.lazies, this.unit);
        if (!read.inClosure && !scopes.hasRun(binding, reference))
          throw new Declined(`\`${name}\` may be read before its declaration`, 'Move the declaration up.');
        // What its own pattern and closures read is there by the time they run.
        const isDead = read.path.some((node) => node === declarator || this.plans.get(node)?.form === 'unread');
        if (!isDead) reads.push(read);
      }
    }
    return reads.sort((a, b) => a.reference.order - b.reference.order);
  }

  /** Whether the variable may be assigned between the declaration of `own` and the end of its scope. */
  private changesAfter({ binding }: Capture, own: Binding): boolean {
    if (binding.kind === 'import' || binding.opaque || binding.reassignedInClosure) return true;
    if (binding.scope.fn !== own.scope.fn) return binding.reassigned || !this.isSet(binding, own);
    const writes = this.writes.get(binding) ?? binding.references.filter((reference) => reference.writes);
    this.writes.set(binding, writes);
    const isLater = ({ order }: Reference): boolean => own.initializedFrom < order && order < own.scope.end;
    return !this.isSet(binding, own) || writes.some(isLater);
  }

  private isSet(binding: Binding, own: Binding): boolean {
    return this.unit.scopes.hasRun(binding, { scope: own.scope, order: own.initializedFrom });
  }

  private checkChanging(capture: Capture, declarator: t.Node): void {
    const { name } = capture.binding;
    checkCopyable(capture, declarator, this.unit);
    if (capture.references.some(({ node }) => node.type === 'JSXIdentifier'))
      throw new Declined(`the tag \`${name}\` is a variable that changes`, `Copy \`${name}\` to a \`const\` first.`);
  }

  /** Whether a copy made at the declaration can stand for a variable that need not be copied. */
  private canCopy({ binding, references, varies }: Capture, own: Binding): boolean {
    const isStable = !binding.reassigned && !binding.opaque && (binding.kind !== 'var' || varies);
    const hasNoTag = references.every(({ node }) => node.type === 'Identifier');
    return isStable && hasNoTag && !this.lazyNames.has(binding) && this.isSet(binding, own);
  }

  /** The closures of one scope share their variables, so any of them would keep this one's object alive. */
  private retains({ binding, references }: Capture): boolean {
    const isLocal = binding.scope.kind !== 'program' && binding.kind !== 'function' && binding.kind !== 'self';
    return isLocal && !references.every((reference) => isSubtype(this.unit.flow.typeAt(reference), PRIMITIVE));
  }

  /** `v()` is not `a.b()`, `typeof v` is not `typeof missing`, and a class takes its name from its variable. */
  private canInline({ id, init }: t.VariableDeclarator, { node }: Reference): boolean {
    const read = this.unit.scopes.wrapped(node);
    const user = this.unit.scopes.parentOf(read);
    const isCalled = !!user && (('callee' in user && user.callee === read) || user.type === 'TaggedTemplateExpression');
    const isNamed = !init || t.isClass(unwrap(init)) || t.isFunction(unwrap(init));
    return (
      id.type === 'Identifier' && node.type === 'Identifier' && !isCalled && !isNamed && !t.isUnaryExpression(user)
    );
  }
}
