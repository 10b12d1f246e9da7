import {
  ALLOCATES,
  ANY,
  coercionEffects,
  contains,
  copyTree,
  describe,
  describeBinary,
  describePrimitive,
  hiddenEffects,
  isMember,
  NONE,
  PRIMITIVE,
  PRIMITIVES,
  READS,
  shared,
  t,
  THROWS,
  UNDEFINED,
  UNKNOWN,
  unwrap,
  type BinaryOperator,
  type Binding,
  type Description,
  type Effects,
  type Reference,
  type Unit,
} from '@residuum/core';
import type { Callback } from '../chain/model';
import type { PrivateWrites } from './private-writes';
import { keyReadFrom, pairOf, partsOf, readsOnlyParts, UNKNOWN_SHAPE, type Parts, type Shape } from './shapes';

export interface Outcome {
  readonly shape: Shape;
  readonly effects: Effects;
}

/** What code gives and does, given the shapes of some of its variables. */
export class Assumptions {
  private readonly shapes: Map<Binding, Shape>;

  constructor(
    private readonly unit: Unit,
    outer?: Assumptions,
    private readonly writes?: PrivateWrites,
  ) {
    this.shapes = new Map(outer?.shapes);
  }

  assume(binding: Binding | undefined, shape: Shape): void {
    if (binding && !binding.reassigned && !binding.opaque) this.shapes.set(binding, shape);
  }

  /** Gives the effects of destructuring. */
  bind(params: readonly t.Node[], args: readonly Shape[]): Effects {
    return params.reduce((effects, param, i) => effects | this.bindOne(param, args[i] ?? UNKNOWN_SHAPE), NONE);
  }

  call({ form, node, lambda }: Callback, args: readonly Shape[]): Outcome {
    const row = form === 'builtin' ? PRIMITIVES.get(this.unit.builtins.pathOf(node) ?? '') : undefined;
    if (row) return outcomeOf(describePrimitive(row, [args[0]?.type ?? ANY], this.unit.pureGetters));
    if (!lambda) return { shape: UNKNOWN_SHAPE, effects: UNKNOWN };
    const entry = this.bind(lambda.params, args);
    const { body } = lambda;
    if (t.isExpression(body) && !this.writes) {
      const { shape, effects } = this.evaluate(body);
      return { shape, effects: entry | effects };
    }
    const { type, effects } = this.run(t.isExpression(body) ? t.expressionStatement(body) : body);
    const returns = body.type === 'BlockStatement' && body.body.at(-1)?.type === 'ReturnStatement';
    const shape = { type: shared(returns ? type : type | UNDEFINED), parts: returns ? returnedPair(body) : undefined };
    return { shape, effects: entry | effects };
  }

  evaluate(expression: t.Node): Outcome {
    const node = unwrap(expression);
    const binding = this.unit.scopes.bindingOf(node);
    const known = binding && this.shapes.get(binding);
    const { shape, effects } = outcomeOf(this.describe(node));
    const isIndex = known?.isIndex || (node.type === 'NumericLiteral' && node.value >>> 0 === node.value);
    const parts = partsOf(node);
    if (!parts) return { shape: { ...shape, isIndex }, effects };
    const types = new Map([...parts].map(([key, part]) => [key, shared(this.describe(part).type)]));
    return { shape: { ...shape, parts: { isList: node.type === 'ArrayExpression', types } }, effects };
  }

  private bindOne(param: t.Node, shape: Shape): Effects {
    const { scopes, pureGetters } = this.unit;
    const opens = readsOnlyParts(param, shape, this.unit);
    if (param.type === 'Identifier') {
      this.assume(scopes.bindingOf(param), opens ? shape : { type: shape.type, isIndex: shape.isIndex });
      return NONE;
    }
    const parts = partsOf(param);
    if (!opens || !parts) return parts && param.type === 'ObjectPattern' ? hiddenEffects(pureGetters) : UNKNOWN;
    for (const [key, name] of parts) this.assume(scopes.bindingOf(name), { type: shape.parts?.types.get(key) ?? ANY });
    return NONE;
  }

  private readonly typeAt = ({ binding, node }: Reference): number | undefined => {
    const shape = binding && this.shapes.get(binding);
    const type = shape?.parts ? shape.parts.types.get(keyReadFrom(node, this.unit) ?? '') : shape?.type;
    return type === shared(ANY) || type === ANY ? undefined : type;
  };

  /** A read of a known part is described as if the part were a variable. */
  private describe(node: t.Node): Description {
    const { scopes } = this.unit;
    const hasParts = (name: t.Node): boolean => {
      const binding = scopes.referenceOf(name)?.binding;
      return !!binding && !!this.shapes.get(binding)?.parts;
    };
    if (![...this.shapes.values()].some(({ parts }) => parts)) return describe(node, this.unit, this.typeAt);
    const view = copyTree(node, (inner) => {
      if (isMember(inner) && hasParts(inner.object)) return inner.object;
      return inner.type === 'Identifier' || inner.type === 'ThisExpression' || t.isFunction(inner) ? inner : undefined;
    });
    return describe(view, this.unit, this.typeAt);
  }

  /** The type is that of what the statement may return. */
  private run(statement: t.Statement): Description {
    const all = (parts: Description[]): Description => ({
      type: parts.reduce((type, part) => type | part.type, 0),
      effects: parts.reduce((effects, part) => effects | part.effects, NONE),
    });
    const only = (effects: Effects): Description => ({ type: 0, effects });
    switch (statement.type) {
      case 'BlockStatement':
        return all(statement.body.map((inner) => this.run(inner)));
      case 'IfStatement': {
        const arms = [statement.consequent, statement.alternate].flatMap((arm) => (arm ? [this.run(arm)] : []));
        return all([only(this.describe(statement.test).effects), ...arms]);
      }
      case 'ReturnStatement':
        return statement.argument ? this.describe(statement.argument) : { type: UNDEFINED, effects: NONE };
      case 'ExpressionStatement':
        return only(this.privateWrite(unwrap(statement.expression)) ?? this.describe(statement.expression).effects);
      case 'VariableDeclaration':
        if (statement.kind !== 'const' && statement.kind !== 'let') return { type: ANY, effects: UNKNOWN };
        return all(statement.declarations.map((declarator) => only(this.declare(declarator))));
      case 'ContinueStatement':
      case 'EmptyStatement':
        return only(NONE);
      default:
        return { type: ANY, effects: UNKNOWN };
    }
  }

  private declare({ id, init }: t.VariableDeclarator): Effects {
    const { shape, effects } = init ? outcomeOf(this.describe(init)) : { shape: { type: UNDEFINED }, effects: NONE };
    return effects | this.bindOne(id, shape);
  }

  /** What `total += x`, `counts[key]++` or `seen.add(x)` does besides a write that no stage can see. */
  private privateWrite(node: t.Node): Effects | undefined {
    const { writes, unit } = this;
    if (!writes) return undefined;
    if (node.type === 'CallExpression') {
      if (!isMember(node.callee) || !writes.ownsContainer(node.callee.object)) return undefined;
      return node.arguments.reduce((effects, argument) => effects | this.describe(argument).effects, ALLOCATES);
    }
    if (node.type !== 'AssignmentExpression' && node.type !== 'UpdateExpression') return undefined;
    const target = unwrap(node.type === 'UpdateExpression' ? node.argument : node.left);
    if (!(isMember(target) ? writes.ownsContainer(target.object) : writes.ownsVariable(target))) return undefined;
    const key = isMember(target) && target.computed ? this.describe(target.property) : { type: 0, effects: NONE };
    const place = isMember(target)
      ? key.effects | coercionEffects(key.type, PRIMITIVE, unit.pureGetters) | THROWS
      : NONE;
    const value = node.type === 'UpdateExpression' ? { type: ANY, effects: NONE } : this.describe(node.right);
    if (/^(\|\||&&|\?\?)?=$/.test(node.operator)) return place | value.effects;
    const operator = node.operator.slice(0, -1) as BinaryOperator;
    return place | value.effects | READS | describeBinary(operator, ANY, value.type, unit.pureGetters).effects;
  }
}

/** For a body each of whose returns makes a new pair. */
function returnedPair(body: t.Node): Parts | undefined {
  const isPair = (node: t.Node): boolean => node.type === 'ArrayExpression' && partsOf(node)?.size === 2;
  const returnsOther = (node: t.Node): boolean =>
    node.type === 'ReturnStatement' && !isPair(unwrap(node.argument ?? node));
  if (contains(body, returnsOther, (node) => !t.isFunction(node))) return undefined;
  return pairOf(ANY);
}

const outcomeOf = ({ type, effects }: Description): Outcome => ({ shape: { type: shared(type) }, effects });
