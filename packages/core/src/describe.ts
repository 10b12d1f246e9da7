import type { t } from './babel';
import { ALLOCATES, hiddenEffects, NONE, READS, UNKNOWN, type Description } from './effects';
import { coercionEffects, describeBinary, describeUnary } from './primitives/operators';
import { describePrimitive, methodRowName, PRIMITIVES } from './primitives/table';
import { isConstant, type Reference } from './scopes/model';
import { ANY, BIGINT, FALSY, FRESH_ARRAY, FRESH_OBJECT, FRESH_REGEXP, FUNCTION, isSubtype, NULL } from './types';
import { NULLISH, NUMBER, OBJECT, STRING, STRINGABLE, TRUTHY, typeOfConstant, UNDEFINED, type Type } from './types';
import type { Unit } from './unit';
import { memberName, unwrap } from './walk';

/** Lets a pass ask "what if": a type for a reference, or nothing to use what the file proves. */
export type Assume = (reference: Reference) => Type | undefined;

const ANYTHING: Description = { type: ANY, effects: UNKNOWN };
const GLOBAL_TYPES: Readonly<Record<string, Type>> = { undefined: UNDEFINED, NaN: NUMBER, Infinity: NUMBER };

/** What an expression gives and what evaluating it may do. Unknown syntax may do anything. */
export function describe(expression: t.Node, unit: Unit, assume?: Assume): Description {
  const node = unwrap(expression);
  const { pureGetters } = unit;
  const of = (child: t.Node): Description => describe(child, unit, assume);
  switch (node.type) {
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return { type: typeOfConstant(node.value), effects: NONE };
    case 'NullLiteral':
      return { type: NULL, effects: NONE };
    case 'BigIntLiteral':
      return { type: BIGINT, effects: NONE };
    case 'RegExpLiteral':
      return { type: FRESH_REGEXP, effects: ALLOCATES };
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return { type: FUNCTION, effects: ALLOCATES };
    case 'Identifier':
      return describeName(node, unit, assume);
    case 'TemplateLiteral': {
      const parts = node.expressions.map(of);
      const effects = parts.reduce((all, part) => all | coercionEffects(part.type, STRINGABLE, pureGetters), NONE);
      return after(parts, { type: STRING, effects });
    }
    case 'ArrayExpression':
      return after(
        node.elements.flatMap((element) => (element ? [of(element)] : [])),
        { type: FRESH_ARRAY, effects: ALLOCATES },
      );
    case 'ObjectExpression': {
      const values = node.properties.map((property) => plainValueOf(property));
      if (!values.every((value) => !!value)) return { type: OBJECT & ~FRESH_ARRAY, effects: UNKNOWN };
      return after(values.map(of), { type: FRESH_OBJECT, effects: ALLOCATES });
    }
    case 'UnaryExpression': {
      const operand = of(node.argument);
      return after([operand], describeUnary(node.operator, operand.type, pureGetters));
    }
    case 'BinaryExpression': {
      const [left, right] = [of(node.left), of(node.right)];
      return after([left, right], describeBinary(node.operator, left.type, right.type, pureGetters));
    }
    case 'LogicalExpression': {
      const [left, right] = [of(node.left), of(node.right)];
      const kept = node.operator === '&&' ? FALSY : node.operator === '||' ? TRUTHY : ANY & ~NULLISH;
      return after([left, right], { type: (left.type & kept) | right.type, effects: NONE });
    }
    case 'ConditionalExpression': {
      const [yes, no] = [of(node.consequent), of(node.alternate)];
      return after([of(node.test), yes, no], { type: yes.type | no.type, effects: NONE });
    }
    case 'SequenceExpression': {
      const parts = node.expressions.map(of);
      return after(parts, { type: parts.at(-1)?.type ?? ANY, effects: NONE });
    }
    case 'MemberExpression': {
      const object = of(node.object);
      if (memberName(node) === 'length' && isSubtype(object.type, STRING | FRESH_ARRAY))
        return { ...object, type: NUMBER };
      return after(node.computed ? [object, of(node.property)] : [object], {
        type: ANY,
        effects: hiddenEffects(pureGetters),
      });
    }
    case 'CallExpression':
    case 'NewExpression':
      return describeCall(node, unit, of);
    default:
      return ANYTHING;
  }
}

const after = (parts: readonly Description[], own: Description): Description => ({
  type: own.type,
  effects: parts.reduce((effects, part) => effects | part.effects, own.effects),
});

function plainValueOf(property: t.ObjectExpression['properties'][number]): t.Node | undefined {
  if (property.type !== 'ObjectProperty' || property.computed) return undefined;
  const { key } = property;
  return (key.type === 'Identifier' ? key.name : 'value' in key && key.value) === '__proto__'
    ? undefined
    : property.value;
}

function describeName(node: t.Identifier, unit: Unit, assume: Assume | undefined): Description {
  const reference = unit.scopes.referenceOf(node);
  if (!reference?.binding) {
    const path = unit.builtins.pathOf(node);
    return path === undefined ? ANYTHING : { type: GLOBAL_TYPES[path] ?? ANY, effects: NONE };
  }
  if (!unit.scopes.isSafeToRead(reference)) return ANYTHING;
  const settled = isConstant(reference.binding) && unit.scopes.hasRun(reference.binding, reference);
  return { type: assume?.(reference) ?? unit.flow.typeAt(reference), effects: settled ? NONE : READS };
}

function describeCall(
  node: t.CallExpression | t.NewExpression,
  unit: Unit,
  of: (child: t.Node) => Description,
): Description {
  const callee = unwrap(node.callee);
  const parts: Description[] = [];
  let name = unit.builtins.pathOf(callee);
  if (name?.includes('.prototype.')) return ANYTHING;
  if (name !== undefined && node.type === 'NewExpression') name = `new ${name}`;
  if (name === undefined && node.type === 'CallExpression' && callee.type === 'MemberExpression') {
    const receiver = of(callee.object);
    parts.push(receiver);
    name = methodRowName(receiver.type, memberName(callee) ?? '');
  }
  const row = name !== undefined && unit.builtins.isIntact(name) ? PRIMITIVES.get(name) : undefined;
  if (!row) return ANYTHING;
  if (node.arguments.some((argument) => argument.type === 'SpreadElement')) {
    return { type: row.returnsOtherwise ?? row.returns, effects: UNKNOWN };
  }
  const args = node.arguments.map(of);
  return after(
    [...parts, ...args],
    describePrimitive(
      row,
      args.map(({ type }) => type),
      unit.pureGetters,
    ),
  );
}
