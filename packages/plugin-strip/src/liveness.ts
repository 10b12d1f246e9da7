import { definitionOf, t, type Binding, type Unit } from '@residuum/core';
import type { Effect } from './residue';

/** How a piece of code is taken out. */
export type Role = 'statement' | 'declarator' | 'operand' | 'argument' | 'initial value' | 'part';

/** Code that goes, but for its effects, unless something turns out to need it. */
export interface Candidate {
  readonly role: Role;
  readonly nodes: readonly t.Node[];
  /** What the report calls it. */
  readonly what: string;
  /** The branch that decides whether this runs. It is needed as soon as anything inside it stays. */
  readonly region?: Candidate;
  /** The effects that must stay, or nothing if all of it must. */
  reduce(): readonly Effect[] | undefined;
  /** Marks what it needs when all of it stays. */
  visit(): void;
  isKept?: boolean;
  effects?: readonly Effect[];
}

const CANNOT_BE_FACTORY = /^(Array|Template)\w+|Literal$/;

/** A later plugin may compile JSX to calls of any top-level name, which the source need not mention. */
function mayBeJsxFactory(binding: Binding, unit: Unit): boolean {
  const { scopes, annotations } = unit;
  if (!scopes.hasJsx || binding.scope !== scopes.program) return false;
  const definition = definitionOf(binding);
  const own = t.isFunction(definition) || t.isClass(definition) ? scopes.scopeOf(definition) : undefined;
  if (binding.references.some(({ scope, reads }) => reads && !own?.encloses(scope))) return false;
  if (!definition || /frag/i.test(binding.name)) return true;
  const isData = (node: t.Node): boolean =>
    node.type === 'ObjectExpression'
      ? node.properties.every((property) => property.type === 'ObjectProperty' && isData(property.value))
      : CANNOT_BE_FACTORY.test(node.type);
  return !isData(definition) && !annotations.on(definition, 'specialize');
}

/** Whether something other than the references in this file needs a variable. */
export const isPinned = (binding: Binding, unit: Unit): boolean =>
  binding.exported ||
  binding.opaque ||
  binding.namedInTypes ||
  binding.kind === 'import' ||
  binding.kind === 'using' ||
  mayBeJsxFactory(binding, unit);

/**
 * Every variable starts out unused and every candidate removable; marks only grow. A candidate is
 * reduced at most once and visited at most once, so the work is linear and cycles need no care.
 */
export class Liveness {
  private readonly used: (boolean | undefined)[];
  private readonly waiting: (Candidate[] | undefined)[];
  private readonly undecided: Candidate[] = [];
  private readonly toVisit: Candidate[] = [];

  constructor(private readonly unit: Unit) {
    this.used = unit.scopes.tableOfBindings();
    this.waiting = unit.scopes.tableOfBindings();
  }

  isUsed(binding: Binding): boolean {
    return (this.used[binding.index] ??= isPinned(binding, this.unit));
  }

  use(binding: Binding): void {
    if (this.used[binding.index]) return;
    this.used[binding.index] = true;
    for (const candidate of this.waiting[binding.index] ?? []) this.keep(candidate);
  }

  /** Offers code that can go as long as these variables are unused. */
  offer(candidate: Candidate, bindings: readonly Binding[] = []): Candidate {
    this.undecided.push(candidate);
    for (const binding of bindings) this.keepIfUsed(candidate, binding);
    return candidate;
  }

  keepIfUsed(candidate: Candidate, binding: Binding): void {
    if (this.isUsed(binding)) this.keep(candidate);
    else if (!this.waiting[binding.index]?.push(candidate)) this.waiting[binding.index] = [candidate];
  }

  keep(innermost: Candidate | undefined): void {
    for (let candidate = innermost; candidate && !candidate.isKept; candidate = candidate.region) {
      candidate.isKept = true;
      this.toVisit.push(candidate);
    }
  }

  /** Reduces a candidate only when nothing else is left to mark, and later code first: most are kept by then. */
  solve(reduce: (candidate: Candidate) => void): Candidate[] {
    const reduced: Candidate[] = [];
    for (;;) {
      for (let kept = this.toVisit.pop(); kept; kept = this.toVisit.pop()) kept.visit();
      const candidate = this.undecided.pop();
      if (!candidate) return reduced.filter(({ isKept, region }) => !isKept && (!region || region.isKept));
      if (candidate.isKept) continue;
      reduce(candidate);
      reduced.push(candidate);
    }
  }
}
