// Operations that seem only to look at an object, but may hand it to a function.
import { t } from '../babel';
import { definitionOf, isConstant, type Reference } from '../scopes/model';
import type { Unit } from '../unit';
import { isMember, memberName, unwrap, type Call } from '../walk';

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
