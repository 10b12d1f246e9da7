import type { t } from './babel';
import { ALLOCATES, hiddenEffects, NONE, READS, THROWS, UNKNOWN, WRITES, type Description } from './effects';
import { effectsOfThis, effectsOfTypeof } from './environment';
import { coercionEffects, describeBinary, describeUnary, type BinaryOperator } from './primitives/operators';
import { BUILTIN_VALUES, describePrimitive, isBuiltinMethod, methodRowName, PRIMITIVES } from './primitives/table';
import { describeOwnCall } from './rehearsal/rehearse';
import { definitionOf, isConstant, type Reference } from './scopes/model';
import { ANY, BIGINT, FALSY, FRESH, FRESH_ARRAY, FRESH_OBJECT, FRESH_REGEXP, FUNCTION, isSubtype } from './types';
import { NEVER, NONEMPTY_STRING, NULL, NULLISH, NUMBER, OBJECT, PRIMITIVE, shared, SHARED_OBJECT } from './types';
import { STRING, STRINGABLE, TRUTHY, typeOfConstant, UNDEFINED, type Type } from './types';
import type { Unit } from './unit';
import { isMember, literalKey, memberName, unwrap, type Call, type Member } from './walk';

/** Lets a pass ask "what if": a type for a reference, or nothing to use what the file proves. */
export type Assume = (reference: Reference) => Type | undefined;

type Describer = (child: t.Node) => Description;

const ANYTHING: Description = { type: ANY, effects: UNKNOWN };
const CONSTRUCTED: Description = { type: OBJECT | FUNCTION, effects: UNKNOWN };

/** The values of its left side that a logical operator gives without evaluating its right side. */
export const SHORT_CIRCUITS: Readonly<Record<string, Type>> = { '&&': FALSY, '||': TRUTHY, '??': ANY & ~NULLISH };

/** What an expression gives and what evaluating it may do. Unknown syntax may do anything. */
export function describe(expression: t.Node, unit: Unit, assume?: Assume): Description {
  const node = unwrap(expression);
  const { pureGetters } = unit;
  const of: Describer = (child) => describe(child, unit, assume);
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
    case 'ClassExpression':
      return describeClass(node);
    case 'Identifier':
      return describeName(node, unit, assume);
    case 'ThisExpression':
      return { type: ANY, effects: effectsOfThis(node, unit) };
    case 'MetaProperty':
      return { type: shared(ANY), effects: NONE };
    case 'TemplateLiteral': {
      const parts = node.expressions.map(of);
      const effects = parts.reduce((all, part) => all | coercionEffects(part.type, STRINGABLE, pureGetters), NONE);
      return after(parts, { type: node.quasis.some(({ value }) => value.cooked) ? NONEMPTY_STRING : STRING, effects });
    }
    case 'ArrayExpression': {
      const parts = node.elements.flatMap((element) => (element ? [describeElement(element, unit, of)] : []));
      return after(parts, { type: FRESH_ARRAY, effects: ALLOCATES });
    }
    case 'ObjectExpression': {
      const parts = node.properties.map((property) => describeProperty(property, unit, of));
      const type = node.properties.every(isDataProperty) ? FRESH_OBJECT : SHARED_OBJECT;
      return after(parts, { type, effects: ALLOCATES });
    }
    case 'UnaryExpression': {
      const effects = node.operator === 'typeof' ? effectsOfTypeof(node.argument, unit) : undefined;
      const operand = effects === undefined ? of(node.argument) : { type: ANY, effects };
      return after([operand], describeUnary(node.operator, operand.type, pureGetters));
    }
    case 'BinaryExpression':
    case 'LogicalExpression':
      return describeOperation(node.operator, of(node.left), of(node.right), unit);
    case 'AssignmentExpression': {
      const right = of(node.right);
      const operator = node.operator.slice(0, -1);
      return describeStore(node.left, operator ? describeOperation(operator, of(node.left), right, unit) : right, unit);
    }
    case 'UpdateExpression': {
      const operand = of(node.argument);
      return describeStore(node.argument, after([operand], describeUnary('-', operand.type, pureGetters)), unit);
    }
    case 'ConditionalExpression': {
      const [yes, no] = [of(node.consequent), of(node.alternate)];
      return after([of(node.test), yes, no], { type: yes.type | no.type, effects: NONE });
    }
    case 'SequenceExpression': {
      const parts = node.expressions.map(of);
      return after(parts, { type: parts.at(-1)?.type ?? ANY, effects: NONE });
    }
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return describeMember(node, unit, of);
    case 'CallExpression':
    case 'OptionalCallExpression':
      return describeCall(node, unit, of) ?? describeCallOfFunction(node, unit, of) ?? ANYTHING;
    case 'NewExpression':
      return describeCall(node, unit, of) ?? CONSTRUCTED;
    default:
      // This includes JSX, whose factory can be any function.
      return ANYTHING;
  }
}

const after = (parts: readonly Description[], own: Description): Description => ({
  type: own.type,
  effects: parts.reduce((effects, part) => effects | part.effects, own.effects),
});

function describeOperation(operator: string, left: Description, right: Description, unit: Unit): Description {
  const kept = SHORT_CIRCUITS[operator];
  if (kept !== undefined) return after([left, right], { type: (left.type & kept) | right.type, effects: NONE });
  return after([left, right], describeBinary(operator as BinaryOperator, left.type, right.type, unit.pureGetters));
}

function describeStore(target: t.Node, value: Description, unit: Unit): Description {
  const reference = unit.scopes.referenceOf(unwrap(target));
  const type = shared(value.type);
  if (!reference?.binding || reference.dynamic || reference.binding.opaque) return { type, effects: UNKNOWN };
  const succeeds = /^(var|let|param)$/.test(reference.binding.kind) && unit.scopes.isSafeToRead(reference);
  return { type, effects: value.effects | WRITES | (succeeds ? NONE : THROWS) };
}

function describeElement(element: t.Node, unit: Unit, of: Describer): Description {
  if (element.type !== 'SpreadElement') return of(element);
  const source = of(element.argument);
  return isSubtype(source.type, STRING | FRESH_ARRAY) && unit.builtins.hasPlainPrototypes ? source : ANYTHING;
}

type Property = t.ObjectExpression['properties'][number];

/** `{ __proto__: x }`, which sets the prototype. The computed and shorthand forms do not. */
export const setsPrototype = (property: Property): boolean =>
  property.type === 'ObjectProperty' &&
  !property.computed &&
  !property.shorthand &&
  literalKey(property.key, false) === '__proto__';

/** Neither an accessor nor the prototype. */
export const isDataProperty = (property: Property): boolean =>
  property.type === 'ObjectMethod' ? property.kind === 'method' : !setsPrototype(property);

function describeProperty(property: Property, unit: Unit, of: Describer): Description {
  if (property.type === 'SpreadElement') {
    const { type, effects } = of(property.argument);
    return { type, effects: effects | (isSubtype(type, PRIMITIVE | FRESH) ? NONE : hiddenEffects(unit.pureGetters)) };
  }
  const value = property.type === 'ObjectProperty' ? of(property.value) : { type: FUNCTION, effects: NONE };
  if (!property.computed) return value;
  const key = of(property.key);
  return after([key, value], { type: value.type, effects: coercionEffects(key.type, PRIMITIVE, unit.pureGetters) });
}

function describeClass(node: t.ClassExpression): Description {
  if (node.decorators?.length) return ANYTHING;
  const runsCode = (member: t.ClassBody['body'][number]): boolean =>
    member.type === 'StaticBlock' ||
    ('computed' in member && !!member.computed) ||
    ('value' in member && !!member.value && member.static) ||
    [member, ...('params' in member ? member.params : [])].some((at) => 'decorators' in at && at.decorators?.length);
  return { type: FUNCTION, effects: node.superClass || node.body.body.some(runsCode) ? UNKNOWN : ALLOCATES };
}

function describeBuiltin(node: t.Node, unit: Unit): Description | undefined {
  const type = BUILTIN_VALUES.get(unit.builtins.pathOf(node) ?? '');
  return type === undefined ? undefined : { type, effects: NONE };
}

function describeName(node: t.Identifier, unit: Unit, assume: Assume | undefined): Description {
  const reference = unit.scopes.referenceOf(node);
  if (!reference?.binding) return describeBuiltin(node, unit) ?? ANYTHING;
  if (reference.dynamic) return ANYTHING;
  if (!unit.scopes.isSafeToRead(reference)) return { type: assume?.(reference) ?? ANY, effects: READS | THROWS };
  const settled = isConstant(reference.binding) && unit.scopes.hasRun(reference.binding, reference);
  return { type: assume?.(reference) ?? unit.flow.typeAt(reference), effects: settled ? NONE : READS };
}

/** The object of a member expression without the values that `?.` skips, and what skipping gives. */
function describeObject(node: Member, of: Describer): Description & { readonly skipped: Type } {
  const { type, effects } = of(node.object);
  const skips = node.optional && (type & NULLISH) !== NEVER;
  return { type: skips ? type & ~NULLISH : type, effects, skipped: skips ? UNDEFINED : NEVER };
}

function describeMember(node: Member, unit: Unit, of: Describer): Description {
  const builtin = describeBuiltin(node, unit);
  if (builtin) return builtin;
  const object = describeObject(node, of);
  if (memberName(node) === 'length' && isSubtype(object.type, STRING | FRESH_ARRAY)) {
    return { type: NUMBER | object.skipped, effects: object.effects | (object.type & FRESH_ARRAY ? READS : NONE) };
  }
  const unknown = { type: ANY, effects: hiddenEffects(unit.pureGetters) };
  if (!node.computed) return after([object], unknown);
  const key = of(node.property);
  const isCharacter = isSubtype(object.type, STRING) && isSubtype(key.type, NUMBER) && unit.builtins.hasPlainPrototypes;
  return after([object, key], isCharacter ? { type: STRING | UNDEFINED, effects: NONE } : unknown);
}

/** `new Date().getTime` has a row, though no type says that a value is a Date. */
export function methodOfNew(callee: Member, unit: Unit): string | undefined {
  const object = unwrap(callee.object);
  const constructor = object.type === 'NewExpression' ? unit.builtins.pathOf(object.callee) : undefined;
  const name = `${constructor}.prototype.${memberName(callee)}`;
  return constructor && PRIMITIVES.get(name)?.receiver === undefined ? name : undefined;
}

function describeCall(node: Call | t.NewExpression, unit: Unit, of: Describer): Description | undefined {
  const callee = unwrap(node.callee);
  const { builtins } = unit;
  let receiver = { type: NEVER, effects: NONE, skipped: NEVER };
  let name = builtins.pathOf(callee);
  if (name?.includes('.prototype.') && !name.endsWith('.call')) return undefined;
  if (node.type === 'NewExpression') name &&= `new ${name}`;
  else if (name === undefined && isMember(callee)) {
    if (!isBuiltinMethod(memberName(callee))) return undefined;
    receiver = describeObject(callee, of);
    // `(a?.b)()` throws where `a?.b()` skips.
    if (receiver.skipped && node.type === 'CallExpression') return undefined;
    name = methodRowName(receiver.type, memberName(callee) ?? '') ?? methodOfNew(callee, unit);
  }
  const row = name !== undefined && builtins.isIntact(name) ? PRIMITIVES.get(name) : undefined;
  if (!row) return undefined;
  if (node.arguments.some((argument) => argument.type === 'SpreadElement')) {
    return { type: (row.returnsOtherwise ?? row.returns) | receiver.skipped, effects: UNKNOWN };
  }
  const args = node.arguments.map(of);
  const types = args.map(({ type }) => type);
  // A built-in may reach a changed iterator, species or `exec` through an object that it is given.
  if (!builtins.hasPlainPrototypes && [receiver.type, ...types].some((type) => type & FRESH)) return undefined;
  const { type, effects } = describePrimitive(row, types, unit.pureGetters);
  return after([receiver, ...args], { type: type | receiver.skipped, effects });
}

/** A function of this file may be pure, if only for arguments of these types. */
function describeCallOfFunction(node: Call, unit: Unit, of: Describer): Description | undefined {
  const callee = unwrap(node.callee);
  const reference = unit.scopes.referenceOf(callee);
  const binding = reference?.binding;
  if (callee.type !== 'Identifier' || !binding || reference.dynamic || !isConstant(binding)) return undefined;
  if (!definitionOf(binding)?.type.includes('Function') || !unit.scopes.hasRun(binding, reference)) return undefined;
  if (node.arguments.some((argument) => argument.type === 'SpreadElement')) return undefined;
  const args = node.arguments.map(of);
  const own = describeOwnCall(
    callee,
    args.map(({ type }) => type),
    unit,
  );
  return own && after(args, own);
}
