import {
  bodyOf,
  contains,
  functionCalled,
  valueParameters,
  t,
  unwrap,
  walk,
  type Binding,
  type Unit,
} from '@residuum/core';
import type { Callback } from './model';

export type FunctionLiteral = t.FunctionExpression | t.ArrowFunctionExpression;

/** Built-ins that look at their first argument alone. `parseInt` and `Math.max` are not among them. */
const UNARY_BUILTINS =
  /^(Boolean|Number|String|BigInt|parseFloat|(en|de)codeURIComponent|Array\.isArray|Number\.is\w+|Math\.(abs|ceil|floor|round|sign|sqrt|trunc))$/;

export const isFunctionLiteral = (node: t.Node): node is FunctionLiteral =>
  node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression';

/** Such a value takes the name of the variable that it is first put in. */
export function isAnonymous(expression: t.Node): boolean {
  const node = unwrap(expression);
  return (
    node.type === 'ArrowFunctionExpression' || ((isFunctionLiteral(node) || t.isClassExpression(node)) && !node.id)
  );
}

export function bindingsIn(patterns: readonly t.Node[], { scopes }: Unit): Binding[] {
  const identifiers = patterns.flatMap((pattern) => Object.values(t.getBindingIdentifiers(pattern)));
  return identifiers.flatMap((identifier) => scopes.bindingOf(identifier) ?? []);
}

/** The function that a name holds whenever reading the name succeeds. */
export function functionNamedBy(node: t.Node, { scopes }: Unit): t.Function | undefined {
  const reference = scopes.referenceOf(node);
  const isUnsetVar =
    reference?.binding?.kind !== 'const' && !!reference?.binding && !scopes.hasRun(reference.binding, reference);
  return isUnsetVar ? undefined : functionCalled(node, scopes);
}

/** Syntax that means something else, or nothing, outside its own function. */
function needsOwnFunction(node: t.Node): boolean {
  switch (node.type) {
    case 'VariableDeclaration':
      return node.kind !== 'let' && node.kind !== 'const';
    case 'Identifier':
      return node.name === 'await' || node.name === 'yield';
    default:
      return /^(FunctionDeclaration|LabeledStatement|TryStatement|TSEnumDeclaration)$/.test(node.type);
  }
}

/** Whether parameters can get other names. A JSX tag, a type and a function's `name` would notice. */
function canRename(params: readonly t.Node[], unit: Unit): boolean {
  const namesFunction = (node: t.Node | undefined): boolean =>
    (node?.type === 'AssignmentPattern' || node?.type === 'AssignmentExpression') && isAnonymous(node.right);
  return bindingsIn(params, unit).every(
    ({ opaque, exported, namedInTypes, identifier, references }) =>
      !(opaque || exported || namedInTypes || namesFunction(unit.scopes.parentOf(identifier))) &&
      references.every(({ node }) => node.type === 'Identifier' && !namesFunction(unit.scopes.parentOf(node))),
  );
}

export function canInline(params: readonly t.Node[], body: t.Node, unit: Unit): boolean {
  return (
    params.every(({ type }) => type === 'Identifier' || type === 'ObjectPattern' || type === 'ArrayPattern') &&
    canRename(params, unit) &&
    !contains(body, needsOwnFunction, (node) => !t.isFunction(node))
  );
}

export function isInlinable(fn: t.Function, unit: Unit): boolean {
  const scope = unit.scopes.scopeOf(fn);
  const namesItself = fn.type === 'FunctionExpression' && !!fn.id && !!unit.scopes.bindingOf(fn.id)?.references.length;
  const hasDirectives = fn.body.type === 'BlockStatement' && fn.body.directives.length > 0;
  const isAnnotated = [fn, fn.body].some(
    (node) => unit.annotations.on(node, 'fuse') ?? unit.annotations.on(node, 'nofuse'),
  );
  if (fn.async || fn.generator || scope.usesThis || scope.usesArguments || scope.seenByEval) return false;
  return !namesItself && !hasDirectives && !isAnnotated && canInline(valueParameters(fn), fn.body, unit);
}

/** `passed` is the number of arguments that the built-in gives its callback. */
export function readCallback(
  operand: t.Expression,
  thisArg: t.Expression | undefined,
  passed: number,
  unit: Unit,
): Callback {
  const node = unwrap(operand);
  if (UNARY_BUILTINS.test(unit.builtins.pathOf(node) ?? ''))
    return { node, form: 'builtin', arity: 1, isFunction: true, thisArg };
  const fn = isFunctionLiteral(node) ? node : functionNamedBy(node, unit);
  if (!fn) return { node, form: 'value', arity: passed, isFunction: false, thisArg };
  const params = valueParameters(fn);
  const seesAll =
    unit.scopes.scopeOf(fn).usesArguments || unit.scopes.scopeOf(fn).seenByEval || t.isRestElement(params.at(-1));
  const isUsed = (param: t.Node): boolean => {
    const binding = param.type === 'Identifier' ? unit.scopes.bindingOf(param) : undefined;
    return !binding || binding.opaque || binding.references.length > 0;
  };
  return {
    node,
    form: isFunctionLiteral(node) && isInlinable(fn, unit) ? 'inline' : 'value',
    lambda: fn.async || fn.generator || seesAll ? undefined : { params, body: bodyOf(fn) },
    arity: seesAll ? passed : Math.min(passed, params.findLastIndex(isUsed) + 1),
    isFunction: true,
    thisArg,
  };
}

/** The body of a for-of loop as a callback, if it always goes on to the next element. */
export function readLoopBody(loop: t.ForOfStatement, unit: Unit): Callback | undefined {
  const { left, body } = loop;
  if (loop.await || left.type !== 'VariableDeclaration' || (left.kind !== 'const' && left.kind !== 'let'))
    return undefined;
  const params = left.declarations.map(({ id }) => id);
  let leaves = left.kind === 'const' && bindingsIn(params, unit).some(({ reassigned }) => reassigned);
  walk(body, (node) => {
    leaves ||= /^(Return|Break)Statement$|^(Await|Yield)Expression$/.test(node.type);
    leaves ||= node.type === 'ContinueStatement' && !!node.label;
    leaves ||= t.isLoop(node) && contains(node, ({ type }) => type === 'ContinueStatement');
    return !leaves && !t.isFunction(node);
  });
  if (leaves || !canInline(params, body, unit)) return undefined;
  return { node: body, form: 'inline', lambda: { params, body }, arity: 1, isFunction: true };
}
