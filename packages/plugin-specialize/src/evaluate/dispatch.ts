import { BOOLEAN, NONE, t } from '@residuum/core';
import { branch } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { residualizeForTest } from '../machine/residualize';
import { isDynamic, type Dynamic, type Value } from '../machine/values';
import { hasName } from '../world/existing';

const MAX_CASES = 16;

/** Whether the value was picked at run time from a few static objects. */
export const isPicked = (m: Machine, value: Value): value is Dynamic =>
  isDynamic(value) &&
  !!value.holds?.length &&
  value.holds.length <= MAX_CASES &&
  value.holds.every((object) => hasName(m, object));

// use(TABLE[key])  →  x = TABLE[key]; x === TABLE.a ? use(TABLE.a) : x === TABLE.b ? use(TABLE.b) : use(x)
// Comparing the object, and not the key, is right whatever the key is.
export function forEachPick(m: Machine, picked: Dynamic, use: (value: Value) => Value): Value {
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
