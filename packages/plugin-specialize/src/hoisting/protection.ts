// The guards that kept work needs, so that doing it once cannot be told from doing it in each call.
import {
  ANY_DEPTH,
  asMethodCall,
  calleePath,
  constantValue,
  contains,
  describe,
  isCall,
  isMember,
} from '@residuum/core';
import {
  functionBehind,
  isReadingMethod,
  isSubtype,
  PRIMITIVE,
  SEARCHING_METHODS,
  STRING,
  t,
  walk,
} from '@residuum/core';
import type { MethodCall, Unit } from '@residuum/core';
import { canWrapReceiver, guardsOn, iterationGuards, type Guard } from './guards';
import { mentionsFrom, routesTo, type Mention } from './helpers';
import { ReadOnlyProof } from './read-only';

export interface Protection {
  readonly guards: readonly Guard[];
  /** The ways to the guards that stand in helpers. */
  readonly routes: readonly Mention[];
}

/**
 * A look-alike's `get` or `search` may make a new object each time, where the
 * built-in gives an old one or a primitive. Gives nothing if a call cannot be guarded.
 */
function lookAlikeGuards(code: readonly t.Node[], unit: Unit): Guard[] | undefined {
  const methods: MethodCall[] = [];
  const collect = (node: t.Node): void => {
    const method = asMethodCall(node);
    if (!method || !isReadingMethod(method.name) || isKnownBuiltIn(method, unit)) return;
    if (!new ReadOnlyProof(unit).value(node, ANY_DEPTH)) methods.push(method);
  };
  for (const root of code) walk(root, collect);
  return receiverGuards(methods);
}

function receiverGuards(methods: readonly MethodCall[]): Guard[] | undefined {
  if (!methods.every(canWrapReceiver)) return undefined;
  return methods.map(({ receiver: operand, name }) =>
    SEARCHING_METHODS.has(name) ? { operand, kind: 'text' } : { operand, kind: 'collection', method: name },
  );
}

const isKnownBuiltIn = ({ call, receiver, name }: MethodCall, unit: Unit): boolean =>
  calleePath(call.callee, unit) !== undefined || guardsOn(constantValue(receiver, unit), name, unit).length === 0;

const COPIES_TYPED_ARRAY = /^(filter|map|slice|toReversed|toSorted|with)$/;

function mayMakeTypedArray(node: t.Node, unit: Unit): boolean {
  if (!isCall(node) && node.type !== 'NewExpression') return false;
  const method = asMethodCall(node);
  const copies = !!method && COPIES_TYPED_ARRAY.test(method.name) && !isKnownBuiltIn(method, unit);
  return copies || /^\w+Array\b/.test(unit.builtins.pathOf(node.callee) ?? '');
}

/** For a member expression or a property of a pattern. */
function keyGuards(read: t.Node, unit: Unit): Guard[] {
  const isPattern = read.type === 'ObjectProperty' && t.isObjectPattern(unit.scopes.parentOf(read));
  const key = isMember(read) ? read.computed && read.property : isPattern && read.computed && read.key;
  if (!key || t.isStringLiteral(key) || isSubtype(describe(key, unit).type, PRIMITIVE & ~STRING)) return [];
  const isStore = t.isAssignmentExpression(unit.scopes.parentOf(read), { operator: '=', left: read });
  const staysIn = isMember(read) && (isStore || new ReadOnlyProof(unit).value(read, 1));
  return staysIn ? [] : [{ operand: key, kind: 'key' }];
}

const ITERATES_ARGUMENT = /^(\w*Array\.from|(Weak)?(Map|Set)|Object\.fromEntries)$/;

/** What a node iterates, and whether it takes each element apart at once. */
function iterationIn(node: t.Node, unit: Unit): { iterable: t.Node; splits: boolean } | undefined {
  if (node.type === 'ForOfStatement') {
    const target = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left;
    return { iterable: node.right, splits: t.isArrayPattern(target) };
  }
  if (node.type === 'SpreadElement')
    return t.isObjectExpression(unit.scopes.parentOf(node)) ? undefined : { iterable: node.argument, splits: false };
  if (node.type === 'VariableDeclarator' && node.init && node.id.type === 'ArrayPattern')
    return { iterable: node.init, splits: false };
  if (!isCall(node) && node.type !== 'NewExpression') return undefined;
  const [path, [first]] = [unit.builtins.pathOf(node.callee) ?? '', node.arguments];
  return t.isExpression(first) && ITERATES_ARGUMENT.test(path)
    ? { iterable: first, splits: /Map$|Entries$/.test(path) }
    : undefined;
}

/** An iterator is used up by the first call, and a generator may make new objects. */
function iterableGuards(node: t.Node, isLetOut: boolean, unit: Unit): Guard[] {
  const iteration = iterationIn(node, unit);
  if (!iteration) return [];
  const { iterable, splits } = iteration;
  const value = constantValue(iterable, unit);
  const isShown = isCall(value) && !!functionBehind(value.callee, unit)?.generator;
  const guards = isShown || guardsOn(value, undefined, unit).length === 0 ? [] : iterationGuards(iterable, unit);
  const isMadeMap = t.isNewExpression(value) && unit.builtins.pathOf(value.callee) === 'Map';
  const mayBeMap = isMadeMap || guards.some(({ method }) => !method);
  return isLetOut && !splits && mayBeMap ? [...guards, { operand: iterable, kind: 'pairless' }] : guards;
}

function patternGuards(node: t.Node, unit: Unit): Guard[] {
  const method = asMethodCall(node);
  const [pattern] = method && SEARCHING_METHODS.has(method.name) ? method.call.arguments : [];
  if (!t.isExpression(pattern) || t.isLiteral(constantValue(pattern, unit))) return [];
  return isSubtype(describe(pattern, unit).type, PRIMITIVE) ? [] : [{ operand: pattern, kind: 'pattern' }];
}

/** `proof` has followed the new objects of the result. Gives nothing if a guard cannot be written. */
export function protect(
  work: readonly t.Node[],
  { reads, trusted }: ReadOnlyProof,
  isLetOut: boolean,
  fn: t.Function,
  unit: Unit,
): Protection | undefined {
  const fromWork = mentionsFrom(work, unit);
  const code = [...new Set([...work, ...fromWork.map(({ helper }) => helper)])];
  const inWork = isLetOut ? lookAlikeGuards(code, unit) : [];
  const onReceivers = receiverGuards(trusted.filter((method) => !isKnownBuiltIn(method, unit)));
  if (!inWork || !onReceivers) return undefined;
  const exposesTypedArray = isLetOut && code.some((root) => contains(root, (node) => mayMakeTypedArray(node, unit)));
  const collect = (node: t.Node): void =>
    void inWork.push(
      ...iterableGuards(node, isLetOut, unit),
      ...patternGuards(node, unit),
      ...(exposesTypedArray ? keyGuards(node, unit) : []),
    );
  for (const root of code) walk(root, collect);
  const later = [...onReceivers, ...(exposesTypedArray ? reads.flatMap((read) => keyGuards(read, unit)) : [])];
  const fromFunction = later.length > 0 ? mentionsFrom([...fn.params, fn.body], unit) : [];
  const [first, second] = [routesTo(inWork, fromWork, fn, unit), routesTo(later, fromFunction, fn, unit)];
  return first && second && { guards: [...inWork, ...later], routes: [...first, ...second] };
}
