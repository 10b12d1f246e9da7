import { ANY, argumentsMatch, definitionOf, describe, FRESH, FRESH_ARRAY, FRESH_OBJECT } from '@residuum/core';
import {
  isConstant,
  isSubtype,
  memberName,
  methodRowName,
  NULLISH,
  NUMBER,
  PRIMITIVE,
  PRIMITIVES,
} from '@residuum/core';
import { STRING, t, THROWS, MAY_NOT_END, unwrap, type Binding, type Type, type Unit } from '@residuum/core';

/** A change to the object in a variable that is harmless while the object is as it was made. */
export interface PrivateStore {
  readonly binding: Binding;
  readonly operands: readonly t.Node[];
}

const FIXED_ON_FUNCTIONS = /^(arguments|caller|length|name|prototype|__proto__)$/;

/** Literals can be large, so their type is worked out once. */
const madeTypes = (): Map<t.Node, Type> => new Map();

function typeWhenMade(definition: t.Node, unit: Unit): Type {
  if (!/^(Array|Object|New|Call)Expression$/.test(definition.type)) return ANY;
  const types = unit.derived(madeTypes);
  // A call could give an object that is still in another variable, as `list.reverse()` does.
  const isNew = definition.type !== 'CallExpression' || unit.builtins.pathOf(definition.callee) !== undefined;
  const isBare = t.isCallExpression(definition) && unit.builtins.pathOf(definition.callee) === 'Object.create';
  if (isBare && definition.arguments.length === 1 && t.isNullLiteral(definition.arguments[0])) return FRESH_OBJECT;
  if (!types.has(definition)) types.set(definition, isNew ? describe(definition, unit).type : ANY);
  return types.get(definition) ?? ANY;
}

/** An ordinary function, or a class with no setters, inheritance or code that runs when it is defined. */
function isPlainCode(node: t.Node): boolean {
  if (!t.isClass(node)) return t.isFunction(node);
  const isPlain = (member: t.Node): boolean =>
    t.isClassMethod(member)
      ? !member.computed && !member.decorators?.length && /^(method|constructor)$/.test(member.kind)
      : t.isClassProperty(member) && !member.static && !member.decorators?.length;
  return !node.superClass && !node.decorators?.length && node.body.body.every(isPlain);
}

function ownerOf(node: t.Node, { scopes }: Unit): [Binding, t.Node] | undefined {
  const reference = scopes.referenceOf(unwrap(node));
  const binding = reference?.binding;
  if (!binding || reference.dynamic || binding.scope.kind === 'name' || !isConstant(binding)) return undefined;
  const definition = definitionOf(binding);
  return definition && scopes.hasRun(binding, reference) ? [binding, definition] : undefined;
}

function storeByAssignment(target: t.MemberExpression, value: t.Node, unit: Unit): PrivateStore | undefined {
  const object = unwrap(target.object);
  const isOnPrototype = object.type === 'MemberExpression' && memberName(object) === 'prototype';
  const [binding, definition] = ownerOf(isOnPrototype ? object.object : object, unit) ?? [];
  if (!binding || !definition || target.property.type === 'PrivateName') return undefined;
  const name = memberName(target);
  const store = { binding, operands: target.computed ? [target.property, value] : [value] };
  if (isPlainCode(definition)) {
    const hasPrototype =
      t.isClass(definition) || (/^Function/.test(definition.type) && !(definition as t.Function).async);
    return name === undefined || FIXED_ON_FUNCTIONS.test(name) || (isOnPrototype && !hasPrototype) ? undefined : store;
  }
  const type = isOnPrototype ? ANY : typeWhenMade(definition, unit);
  if (type !== FRESH_ARRAY && type !== FRESH_OBJECT) return undefined;
  const key = target.computed ? describe(target.property, unit).type : STRING;
  if (type === FRESH_ARRAY) return isSubtype(key, NUMBER) ? store : undefined;
  const mayBePrototype = name === undefined ? key & STRING : name === '__proto__';
  const setsPrototype = mayBePrototype && !isSubtype(describe(value, unit).type, PRIMITIVE & ~NULLISH);
  return isSubtype(key, PRIMITIVE) && !setsPrototype ? store : undefined;
}

function storeByMethod(callee: t.MemberExpression, args: readonly t.Node[], unit: Unit): PrivateStore | undefined {
  const [binding, definition] = ownerOf(callee.object, unit) ?? [];
  const type = definition ? typeWhenMade(definition, unit) : ANY;
  const name = isSubtype(type, FRESH) ? methodRowName(type, memberName(callee) ?? '') : undefined;
  const row = PRIMITIVES.get(name ?? '');
  if (!binding || !row?.mutates || row.effects & (THROWS | MAY_NOT_END) || !args.every((arg) => t.isExpression(arg)))
    return undefined;
  const types = args.map((argument) => describe(argument, unit).type);
  return argumentsMatch(row, types) ? { binding, operands: args } : undefined;
}

/**
 * Any other use makes the variable used. So while it is unused, no code has seen the object, and
 * it still has its built-in prototype and no setters.
 */
export function privateStore(node: t.Node, unit: Unit): PrivateStore | undefined {
  const target = node.type === 'CallExpression' ? node.callee : node.type === 'AssignmentExpression' ? node.left : node;
  const member = unwrap(target);
  if (member.type !== 'MemberExpression' || !unit.builtins.hasPlainPrototypes) return undefined;
  if (node.type === 'CallExpression') return storeByMethod(member, node.arguments, unit);
  return node.type === 'AssignmentExpression' && node.operator === '='
    ? storeByAssignment(member, node.right, unit)
    : undefined;
}
