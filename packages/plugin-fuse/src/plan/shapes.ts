import { ANY, isMember, literalKey, memberName, NUMBER, shared, t, unwrap, type Type, type Unit } from '@residuum/core';
import { isAnonymous } from '../chain/callbacks';
import { isPlainRead } from '../chain/links';

/** What is known of each element at some point of a chain. */
export interface Shape {
  readonly type: Type;
  /** A whole number that is valid as an array's length. */
  readonly isIndex?: boolean;
  /** For a pair or a record that the chain made and no callback has seen whole. */
  readonly parts?: Parts;
}

export interface Parts {
  readonly isList: boolean;
  readonly types: ReadonlyMap<string, Type>;
}

export const UNKNOWN_SHAPE: Shape = { type: ANY };
export const INDEX_SHAPE: Shape = { type: NUMBER, isIndex: true };

export const pairOf = (first: Type): Parts => ({
  isList: true,
  types: new Map([
    ['0', shared(first)],
    ['1', shared(ANY)],
  ]),
});

const MOST_PARTS = 8;

/** The parts of a plain literal, or of a flat pattern, by their keys. */
export function partsOf(expression: t.Node): Map<string, t.Node> | undefined {
  const node = unwrap(expression);
  const parts = new Map<string, t.Node>();
  if (node.type === 'ArrayExpression' || node.type === 'ArrayPattern') {
    for (const [i, element] of node.elements.entries()) {
      if (element) parts.set(String(i), element);
      else if (node.type === 'ArrayExpression') return undefined;
    }
  } else if (node.type === 'ObjectExpression' || node.type === 'ObjectPattern') {
    for (const property of node.properties) {
      const key = property.type === 'ObjectProperty' ? literalKey(property.key, property.computed) : undefined;
      if (key === undefined || key === '__proto__' || parts.has(key)) return undefined;
      parts.set(key, (property as t.ObjectProperty).value);
    }
  } else return undefined;
  const isPlain = (part: t.Node): boolean =>
    t.isPattern(node) ? part.type === 'Identifier' : part.type !== 'SpreadElement' && !isAnonymous(part);
  return parts.size <= MOST_PARTS && [...parts.values()].every(isPlain) ? parts : undefined;
}

/** The key, if `name` stands in `name.key` and that is only read. */
export function keyReadFrom(name: t.Node, unit: Unit): string | undefined {
  const parent = unit.scopes.parentOf(name);
  return parent && isMember(parent) && parent.object === name && isPlainRead(parent, unit)
    ? memberName(parent)
    : undefined;
}

/** Whether a parameter only reads parts of its argument, which then need not exist as an object. */
export function readsOnlyParts(param: t.Node | undefined, { parts }: Shape, unit: Unit): boolean {
  if (!parts) return false;
  if (!param) return true;
  if (param.type === 'Identifier') {
    const binding = unit.scopes.bindingOf(param);
    if (!binding || binding.captured || binding.opaque) return false;
    return binding.references.every(({ node }) => parts.types.has(keyReadFrom(node, unit) ?? '__proto__'));
  }
  const wanted = (param.type === 'ArrayPattern') === parts.isList ? partsOf(param) : undefined;
  return !!wanted && [...wanted.keys()].every((key) => parts.types.has(key));
}
