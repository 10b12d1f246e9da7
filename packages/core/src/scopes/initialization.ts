import { LAST_ORDER, type Binding, type Reference, type Scope } from './model';

/** A moment in the run of the function that owns a scope. */
export type Moment = Pick<Reference, 'scope' | 'order'>;

/** The outermost function around `scope` that is nested inside `owner`. */
function nestedFunction(scope: Scope, owner: Scope): Scope | undefined {
  let { fn } = scope;
  if (fn === owner) return undefined;
  while (fn.parent && fn.parent.fn !== owner) fn = fn.parent.fn;
  return fn;
}

const isSetAt = (binding: Binding, order: number): boolean =>
  binding.initializedFrom < order && order < binding.initializedUntil;

/**
 * Proves that a declaration has run before a use. A function expression cannot run before it is
 * created. A function declaration is hoisted, but cannot run before its name is first used.
 */
export class Initialization {
  private readonly earliestRuns = new Map<Scope, Map<Scope, number>>();
  private readonly hoisted = new Map<Scope, { fn: Scope; binding: Binding | undefined }[]>();

  constructor(
    functions: Iterable<{ fn: Scope; binding: Binding | undefined }>,
    /** An importer in a cycle can call an exported function before the module's body starts. */
    private readonly exportsRunEarly: boolean,
  ) {
    for (const entry of functions) {
      const owner = entry.fn.parent?.fn ?? entry.fn;
      const siblings = this.hoisted.get(owner);
      if (siblings) siblings.push(entry);
      else this.hoisted.set(owner, [entry]);
    }
  }

  hasRun(binding: Binding, { scope, order }: Moment): boolean {
    if (binding.kind === 'import') return false;
    if (binding.kind === 'function' || binding.kind === 'self') return true;
    const fn = nestedFunction(scope, binding.scope.fn);
    if (!fn) return isSetAt(binding, order);
    if (fn.node.type !== 'FunctionDeclaration') return isSetAt(binding, fn.start);
    if (fn.parent && isSetAt(binding, fn.parent.start)) return true;
    const earliest = this.earliestRunsIn(binding.scope.fn).get(fn) ?? Infinity;
    return binding.initializedUntil >= LAST_ORDER && binding.initializedFrom < earliest;
  }

  private earliestRunsIn(owner: Scope): Map<Scope, number> {
    const known = this.earliestRuns.get(owner);
    if (known) return known;
    const starts: [Scope, number][] = [];
    const callees = new Map<Scope, Scope[]>();
    for (const { fn, binding } of this.hoisted.get(owner) ?? []) {
      if (binding?.opaque || ((!binding || binding.exported) && this.exportsRunEarly)) starts.push([fn, 0]);
      // Of the uses outside function declarations, only the first matters.
      let first = LAST_ORDER;
      let previous: Scope | undefined;
      for (const reference of binding?.references ?? []) {
        const user = nestedFunction(reference.scope, owner);
        if (user?.node.type !== 'FunctionDeclaration') first = Math.min(first, user?.start ?? reference.order);
        else if (user !== previous && !callees.get(user)?.push(fn)) callees.set(user, [fn]);
        previous = user;
      }
      if (first !== LAST_ORDER) starts.push([fn, first]);
    }
    const runs = new Map<Scope, number>();
    for (const [start, order] of starts.sort((a, b) => a[1] - b[1])) {
      const reached = [start];
      for (const fn of reached) {
        if (runs.has(fn)) continue;
        runs.set(fn, order);
        for (const callee of callees.get(fn) ?? []) reached.push(callee);
      }
    }
    this.earliestRuns.set(owner, runs);
    return runs;
  }
}
