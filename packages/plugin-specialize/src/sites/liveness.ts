import { constantValue, t, type Binding, type Call } from '@residuum/core';
import type { SourceModule } from '../world/source-module';
import type { Plan } from './plan';

/** Which code goes when some calls are rewritten: their static parts, and the declarations that only those reached. */
export class Liveness {
  private readonly rewritten = new Set<t.Node>();
  private readonly kept = new Set<t.Node>();
  private readonly named = new Set<Binding>();
  private readonly dead = new Map<t.Node, Binding>();

  constructor(private readonly main: SourceModule) {}

  add(call: Call, { passed, spread, bindings }: Plan): void {
    this.rewritten.add(call);
    for (const node of spread) this.kept.add(node);
    for (const part of passed) void ('node' in part ? this.kept.add(part.node) : this.named.add(part.guard));
    for (const binding of bindings) this.named.add(binding);
  }

  /** Whether the node is in a static part of a rewritten call. */
  isConsumed(node: t.Node): boolean {
    let isKept = false;
    for (const ancestor of this.main.ancestors(node)) {
      if (ancestor !== node && this.rewritten.has(ancestor)) {
        if (!isKept) return true;
        isKept = false;
      }
      isKept ||= this.kept.has(ancestor);
    }
    return false;
  }

  isGone(node: t.Node): boolean {
    return this.isConsumed(node) || this.main.isInside(node, (ancestor) => this.dead.has(ancestor));
  }

  /** A constant runs code, so it counts as gone only if its whole statement can go. */
  private standsAlone({ declaration, identifier, namedInTypes }: Binding): boolean {
    const statement = this.main.scopes.parentOf(declaration);
    const isPlain = t.isVariableDeclarator(declaration) && declaration.id === identifier && !namedInTypes;
    return isPlain && t.isVariableDeclaration(statement) && statement.declarations.length === 1;
  }

  /** Starts from the functions and idle constants that evaluation met, and takes out those that live code still reaches. */
  findDead(met: Iterable<Binding>, idle: ReadonlySet<t.Node>): Binding[] {
    const { main, dead } = this;
    for (const binding of met) {
      const isOwn =
        main.scopes.bindingOf(binding.identifier) === binding &&
        !binding.exported &&
        !binding.opaque &&
        !this.named.has(binding);
      const value = isOwn ? constantValue(binding.identifier, main.unit) : undefined;
      const isAlias =
        t.isIdentifier(value) && value !== binding.identifier && main.scopes.bindingOf(value)?.kind === 'function';
      if (t.isFunction(value) || isAlias || (isOwn && idle.has(binding.declaration) && this.standsAlone(binding)))
        dead.set(binding.declaration, binding);
    }
    for (let again = true; again;) {
      again = false;
      for (const [node, { references }] of dead) {
        if (references.some((reference) => !this.isGone(reference.node))) again = dead.delete(node);
      }
    }
    return [...dead.values()];
  }
}
