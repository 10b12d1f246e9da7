import { foldBinary, foldUnary, isMember, literalKey, memberName, unwrap, type Constant, type t } from '@residuum/core';
import { createObject, setOwn } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { born } from '../machine/residualize';
import { isConstant, type Env, type Value } from '../machine/values';
import { evaluate, unsupported } from './expressions';

/** The object that TypeScript makes for an enum whose members are all constants. */
export function evaluateEnum(m: Machine, env: Env, node: t.TSEnumDeclaration): Value {
  const members = new Map<string, Constant>();
  const constantOf = (expression: t.Node): Constant => {
    const part = unwrap(expression);
    const isOwn = isMember(part) && part.object.type === 'Identifier' && part.object.name === node.id.name;
    const name = part.type === 'Identifier' ? part.name : isOwn ? memberName(part) : undefined;
    if (name !== undefined && members.has(name)) return members.get(name);
    if (part.type === 'UnaryExpression')
      return (foldUnary(part.operator, constantOf(part.argument)) ?? unsupported(part)).value;
    if (part.type === 'BinaryExpression')
      return (foldBinary(part.operator, constantOf(part.left), constantOf(part.right)) ?? unsupported(part)).value;
    const value = evaluate(m, env, part);
    return isConstant(value) ? value : unsupported(part);
  };
  const object = createObject(m, 'plain', m.site(node));
  let value: Constant = -1;
  for (const { id, initializer } of node.body?.members ?? node.members) {
    const name = literalKey(id, false) ?? '';
    value = initializer ? constantOf(initializer) : Number(value) + 1;
    members.set(name, value);
    setOwn(m, object, name, value);
    if (typeof value !== 'string') setOwn(m, object, String(value), name);
  }
  return born(m, object);
}
