import { ARRAY, assertionSummary, FALSY, importedName, isCall, isRecord, NEVER, NULL, OBJECT } from '@residuum/core';
import { ANY, predicateSummary, TRUTHY, TYPEOF_TAGS, unwrap } from '@residuum/core';
import type { OptionRule, Summary, Type, Unit } from '@residuum/core';

/** `{ './guards.js': { isNil: 'null | undefined', isUser: 'implies object', check: 'asserts truthy' } }` */
export type Predicates = Readonly<Record<string, Readonly<Record<string, string>>>>;

const TYPE_NAMES: ReadonlyMap<string, Type> = new Map([
  ...TYPEOF_TAGS,
  ['object', OBJECT],
  ['array', ARRAY],
  ['null', NULL],
  ['truthy', TRUTHY],
  ['falsy', FALSY],
]);

function parseClaim(claim: unknown): Summary | undefined {
  if (typeof claim !== 'string') return undefined;
  const [, verb, union = ''] = /^(?:(implies|asserts) )?(.*)$/s.exec(claim) ?? [];
  let type = NEVER;
  for (const name of union.split('|')) {
    const named = TYPE_NAMES.get(name.trim());
    if (named === undefined) return undefined;
    type |= named;
  }
  return verb === 'asserts' ? assertionSummary(type) : predicateSummary(type, verb ? ANY : ~type);
}

export const PREDICATES_RULE: OptionRule = {
  expected:
    "an object such as `{ './guards.js': { isNil: 'null | undefined' } }`, where each claim may start with " +
    `\`implies\` or \`asserts\` and joins some of these with \`|\`: ${[...TYPE_NAMES.keys()].join(', ')}`,
  accepts: (value) =>
    isRecord(value) && Object.values(value).every((names) => isRecord(names) && Object.values(names).every(parseClaim)),
};

export function declarePredicates(unit: Unit, predicates: Predicates): void {
  const modules = new Map(
    Object.entries(predicates).map(([source, names]) => [
      source,
      new Map(Object.entries(names).map(([name, claim]) => [name, parseClaim(claim)])),
    ]),
  );
  unit.flow.declare((callee) => {
    // Dropping `require('x').isText(v)` would drop the `require`.
    if (callee.type === 'MemberExpression' && isCall(unwrap(callee.object))) return undefined;
    const imported = importedName(callee, unit.scopes);
    return imported && modules.get(imported.source)?.get(imported.name);
  });
}
