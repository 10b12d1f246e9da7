import type { t } from '../babel';
import { foldBinary, type BinaryOperator } from '../primitives/operators';
import type { Binding } from '../scopes/model';
import {
  FALSY,
  FUNCTION,
  isSubtype,
  NAN,
  NEVER,
  NULLISH,
  STRING,
  TRUTHY,
  TYPEOF_TAGS,
  UNDEFINED,
  type Type,
} from '../types';
import { unwrap } from '../walk';
import type { Analysis } from './analysis';
import { allows, ANYTHING, filter, meet, ofType, restrict, soleValue, without, type Fact } from './facts';
import type { State } from './state';

/** The states after a test, by its outcome. */
export interface Branches {
  readonly yes: State;
  readonly no: State;
}

export const PRESENT = restrict(ANYTHING, ~NULLISH);
export const CALLABLE = ofType(FUNCTION);

/** The types whose tags a fact about the result of `typeof` allows. */
function typesTagged(tags: Fact): Fact {
  let type = NEVER;
  for (const [tag, values] of TYPEOF_TAGS) if (allows(tags, tag)) type |= values;
  return ofType(type & ANYTHING.type);
}

/** Learns a fact about a variable, and what follows for those that its value was made from. */
function learn(analysis: Analysis, binding: Binding, fact: Fact): void {
  const { variables } = analysis;
  const { origin } = variables.current(binding);
  variables.learn(binding, fact);
  if (!origin) return;
  if (origin.kind !== 'condition') {
    return variables.learn(origin.binding, origin.kind === 'copy' ? fact : typesTagged(fact));
  }
  const implied = isSubtype(fact.type, TRUTHY) ? origin.yes : isSubtype(fact.type, FALSY) ? origin.no : [];
  for (const [other, consequence] of implied) variables.learn(other, consequence);
}

/** Using a value as an object or a function is the commonest way to learn about it, and mostly teaches nothing. */
const isNoNews = ({ type }: Fact, fact: Fact): boolean =>
  (fact === PRESENT || fact === CALLABLE) && isSubtype(type, fact.type);

/** Takes it that an expression, which the walk has passed, had a value for which `fact` holds. */
export function refine(analysis: Analysis, expression: t.Node, fact: Fact): void {
  const { variables, unit } = analysis;
  if (fact.type === NEVER) variables.state = undefined;
  if (!variables.state || fact === ANYTHING) return;
  const node = unwrap(expression);
  switch (node.type) {
    case 'Identifier': {
      const reference = unit.scopes.referenceOf(node);
      if (!reference?.binding || reference.dynamic) return;
      if (isNoNews(analysis.factAt(reference), fact)) return;
      if (variables.isUnchangedSince(reference.binding, reference.order)) learn(analysis, reference.binding, fact);
      return;
    }
    case 'AssignmentExpression':
      return refine(analysis, node.left, fact);
    case 'SequenceExpression':
      return refine(analysis, node.expressions.at(-1) ?? node, fact);
    case 'UnaryExpression':
      return node.operator === 'typeof' ? refine(analysis, node.argument, typesTagged(fact)) : undefined;
    case 'OptionalMemberExpression':
      return fact.type & UNDEFINED ? undefined : refine(analysis, node.object, PRESENT);
    case 'OptionalCallExpression':
      return fact.type & UNDEFINED ? undefined : refine(analysis, node.callee, PRESENT);
  }
}

/** The state in which some expressions have the given facts. The current state stays. */
export function supposing(analysis: Analysis, ...claims: (readonly [t.Node, Fact])[]): State {
  const { variables } = analysis;
  const before = variables.state;
  for (const [node, fact] of claims) refine(analysis, node, fact);
  const after = variables.state;
  variables.state = before;
  return after;
}

/** Splits the state on whether an expression that the walk has passed has a type. */
export function splitOnType(analysis: Analysis, node: t.Node, type: Type): Branches {
  const fact = analysis.valueOf(node);
  return {
    yes: supposing(analysis, [node, restrict(fact, type)]),
    no: supposing(analysis, [node, restrict(fact, ~type)]),
  };
}

export interface Operand {
  readonly node: t.Node;
  readonly fact: Fact;
}

function isSameRead(analysis: Analysis, left: t.Node, right: t.Node): boolean {
  const { scopes } = analysis.unit;
  const [a, b] = [scopes.referenceOf(unwrap(left)), scopes.referenceOf(unwrap(right))];
  if (!a?.binding || a.binding !== b?.binding || a.dynamic || b.dynamic) return false;
  return analysis.variables.isUnchangedSince(a.binding, a.order);
}

export function splitOnIdentity(analysis: Analysis, left: Operand, right: Operand): Branches {
  if (isSameRead(analysis, left.node, right.node)) return splitOnType(analysis, left.node, ~NAN);
  const equal = restrict(meet(left.fact, right.fact), ~NAN);
  const other = ({ node, fact }: Operand, opposite: Operand): [t.Node, Fact] => {
    const constant = soleValue(opposite.fact);
    return [node, constant ? without(fact, constant.value) : ANYTHING];
  };
  return {
    yes: supposing(analysis, [left.node, equal], [right.node, equal]),
    no: supposing(analysis, other(left, right), other(right, left)),
  };
}

/** For `==`, `===` and the four orderings. */
export function splitOnComparison(
  analysis: Analysis,
  operator: BinaryOperator,
  left: Operand,
  right: Operand,
): Branches {
  const loose = operator === '==';
  if (operator === '===' || (loose && isSubtype(left.fact.type | right.fact.type, STRING)))
    return splitOnIdentity(analysis, left, right);
  if (loose && isSubtype(right.fact.type, NULLISH)) return splitOnType(analysis, left.node, NULLISH);
  if (loose && isSubtype(left.fact.type, NULLISH)) return splitOnType(analysis, right.node, NULLISH);
  const onRight = soleValue(right.fact);
  const constant = onRight ?? soleValue(left.fact);
  const { state } = analysis.variables;
  if (!constant) return { yes: state, no: state };
  const { node, fact } = onRight ? left : right;
  const unless = (outcome: boolean): Fact =>
    filter(fact, (value) => {
      const [a, b] = onRight ? [value, constant.value] : [constant.value, value];
      return foldBinary(operator, a, b)?.value !== outcome;
    });
  return { yes: supposing(analysis, [node, unless(false)]), no: supposing(analysis, [node, unless(true)]) };
}
