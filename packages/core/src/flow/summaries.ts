import type { t } from '../babel';
import { functionBehind, valueParameters } from '../footprint/sources';
import { definitionOf, isConstant } from '../scopes/model';
import type { Scopes } from '../scopes/scopes';
import { BOOLEAN, NAN, NONZERO, NUMBER, SHARED_OBJECT, UNDEFINED, ZERO, type Type } from '../types';
import type { Unit } from '../unit';
import { unwrap } from '../walk';
import type { Analysis } from './analysis';
import { ANYTHING, join, NOTHING, ofType, withOrigin, type Fact } from './facts';
import type { State } from './state';

/** What a call tells about its arguments. A missing list means that the call never ends that way. */
export interface Summary {
  /** Holds when the result is truthy. */
  readonly yes: readonly Fact[] | undefined;
  /** Holds when the result is falsy. */
  readonly no: readonly Fact[] | undefined;
  readonly result: Fact;
  /** The call does nothing but answer. */
  readonly harmless: boolean;
}

/** A test that is true for no value outside `yes`, and false for none outside `no`. */
export const predicateSummary = (yes: Type, no: Type): Summary => ({
  yes: [ofType(yes & ANYTHING.type)],
  no: [ofType(no & ANYTHING.type)],
  result: ofType(BOOLEAN),
  harmless: true,
});

/** A function that returns only if its first argument has a type. */
export function assertionSummary(type: Type): Summary {
  const facts = [ofType(type & ANYTHING.type)];
  return { yes: facts, no: facts, result: ANYTHING, harmless: false };
}

/** A call of an async function or a generator, whose body may not have run yet. */
export const DEFERRED: Summary = { yes: [], no: undefined, result: ofType(SHARED_OBJECT), harmless: false };

export function isDeferred(callee: t.Node, unit: Unit): boolean {
  const fn = unit.scopes.referenceOf(unwrap(callee))?.dynamic ? undefined : functionBehind(callee, unit);
  return !!(fn?.async || fn?.generator);
}

const INTEGER = predicateSummary(ZERO | NONZERO, ~ZERO);

/** Built-in tests that tell less than a row's `tests` would, because a type is too coarse to decide them. */
export const PARTIAL_TESTS: ReadonlyMap<string, Summary> = new Map([
  ['Number.isFinite', INTEGER],
  ['Number.isInteger', INTEGER],
  ['Number.isSafeInteger', INTEGER],
  ['Number.isNaN', predicateSummary(NAN, ~NUMBER | ZERO | NONZERO)],
]);

/** The function of this file that a callee certainly is, if a call runs its body to the end. */
export function functionCalled(callee: t.Node, scopes: Scopes): t.Function | undefined {
  const reference = scopes.referenceOf(unwrap(callee));
  const binding = reference?.binding;
  const node = binding && !reference.dynamic && isConstant(binding) ? definitionOf(binding) : undefined;
  if (!node) return undefined;
  const isFunction =
    node.type === 'FunctionDeclaration' ||
    node.type === 'FunctionExpression' ||
    node.type === 'ArrowFunctionExpression';
  // A pass may have put in a function that is newer than the analysis.
  return isFunction && !node.async && !node.generator && scopes.parentOf(node.body) === node ? node : undefined;
}

export function summarize(fn: t.Function, analysis: Analysis): Summary {
  const { exits, variables, unit } = analysis;
  const bindings = valueParameters(fn).map((param) => unit.scopes.bindingOf(param));
  const factsIn = (state: State): Fact[] | undefined =>
    state &&
    bindings.map((binding) => {
      const fact = binding && isConstant(binding) ? variables.factIn(state, binding) : undefined;
      return fact ? withOrigin(fact, undefined) : ANYTHING;
    });
  let result = NOTHING;
  for (const node of exits.results) {
    if (result === ANYTHING) break;
    result = join(result, node ? withOrigin(analysis.valueOf(node), undefined) : ofType(UNDEFINED));
  }
  return { yes: factsIn(exits.yes.state), no: factsIn(exits.no.state), result, harmless: variables.quiet };
}
