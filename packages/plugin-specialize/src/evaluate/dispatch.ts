import { BOOLEAN, NEVER, NONE, t } from '@residuum/core';
import { leavesOf, mapChoice, sharpen, typeOf } from '../machine/facts';
import { branch } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { residualizeForTest } from '../machine/residualize';
import { isDynamic, type Choice, type Dynamic, type Option, type Value } from '../machine/values';
import { hasName } from '../world/existing';

const MAX_CASES = 16;

/** Whether the value was picked at run time from a few static objects. A typed array may stand for its buffer. */
export const isPicked = (m: Machine, value: Value): value is Dynamic =>
  isDynamic(value) &&
  !!value.holds?.length &&
  value.holds.length <= MAX_CASES &&
  value.holds.every((object) => object.shape !== 'typed' && hasName(m, object));

// use(TABLE[key])  →  x = TABLE[key]; x === TABLE.a ? use(TABLE.a) : x === TABLE.b ? use(TABLE.b) : use(x)
// Comparing the object, and not the key, is right whatever the key is.
export function forEachPick(m: Machine, picked: Dynamic, use: (value: Value) => Value): Value {
  if (picked.choice) return forEachOption(m, picked, picked.choice, use);
  const from = (index: number): Value => {
    const object = picked.holds?.[index];
    if (!object) return use({ ...picked, holds: [], choice: undefined });
    const test = t.binaryExpression('===', residualizeForTest(m, picked), residualizeForTest(m, object));
    return branch(
      m,
      m.emit(test, { type: BOOLEAN, effects: NONE }),
      () => use(object),
      () => from(index + 1),
    );
  };
  return from(0);
}

/** The value is one of these for certain, and the join that picked it can tell which. */
function forEachOption(m: Machine, picked: Dynamic, choice: Choice, use: (value: Value) => Value): Value {
  const options = leavesOf(choice).filter((option) => (typeOf(m, option) & typeOf(m, picked)) !== NEVER);
  const from = ([option, ...rest]: readonly Option[]): Value => {
    const others = rest.filter((other) => !Object.is(other, option));
    const matches = others.length > 0 && mapChoice(choice, (leaf) => ({ value: Object.is(leaf, option) }));
    if (!matches) return use(option);
    return branch(
      m,
      sharpen(m, choice.join.choose(matches, 'isChosen')),
      () => use(option),
      () => from(others),
    );
  };
  return from(options);
}
