import {
  contains,
  copyTree,
  declare,
  definitionOf,
  isConstant,
  literalKey,
  member,
  memberName,
  t,
  unwrap,
} from '@residuum/core';
import type { Binding, Call } from '@residuum/core';
import type { Closure } from '../machine/values';
import type { SourceModule } from '../world/source-module';
import type { Passed } from './arguments';

/**
 * An annotated method that a call probably reaches, though its receiver is known only at run time.
 * A subclass or other code may replace it, so the call compares what it finds with the original.
 */
export interface Method {
  readonly fn: t.Function;
  /** The top-level class or object that declares it. */
  readonly owner: Binding;
  readonly key: string;
  readonly isOnPrototype: boolean;
}

type Holder = Pick<Method, 'owner' | 'isOnPrototype'>;

const MAY_RUN_CODE =
  /^(Call|New|Binary|Assignment|TaggedTemplate|Member|Optional\w+)Expression$|^(StaticBlock|Decorator)$/;

/** The members of a class or an object, if no code can change them before its declaration ends. */
function membersOf({ owner, isOnPrototype }: Holder, { scopes }: SourceModule): readonly t.Node[] {
  const node = definitionOf(owner);
  if (!isConstant(owner) || owner.scope.kind !== 'program') return [];
  const statement = scopes.parentOf(owner.declaration);
  const isLast = t.isVariableDeclaration(statement) && statement.declarations.at(-1) === owner.declaration;
  if (node?.type === 'ObjectExpression') return isLast ? node.properties : [];
  if (node?.type !== 'ClassDeclaration' || node.decorators?.length) return [];
  const isStatic = (part: t.Node): boolean => t.isStaticBlock(part) || ('static' in part && part.static === true);
  const mayMeddle = (part: t.Node): boolean =>
    ('decorators' in part && !!part.decorators?.length) ||
    (isStatic(part) && !t.isFunction(part) && contains(part, ({ type }) => MAY_RUN_CODE.test(type)));
  const members = node.body.body.filter((part) => part.type !== 'TSDeclareMethod');
  return members.some(mayMeddle) ? [] : members.filter((part) => isStatic(part) !== isOnPrototype);
}

function holderOfThis(node: t.Node, module: SourceModule): Holder | undefined {
  const { scopes } = module;
  const binds = (part: t.Node): boolean =>
    t.isClassProperty(part) || (t.isFunction(part) && !t.isArrowFunctionExpression(part));
  const part = [...module.ancestors(node)].find(binds);
  const list = part && scopes.parentOf(part);
  const declaration = list && scopes.parentOf(scopes.wrapped(list));
  const owner = declaration && 'id' in declaration && declaration.id ? scopes.bindingOf(declaration.id) : undefined;
  return owner && { owner, isOnPrototype: !!part && 'static' in part && !part.static };
}

/** A guess from `this`, from `new`, or from a type. */
function holderOf(receiver: t.Node, module: SourceModule): Holder | undefined {
  if (receiver.type === 'ThisExpression') return holderOfThis(receiver, module);
  const binding = module.scopes.bindingOf(receiver);
  if (!binding) return undefined;
  const value = definitionOf(binding);
  const type =
    t.isTSTypeAnnotation(binding.identifier.typeAnnotation) && binding.identifier.typeAnnotation.typeAnnotation;
  const name = t.isNewExpression(value) ? value.callee : type && t.isTSTypeReference(type) ? type.typeName : undefined;
  const maker = t.isIdentifier(name) ? binding.scope.lookup(name.name) : undefined;
  return maker ? { owner: maker, isOnPrototype: true } : { owner: binding, isOnPrototype: false };
}

export function methodBehind(call: Call, module: SourceModule): Method | undefined {
  const { callee } = call;
  const key = call.type === 'CallExpression' && callee.type === 'MemberExpression' ? memberName(callee) : undefined;
  const holder = key === undefined ? undefined : holderOf((callee as t.MemberExpression).object, module);
  if (key === undefined || !holder || holder.owner.opaque) return undefined;
  const mayDefine = (part: t.Node): boolean =>
    t.isSpreadElement(part) ||
    ('key' in part && (('computed' in part && part.computed) || literalKey(part.key, false) === key));
  const rivals = membersOf(holder, module).filter(mayDefine);
  // Fields are defined after methods, wherever they stand.
  const last = rivals.find((part) => t.isClassProperty(part) || t.isClassAccessorProperty(part)) ?? rivals.at(-1);
  const isMethod = (t.isClassMethod(last) || t.isObjectMethod(last)) && last.kind === 'method' && !last.computed;
  const value = t.isObjectProperty(last, { computed: false }) ? unwrap(last.value) : undefined;
  const fn = isMethod ? last : t.isFunctionExpression(value, { id: null }) ? value : undefined;
  return fn && !fn.generator && module.annotations.on(fn, 'specialize') ? { fn, key, ...holder } : undefined;
}

export const closureOfMethod = ({ fn, key }: Method, { topLevel }: SourceModule): Closure => ({
  node: fn,
  env: topLevel,
  name: key,
});

/** The caller still looks the method up, before it evaluates the arguments. */
export const receiverAndMethod = ({ callee }: Call): Passed[] => [
  { node: copyTree((callee as t.MemberExpression).object), hint: 'self' },
  { node: callee, hint: 'method' },
];

const originals = new WeakMap<t.Node, string>();

/** The variable that keeps the method as it was declared. */
export function originalOf({ fn, key }: Method, { unit }: SourceModule): string {
  if (!originals.has(fn)) originals.set(fn, unit.names.fresh(`${key}$original`));
  return originals.get(fn) ?? '';
}

// A `var`, since the call may run before the declaration does.
export function declareOriginal(method: Method, module: SourceModule): t.Statement {
  const owner = t.identifier(method.owner.name);
  const holder = method.isOnPrototype ? member(owner, 'prototype') : owner;
  return declare('var', t.identifier(originalOf(method, module)), member(holder, method.key));
}
