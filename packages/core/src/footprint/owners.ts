import { t } from '../babel';
import { describe } from '../describe';
import type { Binding } from '../scopes/model';
import { FRESH, isSubtype, PRIMITIVE } from '../types';
import type { Unit } from '../unit';
import { isCall, isMember, memberName, unwrap } from '../walk';
import { CHAINING_METHODS, COPYING_METHODS, CREATING_BUILTIN, PICKING_METHODS } from './methods';
import { alternativesOf, asMethodCall, functionBehind, isPlainVariable, methodCallTaking } from './sources';
import { constantValue, returnedExpressions, sourcesOf, valueParameters } from './sources';

type Owners = Binding[] | undefined;

/**
 * The variables whose own code made the object that an expression gives: none for a new object, `rows` for
 * `const rows = []`. Nothing if the object may have come from elsewhere, as a parameter's does.
 */
export function ownersOf(expression: t.Node, unit: Unit): Owners {
  const [variables, containers, functions] = [new Set<Binding>(), new Set<Binding>(), new Set<t.Node>()];
  const all = (nodes: readonly (t.Node | null)[]): boolean => nodes.every((node) => !node || isOwned(node));

  function isOwned(wrapped: t.Node): boolean {
    const node = unwrap(wrapped);
    const alternatives = alternativesOf(node);
    if (alternatives) return all(alternatives);
    if (node.type === 'Identifier') return node.name === 'undefined' || isOwnedVariable(unit.scopes.bindingOf(node));
    if (isMember(node)) return holdsOwned(node.object);
    if (!isCall(node) && node.type !== 'NewExpression')
      return t.isLiteral(node) || /^(Array|Object|Binary|Unary|Update)Expression$/.test(node.type);
    const path = unit.builtins.pathOf(node.callee);
    if (path !== undefined) return CREATING_BUILTIN.test(path) && !isViewOfBuffer(path, node.arguments, unit);
    const method = asMethodCall(node);
    if (method && CHAINING_METHODS.has(method.name)) return isOwned(method.receiver);
    if (method)
      return PICKING_METHODS.has(method.name) ? holdsOwned(method.receiver) : COPYING_METHODS.has(method.name);
    const fn = isCall(node) ? functionBehind(node.callee, unit) : undefined;
    return !!fn && returnsOwned(fn);
  }

  function returnsOwned(fn: t.Function): boolean {
    if (functions.has(fn)) return true;
    functions.add(fn);
    return all(returnedExpressions(fn));
  }

  function isOwnedVariable(binding: Binding | undefined): boolean {
    if (!binding) return false;
    if (variables.has(binding)) return true;
    variables.add(binding);
    const { values, incomplete } = sourcesOf(binding, unit);
    if (incomplete || !all(values)) return false;
    const fold = foldInto(binding, unit);
    return fold ? isOwned(fold.start) && returnsOwned(fold.step) : isPlainVariable(binding, unit);
  }

  /** For `groups[key].push(x)`: the container started empty, and was given only objects that are owned. */
  function holdsOwned(container: t.Node): boolean {
    const binding = unit.scopes.bindingOf(unwrap(container));
    if (!binding || !isOwnedVariable(binding)) return false;
    if (containers.has(binding)) return true;
    containers.add(binding);
    const { values, stores } = sourcesOf(binding, unit);
    const start = foldInto(binding, unit)?.start;
    const isUnaliased = binding.references.every(({ node }) => {
      const parent = unit.scopes.parentOf(unit.scopes.wrapped(node));
      return !!parent && (isMember(parent) || parent.type === 'ReturnStatement');
    });
    return isUnaliased && [...values, ...(start ? [start] : [])].every(isEmptyCollection) && all(stores);
  }

  if (!isOwned(expression)) return undefined;
  // What a called function made is its caller's.
  const callees = [...functions].map((fn) => unit.scopes.scopeOf(fn));
  return [...variables].filter(({ scope }) => !callees.some((callee) => callee.encloses(scope)));
}

const COUNTS = /^([-*/%]|[<>]=?|<<|>>>?)$/;

const isCountedWith = (name: t.Node, { scopes }: Unit): boolean =>
  !!scopes.bindingOf(name)?.references.some(({ node }) => {
    const use = scopes.parentOf(node);
    return use?.type === 'BinaryExpression' && COUNTS.test(use.operator);
  });

/** A length or a list, as far as the code shows. A variable that is compared or computed with is a length. */
function isNoBuffer(expression: t.Node, unit: Unit): boolean {
  const node = constantValue(expression, unit);
  if (isCountedWith(unwrap(expression), unit) || isCountedWith(node, unit)) return true;
  if (isSubtype(describe(node, unit).type, PRIMITIVE | FRESH)) return true;
  if (isMember(node)) return /^(length|size)$/.test(memberName(node) ?? '');
  const method = asMethodCall(node);
  return !!method && method.name !== 'slice' && COPYING_METHODS.has(method.name);
}

/** `new Uint8Array(buffer)` is a new object over old memory. */
const isViewOfBuffer = (path: string, [first]: readonly t.Node[], unit: Unit): boolean =>
  !!first && /^\w+Array$/.test(path) && !isNoBuffer(first, unit);

function isEmptyCollection(expression: t.Node): boolean {
  const node = unwrap(expression);
  if (node.type === 'ArrayExpression') return node.elements.length === 0;
  if (node.type === 'ObjectExpression') return node.properties.length === 0;
  if (node.type === 'NewExpression') return node.arguments.length === 0;
  return node.type === 'CallExpression' && t.matchesPattern(node.callee, 'Object.create');
}

/** The callback and the first value, if a variable is the accumulator of `reduce`. */
export function foldInto(binding: Binding, unit: Unit): { step: t.Function; start: t.Node } | undefined {
  const { declaration: step, identifier } = binding;
  if (!t.isFunction(step) || valueParameters(step)[0] !== identifier) return undefined;
  const method = methodCallTaking(step, unit);
  const start = method?.name.startsWith('reduce') ? method.call.arguments[1] : undefined;
  return start && { step, start };
}
