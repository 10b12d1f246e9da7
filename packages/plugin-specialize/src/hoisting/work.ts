import { contains, Declined, forEachChild, isCall, isMember, isWriteTarget, statementListOf, t } from '@residuum/core';
import { ANY_DEPTH, describe, isSubtype, PRIMITIVE, walk } from '@residuum/core';
import type { Binding, Footprint, Freshness, Unit } from '@residuum/core';
import { callbackUse, keyGuards, lookAlikeGuards, mayMakeTypedArray, type Guard } from './guards';
import { routesTo, withHelpers, type Mention } from './helpers';
import { Invariants, isWorthKeeping } from './invariants';
import { ReadOnlyProof } from './read-only';
import { RunFinder, type Output, type Run } from './runs';

/**
 * When a result may be kept:
 * - `primitive`: if it is one. Code in another file may give a new object each time.
 * - `not-global`, `not-sticky`: if the regular expression has no state that its uses would see.
 * - `no-map`: if no named argument is a Map, whose entries are new pairs each time.
 */
export type Condition = 'always' | 'primitive' | 'not-global' | 'not-sticky' | 'no-map';

export interface Piece {
  readonly condition: Condition;
  /** It stands in a loop or a callback of the function, so even one call can use its result again. */
  readonly repeats: boolean;
}

/** What a function does with its named arguments alone. */
export interface Work {
  readonly fn: t.Function;
  readonly parameters: readonly Binding[];
  readonly inputs: ReadonlyMap<Binding, t.Node>;
  readonly expressions: ReadonlyMap<t.Node, Piece>;
  /** By the block that holds them. */
  readonly runs: ReadonlyMap<t.Node, readonly (Run & Piece)[]>;
  /** For the callbacks that hold pieces, and the methods and keys whose results are let out. */
  readonly guards: readonly Guard[];
  /** The ways to the guards that stand in helpers. */
  readonly routes: readonly Mention[];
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
  readonly parameters: readonly Binding[];
  readonly inputs: ReadonlyMap<Binding, t.Node>;
  readonly expressions = new Map<t.Node, Piece>();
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
    this.parameters = invariants.parameters;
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
      // What a skipped run reads is still read by the work that uses its results.
      this.invariants.noteInputs(run.footprint);
      for (const { binding, freshness, uses } of run.outputs)
        if (!uses.some(({ writes }) => writes)) this.invariants.add(binding, freshness, derived);
      if (!derived || !isWork) continue;
      const letOutAt = (depthOf: (output: Output) => Freshness): Output[] =>
        run.outputs.filter(
          (output) =>
            !output.uses.every(({ node }) => this.isPrimitive(node)) &&
            !new ReadOnlyProof(this.unit).variable(output.binding, depthOf(output), output.uses),
        );
      const proof = new ReadOnlyProof(this.unit);
      const letOut = letOutAt(() => ANY_DEPTH);
      for (const { binding, freshness, uses } of letOut) proof.variable(binding, freshness, uses);
      if (letOut.length > 0 && !this.guard(run.statements, proof)) continue;
      const exposesPairs =
        run.footprint.deeds.has('iterates') &&
        letOutAt(({ freshness }) => freshness + 1).some(({ freshness }) => freshness > 0);
      kept.push({ ...run, condition: exposesPairs ? 'no-map' : 'always', repeats: this.repeats });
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
    const mayBeObject = condition !== 'primitive' && !this.isPrimitive(node);
    const isLetOut = mayBeObject && !new ReadOnlyProof(this.unit).value(node, ANY_DEPTH);
    const proof = new ReadOnlyProof(this.unit);
    if (isLetOut) proof.value(node, freshness);
    if (isLetOut && !this.guard([node], proof)) return false;
    this.invariants.noteInputs(footprint);
    this.expressions.set(node, { condition, repeats: this.repeats });
    this.parts.add(node);
    return true;
  }

  private isPrimitive(node: t.Node): boolean {
    return isSubtype(describe(node, this.unit).type, PRIMITIVE);
  }

  /** Guards work whose result, or a part of it, is let out. `reads` takes that result apart. */
  private guard(work: readonly t.Node[], { reads }: ReadOnlyProof): boolean {
    const { fn, unit } = this;
    const code = withHelpers(work, unit);
    const inWork = lookAlikeGuards(code, unit);
    if (!inWork) return false;
    const hasTypedArray = code.some((root) => contains(root, (node) => mayMakeTypedArray(node, unit)));
    if (hasTypedArray) for (const root of code) walk(root, (node) => void inWork.push(...keyGuards(node, unit)));
    const later = hasTypedArray ? reads.flatMap((read) => keyGuards(read, unit)) : [];
    const routesFrom = (roots: readonly t.Node[], guards: readonly Guard[]): Mention[] | undefined =>
      routesTo(
        guards.map(({ operand }) => operand),
        roots,
        fn,
        unit,
      );
    const [first, second] = [routesFrom(work, inWork), routesFrom([...fn.params, fn.body], later)];
    if (!first || !second) return false;
    this.guards.push(...inWork, ...later);
    this.routes.push(...first, ...second);
    return true;
  }

  private conditionFor(node: t.Expression, freshness: Freshness, { deeds }: Footprint): Condition | undefined {
    const isRead = (depth: Freshness): boolean => new ReadOnlyProof(this.unit).value(node, depth);
    if (isRead(freshness))
      return freshness > 0 && deeds.has('iterates') && !isRead(freshness + 1) ? 'no-map' : 'always';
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
