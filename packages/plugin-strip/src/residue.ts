import {
  isInvocation,
  type Invocation,
  contains,
  describe,
  FRESH,
  isAssignable,
  isDataProperty,
  isSubtype,
  PRIMITIVE,
  rehearse,
} from '@residuum/core';
import {
  STRINGABLE,
  unwrap,
  type Binding,
  type Obstacle,
  type t,
  type Terms,
  type Type,
  type Unit,
} from '@residuum/core';
import { obviousObstacle } from './obvious';
import { privateStore } from './private-stores';

/** A part of an ignored expression that must still run. */
export interface Effect {
  readonly node: t.Node;
  readonly obstacle: Obstacle;
  /** For `&&`, `||`, `??` and `?:`: what is left of the arms. The test stays. */
  readonly arms?: readonly (readonly Effect[])[];
  /** The kind of literal in which the node has its effect, as in `[...node]`. */
  readonly shell?: 'array' | 'object' | 'template';
}

/** Whether the effects are all of the expression, so that nothing is gained. */
export const isWhole = (effects: readonly Effect[], node: t.Node): boolean =>
  effects.length === 1 && effects[0]?.node === unwrap(node) && !effects[0].arms && !effects[0].shell;

/** A class takes its name from where it stands, and its static parts can see that. */
export const hasClass = (effects: readonly Effect[]): boolean =>
  effects.some(({ node }) => node.type === 'ClassExpression');

/** Passes "this value is ignored" down through expressions. It changes nothing. */
export class Residue {
  /** The variables whose being unused the answers since the last `takeAssumptions` rely on. */
  private assumed: Binding[] = [];
  private readonly stoppedCalls = new Map<string, Obstacle>();

  constructor(
    private readonly unit: Unit,
    private readonly isUsed: (binding: Binding) => boolean,
    readonly isDeclaredPure: (call: Invocation) => boolean,
  ) {}

  takeAssumptions(): Binding[] {
    return this.assumed.splice(0);
  }

  /** A cheap answer for the many expressions that plainly have to stay whole. */
  obviousObstacle(node: t.Node): Obstacle | undefined {
    return isInvocation(node) && this.isDeclaredPure(node) ? undefined : obviousObstacle(node, this.unit, this.isUsed);
  }

  /** The same for statements: they return, or one of the expressions that they ignore plainly stays. */
  holdsObviousObstacle(statement: t.Node): boolean {
    const stays = (node: t.Node): boolean =>
      node.type === 'ReturnStatement' ||
      (node.type === 'ExpressionStatement' && !!this.obviousObstacle(unwrap(node.expression)));
    return contains(statement, stays, holdsStatements);
  }

  rehearse(
    nodes: readonly t.Node[],
    more?: { kept?: Terms['kept']; subjects?: ReadonlySet<Binding> },
  ): Obstacle | undefined {
    const { length } = this.assumed;
    const terms: Terms = {
      mustNotThrow: true,
      typeAt: (reference) => this.unit.flow.typeAt(reference),
      isUnused: (binding) => this.assumeUnused(binding),
      isDeclaredPure: this.isDeclaredPure,
      kept: more?.kept,
      stoppedCalls: this.stoppedCalls,
    };
    const obstacle = rehearse(nodes, this.unit, terms, more?.subjects);
    if (obstacle) this.assumed.length = length;
    return obstacle;
  }

  of(expression: t.Node): Effect[] {
    const node = unwrap(expression);
    const obstacle = this.obviousObstacle(node);
    return obstacle ? [{ node, obstacle }] : (this.ofShell(node) ?? this.ofOperation(node));
  }

  private assumeUnused(binding: Binding): boolean {
    return !this.isUsed(binding) && this.assumed.push(binding) > 0;
  }

  private ofAll(nodes: readonly t.Node[]): Effect[] {
    return nodes.flatMap((node) => this.of(node));
  }

  /** Syntax that does nothing to its operands, whatever they are. */
  private ofShell(node: t.Node): Effect[] | undefined {
    switch (node.type) {
      case 'StringLiteral':
      case 'NumericLiteral':
      case 'BooleanLiteral':
      case 'NullLiteral':
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        return [];
      case 'Identifier': {
        const reference = this.unit.scopes.referenceOf(node);
        return reference && this.unit.scopes.isSafeToRead(reference) ? [] : undefined;
      }
      // a(), 1, b();  →  a(); b();
      case 'SequenceExpression': {
        const parts = node.expressions.map((part) => this.of(part));
        const [first] = parts.flat();
        const isSame = node.expressions.every((part, index) => isWhole(parts[index] ?? [], part));
        return isSame && first ? [{ node, obstacle: first.obstacle }] : parts.flat();
      }
      // [a(), 1, ...b];  →  a(); [...b];
      case 'ArrayExpression':
        return this.ofLiteral(node, node.elements, (element) => this.ofElement(element));
      case 'ObjectExpression':
        return this.ofLiteral(node, node.properties, (property) => this.ofProperty(property));
      case 'TemplateLiteral':
        return this.ofLiteral(node, node.expressions, (part) => this.ofSubstitution(part));
      case 'UnaryExpression':
        // `typeof missing` does not throw, and `missing` does.
        if (node.operator === 'typeof' && this.mayBeUndeclared(node.argument)) return undefined;
        return /^(!|void|typeof)$/.test(node.operator) ? this.of(node.argument) : undefined;
      case 'BinaryExpression':
        return /^[!=]==$/.test(node.operator) ? this.ofAll([node.left, node.right]) : undefined;
      // a() && 1;  →  a();
      case 'LogicalExpression':
        return this.ofBranch(node, node.left, [node.right]);
      // a() ? 1 : b();  →  a() || b();
      case 'ConditionalExpression':
        return this.ofBranch(node, node.test, [node.consequent, node.alternate]);
      case 'AssignmentExpression':
        return this.ofAssignment(node) ?? this.ofPrivateStore(node);
      default:
        if (!isInvocation(node)) return undefined;
        return this.isDeclaredPure(node) ? this.ofArguments(node) : this.ofPrivateStore(node);
    }
  }

  private mayBeUndeclared(operand: t.Node): boolean {
    const reference = this.unit.scopes.referenceOf(unwrap(operand));
    return !!reference && (!reference.binding || reference.dynamic);
  }

  private ofLiteral<N extends t.Node>(node: t.Node, parts: readonly (N | null)[], of: (part: N) => Effect[]): Effect[] {
    const effects = parts.flatMap((part) => (part ? of(part) : []));
    const own = new Set<t.Node | null>(parts.map((part) => part && unwrap(part)));
    const shells = effects.filter((effect) => effect.shell && own.has(effect.node));
    const [first] = shells;
    // Several literals would be longer than the one.
    const isNoBetter = first && (shells.length > 1 || (parts.length === 1 && !hasText(node)));
    if (isNoBetter) return [{ node, obstacle: first.obstacle }];
    return hasClass(effects) ? [{ node, obstacle: 'calls' }] : effects;
  }

  private ofElement(element: t.Node): Effect[] {
    if (element.type !== 'SpreadElement') return this.of(element);
    const obstacle = this.rehearse([{ type: 'ArrayExpression', elements: [element] }]);
    return obstacle ? [{ node: element, obstacle: 'iterates', shell: 'array' }] : [];
  }

  private ofProperty(property: t.ObjectExpression['properties'][number]): Effect[] {
    if (property.type === 'SpreadElement') {
      const isPlain = isSubtype(describe(property.argument, this.unit).type, PRIMITIVE | FRESH);
      if (isPlain) return this.of(property.argument);
      const obstacle = this.rehearse([{ type: 'ObjectExpression', properties: [property] }]);
      return obstacle ? [{ node: property, obstacle: 'reads', shell: 'object' }] : [];
    }
    if (property.computed && !isSubtype(describe(property.key, this.unit).type, PRIMITIVE)) {
      return [{ node: property, obstacle: 'coerces', shell: 'object' }];
    }
    const value = property.type === 'ObjectProperty' ? [property.value] : [];
    return this.ofAll(property.computed ? [property.key, ...value] : value);
  }

  private ofSubstitution(part: t.Node): Effect[] {
    if (isSubtype(describe(part, this.unit).type, STRINGABLE)) return this.of(part);
    const quasis = [EMPTY_TEXT, EMPTY_TEXT];
    const obstacle = this.rehearse([{ type: 'TemplateLiteral', quasis, expressions: [part as t.Expression] }]);
    return obstacle ? [{ node: unwrap(part), obstacle: 'coerces', shell: 'template' }] : [];
  }

  private ofBranch(node: t.Node, test: t.Node, branches: readonly t.Node[]): Effect[] {
    const arms = branches.map((branch) => this.of(branch));
    const [first] = arms.flat();
    if (!first) return this.of(test);
    const isSame = branches.every((branch, index) => isWhole(arms[index] ?? [], branch));
    return [{ node, obstacle: first.obstacle, arms: isSame ? undefined : arms }];
  }

  // /*#__PURE__*/ f(a(), 1);  →  a();
  private ofArguments(call: Invocation): Effect[] {
    const args = call.type === 'TaggedTemplateExpression' ? call.quasi.expressions : call.arguments;
    const effects = args.flatMap((argument) => this.ofElement(argument));
    // The arguments of `f?.(a())` may be skipped.
    const [first] = effects;
    return first && call.type === 'OptionalCallExpression' ? [{ node: call, obstacle: first.obstacle }] : effects;
  }

  // unused = a();  →  a();
  private ofAssignment({ operator, left, right }: t.AssignmentExpression): Effect[] | undefined {
    const reference = this.unit.scopes.referenceOf(unwrap(left));
    if (operator !== '=' || !reference?.binding || !isAssignable(reference.binding)) return undefined;
    if (!this.unit.scopes.isSafeToRead(reference) || !this.assumeUnused(reference.binding)) return undefined;
    const effects = this.of(right);
    return hasClass(effects) ? undefined : effects;
  }

  // unread.key = a();  →  a();
  private ofPrivateStore(node: t.Node): Effect[] | undefined {
    const store = privateStore(node, this.unit);
    return store && this.assumeUnused(store.binding) ? this.ofAll(store.operands) : undefined;
  }

  /**
   * An operation that is harmless on these operands, apart from the effects of computing them.
   *
   *     new Map([[1, a()]]);  →  a();
   */
  ofOperation(node: t.Node): Effect[] {
    const obstacle = this.rehearse([node]);
    if (!obstacle) return [];
    const kept = new Map<t.Node, Type>();
    const effects = this.ofOperands(node, kept);
    const isHarmless = kept.size > 0 && !hasClass(effects) && !this.rehearse([node], { kept });
    return isHarmless ? effects : [{ node, obstacle }];
  }

  private ofOperands(node: t.Node, kept: Map<t.Node, Type>): Effect[] {
    return operandsOf(node).flatMap((wrapped) => {
      const operand = unwrap(wrapped);
      if (operand.type === 'SpreadElement' || isPlainLiteral(operand)) return this.ofOperands(operand, kept);
      const effects = this.of(operand);
      if (effects.length > 0) kept.set(operand, describe(operand, this.unit).type);
      return effects;
    });
  }
}

const holdsStatements = ({ type }: t.Node): boolean =>
  type !== 'ExpressionStatement' && (type.endsWith('Statement') || type === 'SwitchCase' || type === 'CatchClause');

const EMPTY_TEXT: t.TemplateElement = { type: 'TemplateElement', value: { raw: '', cooked: '' }, tail: false };

const hasText = (node: t.Node): boolean =>
  node.type === 'TemplateLiteral' && node.quasis.some(({ value }) => value.raw);

const isPlainLiteral = (node: t.Node): boolean =>
  node.type === 'ArrayExpression' || (node.type === 'ObjectExpression' && node.properties.every(isDataProperty));

/** What is evaluated exactly once, in this order, before an operation can do anything. */
function operandsOf(node: t.Node): readonly t.Node[] {
  switch (node.type) {
    case 'ArrayExpression':
      return node.elements.filter((element) => element !== null);
    case 'ObjectExpression':
      return node.properties.flatMap((property): t.Node[] => {
        if (property.type === 'SpreadElement') return [property];
        return [...(property.computed ? [property.key] : []), ...('value' in property ? [property.value] : [])];
      });
    case 'SpreadElement':
      return [node.argument];
    case 'UnaryExpression':
      return /^[-+~]$/.test(node.operator) ? [node.argument] : [];
    case 'BinaryExpression':
      return node.left.type === 'PrivateName' ? [] : [node.left, node.right];
    case 'MemberExpression':
      return node.object.type === 'Super' ? [] : node.computed ? [node.object, node.property] : [node.object];
    case 'CallExpression':
    case 'NewExpression': {
      const callee = unwrap(node.callee);
      return [...(callee.type === 'MemberExpression' ? operandsOf(callee) : []), ...node.arguments];
    }
    case 'VariableDeclarator':
      return node.init ? [node.init] : [];
    default:
      return [];
  }
}
