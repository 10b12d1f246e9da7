import { contains, t, unwrap, walk, type Binding, type Footprint, type Freshness, type Unit } from '@residuum/core';
import type { Invariants } from './invariants';
import { ReadOnlyProof } from './read-only';

/** A variable that a run declares and later code uses. */
export interface Output {
  readonly binding: Binding;
  readonly freshness: Freshness;
  /** Its uses after the run. */
  readonly uses: Binding['references'];
}

/** Consecutive statements that do the same in every call. */
export interface Run {
  /** The range of the list that it covers. */
  readonly from: number;
  readonly to: number;
  readonly statements: readonly t.Statement[];
  /** Trivial declarations in that range which are no part of it, and can stand before it. */
  readonly bystanders: readonly t.Statement[];
  readonly outputs: readonly Output[];
  readonly footprint: Footprint;
}

/** Finds the runs of one list of statements. */
export class RunFinder {
  /** Statements that declare something which the calls cannot share. */
  private readonly refused = new Set<t.Node>();

  constructor(
    private readonly list: readonly t.Statement[],
    private readonly isFunctionBody: boolean,
    private readonly invariants: Invariants,
    private readonly unit: Unit,
  ) {}

  /** The longest run that starts at this statement. */
  runAt(from: number): Run | undefined {
    for (;;) {
      const { run, declaredBy } = this.grow(from);
      const faulty = run?.outputs.filter((output) => !this.canShare(output, declaredBy.get(output.binding))) ?? [];
      if (faulty.length === 0) return run;
      for (const { binding } of faulty) this.refused.add(declaredBy.get(binding) as t.Node);
    }
  }

  private grow(from: number): { run?: Run; declaredBy: Map<Binding, t.Statement> } {
    const declaredBy = new Map<Binding, t.Statement>();
    const own = new Set<Binding>();
    const [statements, bystanders]: [t.Statement[], t.Statement[]] = [[], []];
    let [to, passed] = [from, 0];
    for (let index = from; index < this.list.length; index++) {
      const statement = this.list[index] as t.Statement;
      if (this.canJoin(statement, own)) {
        for (const binding of this.declaredIn(statement)) {
          own.add(binding);
          declaredBy.set(binding, statement);
        }
        statements.push(statement);
        [to, passed] = [index + 1, bystanders.length];
      } else if (statements.length > 0 && this.isTrivial(statement, own)) bystanders.push(statement);
      else break;
    }
    const footprint = statements.length > 0 ? this.invariants.footprintIfFixed(statements) : undefined;
    if (!footprint) return { declaredBy };
    const inside = new Set<t.Node>();
    for (const statement of statements) walk(statement, (node) => void inside.add(node));
    const outputs = [...own]
      .map((binding) => ({ binding, uses: binding.references.filter(({ node }) => !inside.has(node)) }))
      .filter(({ binding, uses }) => uses.length > 0 || binding.namedInTypes)
      .map((output) => ({ ...output, freshness: this.invariants.freshness(output.binding, footprint) }));
    return { run: { from, to, statements, bystanders: bystanders.slice(0, passed), outputs, footprint }, declaredBy };
  }

  private canJoin(statement: t.Statement, own: ReadonlySet<Binding>): boolean {
    if (this.refused.has(statement) || (t.isDeclaration(statement) && statement.type !== 'VariableDeclaration'))
      return false;
    // A `var` in a loop starts with the value of the pass before.
    if (!this.isFunctionBody && this.declaredIn(statement).some(({ kind }) => kind === 'var')) return false;
    return !this.leaves(statement) && !!this.invariants.footprintIfFixed([statement], own);
  }

  /** The variables that outlive the statement. */
  private declaredIn(statement: t.Statement): Binding[] {
    const { scopes } = this.unit;
    const around = scopes.scopeAt(statement);
    const bindings: Binding[] = [];
    walk(statement, (node) => {
      const binding = scopes.referenceOf(node) ? undefined : scopes.bindingOf(node);
      if (binding?.scope.encloses(around)) bindings.push(binding);
      return !t.isFunction(node);
    });
    return bindings;
  }

  private leaves(statement: t.Statement): boolean {
    const jumpsOut = (node: t.Node): boolean => {
      if (node.type !== 'BreakStatement' && node.type !== 'ContinueStatement') return node.type === 'ReturnStatement';
      for (let around: t.Node | undefined = node; around && around !== statement;) {
        around = this.unit.scopes.parentOf(around);
        const isTarget = node.label
          ? t.isLabeledStatement(around) && around.label.name === node.label.name
          : t.isLoop(around) || (t.isSwitchStatement(around) && node.type === 'BreakStatement');
        if (isTarget) return false;
      }
      return true;
    };
    return contains(statement, jumpsOut, (node) => !t.isFunction(node));
  }

  /** `let total = 0`, `const found = []`, `let rest = y`. */
  private isTrivial(statement: t.Statement | undefined, own?: ReadonlySet<Binding>): boolean {
    const isPlain = ({ id, init }: t.VariableDeclarator): boolean => {
      const value = init && unwrap(init);
      if (id.type !== 'Identifier') return false;
      if (!value || /^(Numeric|String|Boolean|Null)Literal$/.test(value.type)) return true;
      if (value.type === 'ArrayExpression') return value.elements.length === 0;
      if (value.type === 'ObjectExpression') return value.properties.length === 0;
      const reference = this.unit.scopes.referenceOf(value);
      return !!reference?.binding && !own?.has(reference.binding) && this.unit.scopes.isSafeToRead(reference);
    };
    return statement?.type === 'VariableDeclaration' && statement.declarations.every(isPlain);
  }

  private canShare({ binding, freshness, uses }: Output, statement: t.Statement | undefined): boolean {
    // The run declares its variables in a block of its own, where a function that it calls would not find them.
    const isLater = uses.every(({ order, scope }) => {
      for (let { fn } = scope; fn !== binding.scope.fn && fn.parent; fn = fn.parent.fn)
        if (fn.node.type === 'FunctionDeclaration') return false;
      return order > binding.initializedFrom;
    });
    // `let total = 0` is better left where it is.
    const isCounter = binding.reassigned && uses.length === binding.references.length && this.isTrivial(statement);
    if (!isLater || binding.opaque || isCounter) return false;
    return new ReadOnlyProof(this.unit).variable(binding, freshness, uses);
  }
}
