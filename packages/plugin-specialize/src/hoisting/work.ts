import { contains, Declined, forEachChild, isCall, isMember, isWriteTarget, statementListOf, t } from '@residuum/core';
import { ANY_DEPTH, describe, isSubtype, PRIMITIVE } from '@residuum/core';
import type { Binding, Footprint, Freshness, Unit } from '@residuum/core';
import { callbackUse, type Guard } from './guards';
import type { Mention } from './helpers';
import { Invariants, isWorthKeeping } from './invariants';
import { protect, type Protection } from './protection';
import { ReadOnlyProof } from './read-only';
import { RunFinder, type Run } from './runs';

/**
 * When a result may be kept:
 * - `primitive`: if it is one. Code in another file may give a new object each time.
 * - `not-global`, `not-sticky`: if the regular expression has no state that its uses would see.
 */
export type Condition = 'always' | 'primitive' | 'not-global' | 'not-sticky';

export interface Piece {
  /** It stands in a loop or a callback of the function, so even one call can use its result again. */
  readonly repeats: boolean;
}

export interface KeptExpression extends Piece {
  readonly condition: Condition;
}

/** What a function does with its named arguments alone. */
export interface Work extends Protection {
  readonly fn: t.Function;
  readonly inputs: ReadonlyMap<Binding, t.Node>;
  readonly expressions: ReadonlyMap<t.Node, KeptExpression>;
  /** By the block that holds them. */
  readonly runs: ReadonlyMap<t.Node, readonly (Run & Piece)[]>;
  /** All the expressions and statements. */
  readonly parts: ReadonlySet<t.Node>;
}

export function findWork(fn: t.Function, names: readonly string[], unit: Unit): Work {
  const scope = unit.scopes.scopeOf(fn);
  if (fn.async || fn.generator) {
    throw new Declined(
      'the function is async or a generator, so its body may run after the arguments have changed',
      'Move the work on those arguments to a plain function.',
    );
  }
  const own = fn.type === 'FunctionExpression' && fn.id ? unit.scopes.bindingOf(fn.id) : undefined;
  if (scope.usesArguments || scope.seenByEval || own?.references.length) {
    throw new Declined(
      'the function uses `arguments`, `eval` or its own name as an expression',
      'Use named parameters, and the name that the function is declared under.',
    );
  }
  const search = new Search(fn, new Invariants(fn, names, unit), unit);
  if (search.parts.size > 0) return search;
  throw new Declined(
    `no work on ${listed(names)} alone can be kept: there is none, it has effects, it reads something that changes, or it makes an object that is changed or let out`,
    'Compute what depends on those arguments alone in expressions of its own, and only read the results.',
  );
}

export const listed = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(' and ');

class Search implements Work {
  readonly inputs: ReadonlyMap<Binding, t.Node>;
  readonly expressions = new Map<t.Node, KeptExpression>();
  readonly runs = new Map<t.Node, (Run & Piece)[]>();
  readonly guards: Guard[] = [];
  readonly routes: Mention[] = [];
  readonly parts = new Set<t.Node>();
  private repeats = false;

  constructor(
    readonly fn: t.Function,
    private readonly invariants: Invariants,
    private readonly unit: Unit,
  ) {
    this.inputs = invariants.inputs;
    this.visit(fn.body);
  }

  private readonly visit = (node: t.Node): void => {
    const list = statementListOf(node);
    // A `case` shares its scope with the others, so its statements stay where they are.
    if (list && node.type !== 'SwitchCase') this.statements(node, list);
    else if (t.isFunction(node)) this.callback(node);
    else if (t.isLoop(node)) this.repeating(() => forEachChild(node, this.visit));
    else if (t.isClass(node) || node.type === 'ThrowStatement') return;
    else if (!t.isExpression(node) || !this.expression(node)) forEachChild(node, this.visit);
  };

  private repeating(search: () => void): void {
    const outer = this.repeats;
    this.repeats = true;
    search();
    this.repeats = outer;
  }

  private callback(fn: t.Function): void {
    const use = fn.async || fn.generator ? undefined : callbackUse(fn, this.unit);
    if (!use) return;
    const before = this.parts.size;
    this.repeating(() => this.visit(fn.body));
    if (this.parts.size > before) this.guards.push(...use.guards);
  }

  private statements(block: t.Node, list: readonly t.Statement[]): void {
    const finder = new RunFinder(list, block === this.fn.body, this.invariants, this.unit);
    const kept: (Run & Piece)[] = [];
    for (let index = 0; index < list.length;) {
      const run = finder.runAt(index);
      if (!run) {
        this.visit(list[index++] as t.Node);
        continue;
      }
      index = run.to;
      const derived = this.invariants.dependsOnArguments(run.footprint);
      const isWork = run.statements.some((statement) => isWorthKeeping(statement, this.unit));
      if (!derived && run.footprint.deeds.has('computes')) continue;
      const isKept = derived && isWork;
      if (isKept && !this.guard(run.statements, (proof, depth) => this.staysIn(run, proof, depth))) continue;
      // What a skipped run reads is still read by the work that uses its results.
      this.invariants.noteInputs(run.footprint);
      for (const { binding, freshness, uses } of run.outputs)
        if (!uses.some(({ writes }) => writes)) this.invariants.add(binding, freshness, derived);
      if (!isKept) continue;
      kept.push({ ...run, repeats: this.repeats });
      for (const statement of run.statements) this.parts.add(statement);
    }
    if (kept.length > 0) this.runs.set(block, kept);
  }

  private expression(node: t.Expression): boolean {
    if (!this.standsAlone(node) || !isWorthKeeping(node, this.unit)) return false;
    const footprint = this.invariants.footprintIfFixed([node]);
    if (!footprint || !this.invariants.dependsOnArguments(footprint)) return false;
    const freshness = this.invariants.freshness(node, footprint);
    const condition = this.conditionFor(node, freshness, footprint);
    if (!condition) return false;
    const isPrimitive = condition === 'primitive' || this.isPrimitive(node);
    const shared = condition === 'always' ? freshness : 1;
    if (!this.guard([node], (proof, depth = shared) => isPrimitive || proof.value(node, depth))) return false;
    this.invariants.noteInputs(footprint);
    this.expressions.set(node, { condition, repeats: this.repeats });
    this.parts.add(node);
    return true;
  }

  private isPrimitive(node: t.Node): boolean {
    return isSubtype(describe(node, this.unit).type, PRIMITIVE);
  }

  private staysIn({ outputs }: Run, proof: ReadOnlyProof, depth: Freshness | undefined): boolean {
    return outputs.every(
      ({ binding, freshness, uses }) =>
        uses.every(({ node }) => this.isPrimitive(node)) || proof.variable(binding, depth ?? freshness, uses),
    );
  }

  /** `staysIn` follows the result to some depth, by default that of its new objects. */
  private guard(work: readonly t.Node[], staysIn: (proof: ReadOnlyProof, depth?: Freshness) => boolean): boolean {
    const proof = new ReadOnlyProof(this.unit);
    const isLetOut = !staysIn(new ReadOnlyProof(this.unit), ANY_DEPTH);
    staysIn(proof);
    const protection = protect(work, proof, isLetOut, this.fn, this.unit);
    this.guards.push(...(protection?.guards ?? []));
    this.routes.push(...(protection?.routes ?? []));
    return !!protection;
  }

  private conditionFor(node: t.Expression, freshness: Freshness, { deeds }: Footprint): Condition | undefined {
    if (new ReadOnlyProof(this.unit).value(node, freshness)) return 'always';
    if (node.type === 'NewExpression' && this.unit.builtins.pathOf(node.callee) === 'RegExp') {
      const proof = new ReadOnlyProof(this.unit);
      if (proof.value(node, 1)) return proof.advances ? 'not-global' : 'not-sticky';
    }
    return freshness === Infinity && isCall(node) && deeds.has('computes') ? 'primitive' : undefined;
  }

  /** Not a method, the target of a write, or a link of an optional chain. */
  private standsAlone(expression: t.Expression): boolean {
    const { scopes } = this.unit;
    const node = scopes.wrapped(expression);
    const parent = scopes.parentOf(node);
    if (!parent || isWriteTarget(node, parent, scopes) || parent.type === 'TaggedTemplateExpression') return false;
    if (isCall(parent) && parent.callee === node) return false;
    const isLink = isMember(parent) && parent.type === 'OptionalMemberExpression' && parent.object === node;
    return !isLink || !contains(expression, ({ type }) => type.startsWith('Optional'));
  }
}
