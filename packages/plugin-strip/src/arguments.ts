import { definitionOf, isConstant, t, unwrap, valueParameters, type Unit } from '@residuum/core';

const IS_SHORT = /^(Identifier|NumericLiteral|BooleanLiteral|NullLiteral|UnaryExpression|ThisExpression)$/;
const NONE: readonly t.Node[] = [];

/**
 * The arguments that a function of this file never looks at, where something shorter can be passed.
 *
 *     function f(a, unused) {…}  f(x, [1, 2]);  →  f(x);
 */
export function unusedArguments(call: t.CallExpression, { scopes }: Unit): readonly t.Node[] {
  if (call.arguments.length === 0) return NONE;
  const reference = scopes.referenceOf(unwrap(call.callee));
  const fn =
    reference?.binding && !reference.dynamic && isConstant(reference.binding) && definitionOf(reference.binding);
  if (!fn || !t.isFunction(fn) || scopes.scopeOf(fn).usesArguments || scopes.scopeOf(fn).seenByEval) return NONE;
  const params = valueParameters(fn);
  if (call.arguments.some(({ type }) => type === 'SpreadElement')) return NONE;
  const isUnused = (index: number): boolean => {
    const param = params[index];
    if (!param) return params.at(-1)?.type !== 'RestElement';
    const binding = scopes.bindingOf(param);
    return !!binding && !binding.opaque && binding.references.length === 0;
  };
  const lastUsed = call.arguments.findLastIndex((_, index) => !isUnused(index));
  return call.arguments.filter(({ type }, index) => index > lastUsed || (isUnused(index) && !IS_SHORT.test(type)));
}
