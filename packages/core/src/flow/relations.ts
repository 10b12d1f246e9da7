import { FALSE, isSubtype, STRINGABLE, TRUE } from '../types';
import { unwrap } from '../walk';
import type { Analysis } from './analysis';
import { ofType, soleValue } from './facts';
import type { Branches, Operand } from './refine';
import { factIn, withFact } from './state';

function keyOf({ unit, variables }: Analysis, { node, fact }: Operand): string | undefined {
  const constant = soleValue(fact);
  if (constant) return `${typeof constant.value} ${JSON.stringify(String(constant.value))}`;
  const reference = unit.scopes.referenceOf(unwrap(node));
  return reference?.binding && !reference.dynamic ? variables.keyOf(reference.binding, reference.order) : undefined;
}

/**
 * Adds the outcome itself to the states after a comparison that no fact about one variable captures, such as
 * `a === b` or `n > 0`, so that the same comparison goes the same way later. An object's `valueOf` could vary.
 */
export function remembered(
  analysis: Analysis,
  operator: string,
  [left, right]: readonly [Operand, Operand],
  { yes, no }: Branches,
): Branches {
  const captured = operator === '===' && (soleValue(left.fact) ?? soleValue(right.fact));
  const repeatable = operator === '===' || isSubtype(left.fact.type | right.fact.type, STRINGABLE);
  const a = yes && no && !captured && repeatable && keyOf(analysis, left);
  const b = a && keyOf(analysis, right);
  if (!b) return { yes, no };
  // `a > b` is `b < a`, and equality works both ways.
  const flipped = operator.startsWith('>') || (operator.startsWith('=') && a > b);
  const slot = analysis.variables.relationSlot(
    flipped ? `${b} ${operator.replace('>', '<')} ${a}` : `${a} ${operator} ${b}`,
  );
  const known = factIn(analysis.variables.state, slot)?.type;
  return {
    yes: known === FALSE ? undefined : withFact(yes, slot, ofType(TRUE)),
    no: known === TRUE ? undefined : withFact(no, slot, ofType(FALSE)),
  };
}
