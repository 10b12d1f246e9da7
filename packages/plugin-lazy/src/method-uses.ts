import { callMadeWith, isConstant, isMember, literalKey, memberName, t, walk } from '@residuum/core';
import type { Member, Unit } from '@residuum/core';

/**
 * Every expression that can give a method, where the file shows them all: for a `#private` method, and for one of
 * an object literal whose constant is only used to reach its own members.
 */
export function usesOfMethod(fn: t.Function, unit: Unit): t.Node[] | undefined {
  const { scopes } = unit;
  const isMethod = t.isMethod(fn);
  const property = isMethod ? fn : scopes.parentOf(scopes.wrapped(fn));
  const holder = property && scopes.parentOf(property);
  if (!holder || (isMethod && (fn.kind !== 'method' || fn.decorators?.length))) return undefined;
  if (fn.type === 'ClassPrivateMethod') return usesOfPrivateName(fn.key.id.name, holder);
  if (holder.type !== 'ObjectExpression' || !t.isObjectMember(property)) return undefined;
  const name = literalKey(property.key, property.computed);
  return membersUsed(holder, unit)?.filter((member) => memberName(member) === name);
}

function usesOfPrivateName(name: string, body: t.Node): t.Node[] | undefined {
  const uses: t.Node[] = [];
  let hasInnerClass = false;
  walk(body, (node) => {
    hasInnerClass ||= t.isClass(node);
    if (isMember(node) && node.property.type === 'PrivateName' && node.property.id.name === name) uses.push(node);
  });
  // An inner class may declare the same name.
  return hasInnerClass ? undefined : uses;
}

function membersUsed(object: t.ObjectExpression, unit: Unit): Member[] | undefined {
  const { scopes } = unit;
  const declarator = scopes.parentOf(scopes.wrapped(object));
  const binding = declarator?.type === 'VariableDeclarator' ? scopes.bindingOf(declarator.id) : undefined;
  if (!binding || !isConstant(binding) || binding.exported || binding.opaque) return undefined;

  const selves: t.Node[] = binding.references.map(({ node }) => node);
  /** The members that are functions written here. Any other function could let its `this` out. */
  const functions = new Set<string | undefined>();
  const keys = new Set<string | undefined>();
  for (const property of object.properties) {
    const key = property.type === 'SpreadElement' ? undefined : literalKey(property.key, property.computed);
    if (key === undefined || key === '__proto__' || keys.has(key)) return undefined;
    keys.add(key);
    const value = property.type === 'ObjectProperty' ? property.value : property;
    if (!t.isFunction(value)) continue;
    if (property.type === 'ObjectProperty' || (property as t.ObjectMethod).kind === 'method') functions.add(key);
    if (value.type === 'ArrowFunctionExpression') continue;
    walk(value, (node) => {
      if (node.type === 'ThisExpression' || node.type === 'Super') selves.push(node);
      return node === value || node.type === 'ArrowFunctionExpression' || !(t.isFunction(node) || t.isClass(node));
    });
  }

  const members: Member[] = [];
  for (const self of selves) {
    const member = scopes.parentOf(scopes.wrapped(self));
    if (!member || !isMember(member) || self.type === 'Super' || !keys.has(memberName(member))) return undefined;
    // A method that is taken out could be called with another `this`.
    if (functions.has(memberName(member)) !== !!callMadeWith(member, unit)) return undefined;
    members.push(member);
  }
  return members;
}
