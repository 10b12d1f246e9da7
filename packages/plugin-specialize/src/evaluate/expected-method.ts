import { ANY, NONE } from '@residuum/core';
import { branch } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { isDynamic, type Obj, type Value } from '../machine/values';
import { emitCall } from './calls';
import { applyBinary } from './operators';
import { callStatic } from './recursion';

/** A method that a run-time callee probably is, and the variable that holds it at run time. */
export interface ExpectedMethod {
  readonly fn: Obj;
  readonly key: string;
  readonly original: string;
}

export const createExpectation = (): { method?: ExpectedMethod } => ({});

/** A property of the same name was read, as when the method calls itself. */
export function methodExpectedAs(m: Machine, callee: Value): ExpectedMethod | undefined {
  const { method } = m.table(createExpectation);
  return isDynamic(callee) && callee.variable.hint === method?.key ? method : undefined;
}

// callee !== original ? Reflect.apply(callee, self, […]) : …
// The variable is undefined until its declaration runs, and so may a missing method be.
export function callExpected(
  m: Machine,
  method: ExpectedMethod,
  callee: Value,
  self: Value,
  args: readonly Value[],
): Value {
  const original = m.emit(m.global(method.original), { type: ANY, effects: NONE }, 'original');
  const isOther = branch(
    m,
    applyBinary(m, '!==', callee, original),
    () => true,
    () => applyBinary(m, '===', callee, undefined),
  );
  return branch(
    m,
    isOther,
    () => emitCall(m, callee, self, args),
    () => callStatic(m, method.fn, [self, ...args]),
  );
}
