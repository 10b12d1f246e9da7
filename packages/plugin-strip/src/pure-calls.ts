import { calleeOf, importedName, isMarkedPure, isRecord } from '@residuum/core';
import type { Invocation, OptionRule, Unit } from '@residuum/core';

export type PureFunctions = Readonly<Record<string, readonly string[]>>;

export const PURE_RULE: OptionRule = {
  expected: "an object that lists export names by module, such as { './math.js': ['clamp'] }",
  accepts: (value) =>
    isRecord(value) &&
    Object.values(value).every((names) => Array.isArray(names) && names.every((name) => typeof name === 'string')),
};

/** Whether a comment or the `pure` option says that a call has no effects beyond those of its arguments. */
export function declaredPurity(unit: Unit, pure: PureFunctions): (call: Invocation) => boolean {
  const listed = new Map(Object.entries(pure));
  return (call) => {
    if (isMarkedPure(call, unit)) return true;
    const imported = listed.size > 0 ? importedName(calleeOf(call), unit.scopes) : undefined;
    return !!imported && !!listed.get(imported.source)?.includes(imported.name);
  };
}
