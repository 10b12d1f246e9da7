import { t } from '../babel';
import type { Constant } from '../types';

const negated = (operand: t.Expression): t.Expression => t.unaryExpression('-', operand);

function bigIntLiteral(value: bigint): t.Expression {
  // Babel 7 holds the digits and Babel 8 the value; `valueToNode` knows which.
  return t.valueToNode(value);
}

/** A constant as code that means the same wherever it stands: `undefined`, `NaN` and `Infinity` can be shadowed. */
export function literal(value: Constant): t.Expression {
  switch (typeof value) {
    case 'undefined':
      return t.unaryExpression('void', t.numericLiteral(0));
    case 'boolean':
      return t.booleanLiteral(value);
    case 'string':
      return t.stringLiteral(value);
    case 'bigint':
      return value < 0n ? negated(bigIntLiteral(-value)) : bigIntLiteral(value);
    case 'number':
      if (!Number.isFinite(value)) return t.binaryExpression('/', literal(Math.sign(value) || 0), t.numericLiteral(0));
      return value < 0 || Object.is(value, -0) ? negated(t.numericLiteral(-value)) : t.numericLiteral(value);
    default:
      return t.nullLiteral();
  }
}

const isIndex = (key: string): boolean => /^(0|[1-9]\d{0,8})$/.test(key);

/** `object.key`, `object[0]` or `object['some key']`. */
export function member(object: t.Expression, key: string): t.MemberExpression {
  if (t.isValidIdentifier(key, false)) return t.memberExpression(object, t.identifier(key));
  return t.memberExpression(object, literal(isIndex(key) ? Number(key) : key), true);
}

/** `key: value` in an object literal, where a plain `__proto__` would set the prototype. */
export function property(key: string, value: t.Expression): t.ObjectProperty {
  if (key === '__proto__') return t.objectProperty(t.stringLiteral(key), value, true);
  if (!t.isValidIdentifier(key, false)) return t.objectProperty(literal(isIndex(key) ? Number(key) : key), value);
  return t.objectProperty(t.identifier(key), value, false, value.type === 'Identifier' && value.name === key);
}

export const declare = (kind: 'const' | 'let' | 'var', id: t.Identifier, init?: t.Expression): t.VariableDeclaration =>
  t.variableDeclaration(kind, [t.variableDeclarator(id, init)]);

export const assign = (target: t.LVal, value: t.Expression): t.ExpressionStatement =>
  t.expressionStatement(t.assignmentExpression('=', target, value));

/** Makes source maps, and the reports of later passes, point at `origin`. */
export function locatedAt<N extends t.Node>(origin: t.Node, node: N): N {
  node.loc ??= origin.loc;
  return node;
}
