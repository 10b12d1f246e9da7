import {
  bindingsDeclaredBy,
  forEachChild,
  isAssignable,
  isTypeOnly,
  NodeMap,
  statementListOf,
  t,
  unwrap,
} from '@residuum/core';
import type { Binding, Unit } from '@residuum/core';
import { unusedArguments } from './arguments';
import { completingStatements } from './completion';
import { isDeadStore } from './dead-stores';
import { releasesMemory } from './releases';
import { declaredIn } from './declared';
import { Liveness, type Candidate, type Role } from './liveness';
import { partsOf } from './patterns';
import { declaredPurity, type PureFunctions } from './pure-calls';
import { declineKept } from './reasons';
import { hasClass, isWhole, Residue, type Effect } from './residue';
import { slicesOf, type Slice } from './slices';

type Region = Candidate | undefined;

const ENDS_LIST = new Set(['ReturnStatement', 'ThrowStatement', 'BreakStatement', 'ContinueStatement']);
const NOTHING_LEFT = (): Effect[] => [];

/** Walks the code that stays, marks the variables it uses, and offers whatever could go. */
export class Marker {
  private readonly liveness: Liveness;
  private readonly residue: Residue;
  private readonly visited: NodeMap<boolean>;

  constructor(
    private readonly unit: Unit,
    pure: PureFunctions,
  ) {
    this.visited = new NodeMap(unit.program);
    this.liveness = new Liveness(unit);
    this.residue = new Residue(unit, (binding) => this.liveness.isUsed(binding), declaredPurity(unit, pure));
  }

  /** Gives the candidates that go. */
  markProgram(): Candidate[] {
    const { program } = this.unit;
    const completing = new Set(completingStatements(this.unit));
    if (completing.size === 0) this.list(program, undefined);
    else for (const node of program.body) (completing.has(node) ? this.visit : this.statement)(node);
    return this.liveness.solve((candidate) => this.reduce(candidate));
  }

  private reduce(candidate: Candidate): void {
    const effects = (candidate.effects = candidate.reduce());
    for (const binding of this.residue.takeAssumptions()) this.liveness.keepIfUsed(candidate, binding);
    if (!effects) this.liveness.keep(candidate);
    if (!effects?.length || candidate.isKept) return;
    // Should the candidate be kept after all, its visit must not offer the same code again.
    const visit = ({ node, arms }: Effect): void => {
      if (!arms) return this.once(node);
      this.once(node.type === 'ConditionalExpression' ? node.test : (node as t.LogicalExpression).left);
      arms.flat().forEach(visit);
    };
    effects.forEach(visit);
    this.liveness.keep(candidate.region);
  }

  private once(node: t.Node): void {
    this.visit(node);
    this.visited.set(node, true);
  }

  /** Code that stays, and whose value is needed. */
  private readonly visit = (node: t.Node): void => {
    if (this.visited.get(node)) return;
    switch (node.type) {
      case 'Identifier':
      case 'JSXIdentifier': {
        const binding = this.unit.scopes.referenceOf(node)?.binding;
        if (binding) this.liveness.use(binding);
        return (node as t.Identifier).decorators?.forEach(this.visit);
      }
      case 'StringLiteral':
      case 'NumericLiteral':
      case 'BooleanLiteral':
      case 'NullLiteral':
      case 'ThisExpression':
      case 'TSTypeAnnotation':
      case 'ImportDeclaration':
        return;
      case 'BinaryExpression':
      case 'LogicalExpression':
      case 'AssignmentExpression':
        this.visit(node.left);
        return this.visit(node.right);
      case 'MemberExpression':
        this.visit(node.object);
        return node.computed ? this.visit(node.property) : undefined;
      case 'CallExpression':
        return this.call(node);
      case 'SequenceExpression':
        return this.sequence(node);
      case 'UnaryExpression':
        return node.operator === 'void' && node.argument.type !== 'NumericLiteral'
          ? this.operand(node.argument)
          : this.visit(node.argument);
      case 'BlockStatement':
        return t.isFunction(this.unit.scopes.parentOf(node))
          ? this.list(node, undefined)
          : forEachChild(node, this.visit);
      case 'StaticBlock':
        return this.list(node, undefined);
      default:
        return forEachChild(node, this.visit);
    }
  };

  private sequence({ expressions }: t.SequenceExpression): void {
    expressions.forEach((part, index) => (index < expressions.length - 1 ? this.operand(part) : this.visit(part)));
  }

  private call(node: t.CallExpression): void {
    const unused = unusedArguments(node, this.unit);
    this.visit(node.callee);
    for (const argument of node.arguments) {
      if (unused.length > 0 && unused.includes(argument))
        this.offerIfHarmless('argument', 'an unused argument', [argument], argument);
      else this.visit(argument);
    }
  }

  /** For places that have no room for effects. */
  private offerIfHarmless(
    role: Role,
    what: string,
    nodes: readonly t.Node[],
    value: t.Node,
    bindings?: Binding[],
  ): void {
    const reduce = (): Effect[] | undefined => (this.residue.of(value).length === 0 ? [] : undefined);
    this.liveness.offer({ role, nodes, what, reduce, visit: () => nodes.forEach(this.visit) }, bindings);
  }

  private reduced(node: t.Node): Effect[] | undefined {
    const effects = this.residue.of(node);
    if (!isWhole(effects, node)) return effects;
    declineKept(effects, this.unit);
    return undefined;
  }

  private operand(node: t.Node): void {
    // The `0` of `(0, a.b)()` is as small as it gets.
    if (node.type === 'NumericLiteral') return;
    if (this.residue.obviousObstacle(unwrap(node))) return this.visit(node);
    const [reduce, visit] = [() => this.reduced(node), () => this.visit(node)];
    this.liveness.offer({ role: 'operand', nodes: [node], what: 'an ignored value', reduce, visit });
  }

  private offer(
    node: t.Node,
    what: string,
    region: Region,
    reduce: Candidate['reduce'],
    visit: () => void,
    bindings?: Binding[],
  ): Candidate {
    const role = node.type === 'VariableDeclarator' ? 'declarator' : 'statement';
    return this.liveness.offer({ role, nodes: [node], what, region, reduce, visit }, bindings);
  }

  private list(holder: t.Node, region: Region): void {
    const statements = statementListOf(holder) ?? [];
    const end = statements.findIndex(({ type }) => ENDS_LIST.has(type));
    const slices = slicesOf(statements, holder, this.unit, this.residue);
    statements.forEach((node, index) => {
      const slice = slices?.get(node);
      if (slice) return slice.statements[0] === node ? this.slice(slice, region) : undefined;
      // A `break` that ends a case does not make its `switch` matter.
      if (node.type === 'BreakStatement' && !node.label && holder.type === 'SwitchCase') return;
      if (end === -1 || index <= end || t.isDeclaration(node)) return this.statement(node, region);
      this.offer(
        node,
        'unreachable code',
        region,
        NOTHING_LEFT,
        () => this.statement(node, region),
        declaredIn(node, this.unit),
      );
    });
  }

  private slice({ statements, subjects }: Slice, region: Region): void {
    const stays = (node: t.Node): boolean => this.residue.holdsObviousObstacle(node);
    const reduce = (): Effect[] | undefined =>
      statements.some(stays) || this.residue.rehearse(statements, { subjects }) ? undefined : [];
    const visit = (): void => statements.forEach((node) => this.statement(node, region));
    const bindings = statements.flatMap((node) => declaredIn(node, this.unit));
    const what = 'work on an object that is never used';
    this.liveness.offer({ role: 'statement', nodes: statements, what, reduce, visit }, bindings);
  }

  private readonly statement = (node: t.Node, region?: Region): void => {
    switch (node.type) {
      case 'EmptyStatement':
        return;
      case 'ExpressionStatement':
        return this.expressionStatement(node, region);
      case 'VariableDeclaration':
        if (node.declare || node.kind.includes('using')) break;
        for (const declarator of node.declarations) this.declarator(declarator, node, region);
        return;
      case 'FunctionDeclaration':
      case 'ClassDeclaration':
        if (isTypeOnly(node)) break;
        return this.definition(node, region);
      case 'BlockStatement':
        return this.block(node, region);
      case 'IfStatement':
        return this.branch(node, region);
      case 'SwitchStatement':
        return this.switch(node, region);
      case 'ForStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
      case 'WhileStatement':
      case 'DoWhileStatement':
        return this.compound(node, 'a loop that ends and does nothing', region);
      case 'TryStatement':
      case 'LabeledStatement':
        return this.compound(node, 'a statement that does nothing', region);
    }
    this.liveness.keep(region);
    this.visit(node);
  };

  // if (a()) { 1; }  →  a();
  private branch(node: t.IfStatement, region: Region): void {
    const [reduce, visit] = [() => this.residue.of(node.test), () => this.visit(node.test)];
    const branch = this.offer(node, 'a branch that does nothing', region, reduce, visit);
    this.statement(node.consequent, branch);
    if (node.alternate) this.statement(node.alternate, branch);
  }

  private block(node: t.BlockStatement, region: Region): void {
    if (node.body.length === 0 || !statementListOf(this.unit.scopes.parentOf(node))) return this.list(node, region);
    const what = 'a block that does nothing';
    this.compound(node, what, region, () =>
      this.list(
        node,
        this.offer(node, what, region, NOTHING_LEFT, () => {}),
      ),
    );
  }

  private expressionStatement(node: t.ExpressionStatement, region: Region): void {
    const expression = unwrap(node.expression);
    const visit = (): void => this.visit(expression);
    const stored = this.overwrittenValue(expression, node);
    if (stored) {
      const reduce = (effects = this.residue.of(stored)): Effect[] | undefined =>
        hasClass(effects) ? undefined : effects;
      this.offer(node, 'a store that is never read', region, reduce, visit);
    } else if (this.residue.obviousObstacle(expression)) {
      this.liveness.keep(region);
      visit();
    } else {
      const target =
        expression.type === 'AssignmentExpression' ? this.unit.scopes.bindingOf(expression.left) : undefined;
      this.offer(node, 'ignored work', region, () => this.reduced(expression), visit, target && [target]);
    }
  }

  private overwrittenValue(node: t.Node, statement: t.Node): t.Node | undefined {
    if (node.type !== 'AssignmentExpression' || node.operator !== '=' || node.left.type !== 'Identifier')
      return undefined;
    const reference = this.unit.scopes.referenceOf(node.left);
    if (!reference?.binding || !isAssignable(reference.binding)) return undefined;
    if (!isDeadStore(statement, reference.binding, reference.order, this.unit)) return undefined;
    return !releasesMemory(node.right, reference.binding, this.unit) && this.unit.scopes.isSafeToRead(reference)
      ? node.right
      : undefined;
  }

  private declarator(node: t.VariableDeclarator, declaration: t.VariableDeclaration, region: Region): void {
    const { id, init } = node;
    const { scopes } = this.unit;
    const binding = scopes.bindingOf(id);
    const bindings = binding ? [binding] : bindingsDeclaredBy(id, this.unit);
    const reduce = (): Effect[] | undefined => {
      // Inside `with`, a `var` may assign a property instead.
      if (!binding || scopes.referenceOf(id)?.dynamic) {
        const effects = this.residue.ofOperation(node);
        return isWhole(effects, node) ? undefined : effects;
      }
      const effects = init ? this.residue.of(init) : [];
      return hasClass(effects) ? undefined : effects;
    };
    const visit = (): void => {
      for (const declared of bindings) if (binding) this.liveness.use(declared);
      const isFirst =
        binding?.identifier === id &&
        binding.reassigned &&
        isAssignable(binding) &&
        declaration.declarations.at(-1) === node;
      if (init && isFirst && isDeadStore(declaration, binding, binding.initializedFrom, this.unit)) {
        this.offerIfHarmless('initial value', 'an initial value that is never read', [init], init);
      } else this.keptDeclarator(node);
    };
    this.offer(node, binding ? `the unused \`${binding.name}\`` : 'an unused pattern', region, reduce, visit, bindings);
  }

  private keptDeclarator(node: t.VariableDeclarator): void {
    const parts = node.id.type === 'Identifier' ? [] : partsOf(node, this.unit);
    for (const { nodes, value, name } of parts) {
      const bindings = name ? bindingsDeclaredBy(name, this.unit) : [];
      const reduce = (): Effect[] | undefined => (this.residue.of(value).length === 0 ? [] : undefined);
      const visit = (): void => nodes.forEach((part) => (this.visited.set(part, false), this.once(part)));
      const wasVisited = nodes.some((part) => this.visited.get(part));
      if (wasVisited) continue;
      for (const part of nodes) this.visited.set(part, true);
      this.liveness.offer({ role: 'part', nodes, what: 'an unused part of a pattern', reduce, visit }, bindings);
    }
    forEachChild(node, this.visit);
  }

  private definition(node: t.FunctionDeclaration | t.ClassDeclaration, region: Region): void {
    const bindings = bindingsDeclaredBy(node.id ?? node, this.unit);
    const isHarmless = (): boolean => node.type === 'FunctionDeclaration' || !this.residue.rehearse([node]);
    const visit = (): void => {
      for (const binding of bindings) this.liveness.use(binding);
      this.visit(node);
    };
    this.offer(node, `the unused \`${node.id?.name}\``, region, () => (isHarmless() ? [] : undefined), visit, bindings);
  }

  // switch (a()) { case 1: 2; break; }  →  a();
  private switch(node: t.SwitchStatement, region: Region): void {
    const tests = node.cases.flatMap(({ test }) => test ?? []);
    const reduce = (): Effect[] | undefined =>
      tests.every((test) => this.residue.of(test).length === 0) ? this.residue.of(node.discriminant) : undefined;
    const visit = (): void => [node.discriminant, ...tests].forEach(this.visit);
    const branch = this.offer(node, 'a switch that does nothing', region, reduce, visit);
    for (const clause of node.cases) this.list(clause, branch);
  }

  /** Goes only as a whole, if a rehearsal of it shows nothing. */
  private compound(node: t.Statement, what: string, region: Region, visit?: () => void): void {
    const reduce = (): Effect[] | undefined => {
      if (this.residue.holdsObviousObstacle(node) || this.residue.rehearse([node])) return undefined;
      for (const binding of declaredIn(node, this.unit)) this.liveness.keepIfUsed(candidate, binding);
      return [];
    };
    const visitPart = (part: t.Node): void => {
      if (part.type === 'CatchClause') forEachChild(part, visitPart);
      else if (t.isFor(node) && part !== node.body) this.head(part, node);
      else if (t.isStatement(part)) this.statement(part);
      else this.visit(part);
    };
    const candidate = this.offer(node, what, region, reduce, visit ?? (() => forEachChild(node, visitPart)));
  }

  private head(part: t.Node, loop: t.For): void {
    const isIgnored = loop.type === 'ForStatement' && part !== loop.test && t.isExpression(part);
    if (isIgnored) this.operand(part);
    else this.visit(part);
  }
}
