import { arePrimitives, asMethodCall, bindingOfFunction, declare, declareVariant, literal } from '@residuum/core';
import { member, property, StatementEdits, t, unwrap } from '@residuum/core';
import type { Place, Unit } from '@residuum/core';
import { builtIn, GuardWriter } from './guard-writer';
import { planSite, type RunTimeCall, type SitePlan } from './sites';
import { Variant } from './variant';
import { findWork, listed, type Work } from './work';

export type { RunTimeCall };

const LIFETIMES = {
  loop: 'for each run of the loop',
  callback: 'for each call of the array method',
  function: 'for all the calls of the local function',
};

const id = t.identifier;
const placeOf = ({ call }: RunTimeCall): Place => ({ pass: 'specialize', node: call, annotated: true });

// ys.map((y) => f(x, y))  →  const fCache = { shared: true, … };  ys.map((y) => f$once(fCache, x, y))
// A cache lives as long as one run of its loop, in which `x` is shown not to change. It is never looked up by `x`.
export function hoistInvariantWork(unit: Unit, sites: readonly RunTimeCall[]): void {
  const works = new Map<t.Function, Work>();
  const workOf = ({ fn, names }: RunTimeCall): Work => {
    const work = works.get(fn) ?? findWork(fn, names, unit);
    works.set(fn, work);
    return work;
  };
  const plans = sites.flatMap(
    (site) => unit.attempt(placeOf(site), () => planSite(site, () => workOf(site), unit)) ?? [],
  );

  const edits = new StatementEdits(unit);
  const guards = new GuardWriter(unit);
  const variants = new Map<t.Function, { name: string; variant: Variant }>();
  const escaping = new Set(plans.filter(({ region }) => !region).map(({ fn }) => fn));
  // Every copy is made before any call in it is rewritten.
  for (const { fn, work } of plans) {
    if (variants.has(fn)) continue;
    const original = bindingOfFunction(fn, unit)?.name ?? 'work';
    const [name, variant] = [unit.names.fresh(`${original}$once`), new Variant(work, guards, unit)];
    variants.set(fn, { name, variant });
    declareVariant(fn, variant.fn, name, edits);
    for (const [helper, copy] of variant.helpers) declareVariant(helper, copy.fn, copy.name, edits);
    if (escaping.has(fn)) edits.after(fn, rename(name, ('id' in fn && fn.id?.name) || original, unit));
  }
  const unreported = new Set(variants.keys());
  for (const plan of plans) {
    const { name, variant } = variants.get(plan.fn) as { name: string; variant: Variant };
    // The first call is charged for the copy.
    const added = unreported.delete(plan.fn) ? [variant, ...variant.helpers.values()].map(({ fn }) => fn) : [];
    rewriteCall(plan, name, variant, added, { edits, guards, unit });
  }
  edits.commit();
}

interface Writers {
  readonly edits: StatementEdits;
  readonly guards: GuardWriter;
  readonly unit: Unit;
}

function rewriteCall(
  plan: SitePlan,
  name: string,
  variant: Variant,
  added: t.Node[],
  { edits, guards, unit }: Writers,
): void {
  const { call, binds, region, primitives, names } = plan;
  const callee = unwrap(binds ? (asMethodCall(call)?.receiver as t.Node) : call.callee) as t.Identifier;
  let cache = variant.newCache(arePrimitives(primitives.map((variable) => () => id(variable))));
  added.push(cache);
  if (region) {
    const variable = unit.names.fresh(`${callee.name}Cache`);
    edits.before(region.anchor, declare('const', id(variable), cache));
    cache = id(variable);
    for (const guard of new Map(region.guards.map((each) => [each.operand, each])).values()) {
      const wrapped = guards.wrap(guard.operand, guard, variable);
      unit.replace(guard.operand, wrapped);
      unit.scopes.setParent(guard.operand, wrapped);
    }
  }
  callee.name = name;
  call.arguments.splice(binds ? 1 : 0, 0, cache);
  unit.changed();
  const scope = region && !binds ? LIFETIMES[region.kind] : 'for each bound function';
  const condition = primitives.length > 0 ? `, if ${listed(primitives)} holds a primitive` : '';
  unit.applied(placeOf(plan), { result: `the work on ${listed(names)} is done once ${scope}${condition}`, added });
}

/** A bound function shows the name of its target. */
function rename(variable: string, name: string, unit: Unit): t.Statement {
  const define = member(builtIn('Object', unit), 'defineProperty');
  const descriptor = t.objectExpression([property('value', literal(name))]);
  return t.expressionStatement(t.callExpression(define, [id(variable), literal('name'), descriptor]));
}
