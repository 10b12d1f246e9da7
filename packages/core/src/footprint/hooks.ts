// Operations that seem only to look at an object, but may hand it to a function.
import { t } from '../babel';
import { definitionOf, isConstant, type Reference } from '../scopes/model';
import type { Unit } from '../unit';
import { isMember, literalKey, memberName, unwrap, type Call } from '../walk';
import { CHANGING_METHODS, isReadingMethod } from './methods';

function isOrdinaryConstructor(constructor: t.Node, unit: Unit, seen: Set<t.Node>): boolean {
  const { builtins, scopes } = unit;
  if (builtins.pathOf(constructor) !== undefined) return true;
  const namesHook = ({ node }: Reference): boolean => {
    const use = scopes.parentOf(node);
    return !!use && isMember(use) && memberName(use) === 'hasInstance';
  };
  const binding = scopes.bindingOf(unwrap(constructor));
  const node = binding && isConstant(binding) ? definitionOf(binding) : undefined;
  if (!node || seen.has(node) || scopes.globals.get('Symbol')?.some(namesHook)) return false;
  if (!t.isClass(node)) return t.isFunction(node);
  return !node.superClass || isOrdinaryConstructor(node.superClass, unit, seen.add(node));
}

/** The left side of `instanceof` goes to the `Symbol.hasInstance` of the right. */
export const mayReachHasInstance = (operand: t.Node, parent: t.Node, unit: Unit): boolean =>
  t.isBinaryExpression(parent, { operator: 'instanceof', left: operand }) &&
  !isOrdinaryConstructor(parent.right, unit, new Set());

/** `JSON.stringify` with a replacer, or `Array.from` with a mapper. */
export const mayCallBack = (path: string, { arguments: args }: Call | t.NewExpression): boolean =>
  /\.(stringify|from)$/.test(path) && args.length > 1 && !t.isNullLiteral(args[1]);

/** A method that the language calls by itself. */
export const isHookName = (key: string | undefined): boolean => /^(toString|valueOf|toJSON|then)$/.test(key ?? '');

/** Under such a key, an object's own function would be taken for a built-in. */
export const isMethodName = (key: string): boolean =>
  isHookName(key) || isReadingMethod(key) || CHANGING_METHODS.has(key);

/** A spread and a computed key have no name. */
export const keysOf = ({ properties }: t.ObjectExpression): (string | undefined)[] =>
  properties.map((each) => ('key' in each ? literalKey(each.key, each.computed) : undefined));

export const mayHaveMethods = (literal: t.ObjectExpression): boolean =>
  keysOf(literal).some((key) => key === undefined || key === '__proto__' || isMethodName(key));
