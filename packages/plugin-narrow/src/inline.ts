import {
  bodyOf,
  contains,
  functionCalled,
  isConstant,
  isHookCall,
  isWrapper,
  valueParameters,
  statementListOf,
} from '@residuum/core';
import { t, unwrap } from '@residuum/core';
import type { Binding, Reference, Unit } from '@residuum/core';
import type { Folder } from './folder';

const TESTS = /^([=!]==?|[<>]=?|!|&&|\|\||in|instanceof)$/;
/** What a minifier writes around the body of a helper, and around the arguments of a call. */
const OVERHEAD = { function: 'function f(){return }'.length, arrow: 'f=()=>,'.length - 2, call: 'f()'.length };
const PARENTHESES = 2;
const MAX_BODY = 80;

interface Helper {
  readonly statement: t.Node;
  readonly fn: t.Function;
  readonly body: t.Node;
  readonly params: readonly (Binding | undefined)[];
}

/** A function that only this file calls, and whose body is one test. */
function helperOf(binding: Binding, { scopes, builtins }: Unit): Helper | undefined {
  const [first] = binding.references;
  if (!first || binding.exported || binding.opaque || binding.namedInTypes || binding.kind === 'self') return undefined;
  if (binding.kind === 'param') return undefined;
  const fn = functionCalled(first.node, scopes);
  const body = fn && unwrap(bodyOf(fn));
  // A helper that has no place in the source is another pass's, which chose to name it.
  if (!body || !fn.loc) return undefined;
  const isTest =
    'operator' in body
      ? TESTS.test(body.operator)
      : body.type === 'CallExpression' && /\.is[A-Z]/.test(builtins.pathOf(body.callee) ?? '');
  const statement = binding.kind === 'function' ? fn : scopes.parentOf(binding.declaration);
  if (!isTest || !statement || !statementListOf(scopes.parentOf(statement))) return undefined;
  if (statement.type === 'VariableDeclaration' && statement.declarations.length > 1) return undefined;
  const params = valueParameters(fn).map((param) => scopes.bindingOf(param));
  return params.every((param) => param && !param.opaque) ? { statement, fn, body, params } : undefined;
}

/** The minified length of a body, with one letter for each parameter. Infinite if it cannot move. */
function lengthOf(expression: t.Node, helper: Helper, unit: Unit): number {
  const node = unwrap(expression);
  const sum = (own: number, ...parts: t.Node[]): number =>
    parts.reduce((all, part) => all + lengthOf(part, helper, unit), own);
  switch (node.type) {
    case 'Identifier':
      if (helper.params.includes(unit.scopes.bindingOf(node))) return 1;
      return unit.builtins.pathOf(node) === undefined ? Infinity : node.name.length;
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return JSON.stringify(node.value).length;
    case 'NullLiteral':
      return 'null'.length;
    case 'UnaryExpression':
      return node.operator === 'delete' ? Infinity : sum(node.operator.length + 1, node.argument);
    case 'BinaryExpression':
    case 'LogicalExpression':
      return sum(node.operator.length, node.left, node.right);
    case 'MemberExpression':
      if (node.computed) return sum(2, node.object, node.property);
      return node.property.type === 'Identifier' ? sum(node.property.name.length + 1, node.object) : Infinity;
    case 'CallExpression':
      return unit.builtins.pathOf(node.callee)
        ? sum(node.arguments.length + 1, node.callee, ...node.arguments)
        : Infinity;
    default:
      return Infinity;
  }
}

/** Whether a variable gives the same value each time the body reads it, even after a getter has run. */
function isSteady(argument: t.Node, { scopes }: Unit): boolean {
  const reference = scopes.referenceOf(unwrap(argument));
  if (!reference?.binding || !scopes.isSafeToRead(reference) || reference.binding.opaque) return false;
  const { binding, scope } = reference;
  return isConstant(binding) || (!binding.reassignedInClosure && binding.scope.fn === scope.fn);
}

function inlinableCall(reference: Reference, helper: Helper, unit: Unit): t.CallExpression | undefined {
  const { scopes } = unit;
  const call = scopes.parentOf(reference.node);
  if (call?.type !== 'CallExpression' || call.callee !== reference.node || reference.dynamic) return undefined;
  if (isHookCall(call) || !reference.binding || !scopes.hasRun(reference.binding, reference)) return undefined;
  if (call.arguments.length !== helper.params.length || !call.arguments.every((argument) => isSteady(argument, unit)))
    return undefined;
  const isShadowed = (node: t.Node): boolean => !!reference.scope.lookup(scopes.globalName(node) ?? '');
  for (let scope = reference.scope; scope.parent; scope = scope.parent) if (scope.dynamic) return undefined;
  return contains(helper.body, isShadowed) ? undefined : call;
}

/** Casts go, since they may name the helper's type parameters. */
function instantiate(node: t.Node, helper: Helper, call: t.CallExpression, unit: Unit): t.Node {
  return unit.copy(node, (part) => {
    if (isWrapper(part)) return instantiate(part.expression, helper, call, unit);
    const binding = unit.scopes.bindingOf(part);
    const argument = binding && call.arguments[helper.params.indexOf(binding)];
    return argument && unit.copy(argument);
  });
}

// const isNil = (v) => v == null; if (isNil(x)) …  →  if (x == null) …
// Either all the calls are inlined and the helper goes, or none is, so that the code never grows.
export function planInlining(folder: Folder): void {
  const { unit } = folder;
  for (const binding of unit.scopes.allBindings()) {
    const helper = helperOf(binding, unit);
    if (!helper) continue;
    const length = lengthOf(helper.body, helper, unit);
    const list = Math.max(0, 2 * helper.params.length - 1);
    const declaration =
      length + list + (helper.fn.type === 'ArrowFunctionExpression' ? OVERHEAD.arrow : OVERHEAD.function);
    const growth = binding.references.length * (length + PARENTHESES - OVERHEAD.call - list);
    if (length > MAX_BODY || growth > declaration) continue;
    const calls = binding.references.map((reference) => inlinableCall(reference, helper, unit));
    if (!calls.every((call) => !!call)) continue;
    folder.inlined.add(helper.statement);
    const bodies = calls.map((call) => instantiate(helper.body, helper, call, unit));
    folder.record(helper.statement, `the predicate \`${binding.name}\` is inlined`, bodies, [
      helper.statement,
      ...calls,
    ]);
    // Each call changes in place, since folds may have moved it by then.
    folder.later(() => calls.forEach((call, index) => become(call, bodies[index] ?? call)), calls);
  }
}

function become(call: t.CallExpression, body: t.Node): void {
  const { loc, start, end, leadingComments, trailingComments } = call;
  for (const key of Object.keys(call)) Reflect.deleteProperty(call, key);
  Object.assign(call, body, { loc, start, end, leadingComments, trailingComments });
}
