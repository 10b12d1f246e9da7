import { asMethodCall, Declined, describe, isConstant, positionsOf, PRIMITIVE, statementAround } from '@residuum/core';
import { t, unwrap } from '@residuum/core';
import type { Unit } from '@residuum/core';
import { regionOfFunction, regionsAround, startsItsStatement, type Region } from './regions';
import { checkRegion, dependenciesOf, withArguments, type Dependencies } from './stability';
import { listed, type Work } from './work';

/** A call `f(…)` or `f.bind(thisArg, …)` whose named arguments are not known at build time. */
export interface RunTimeCall {
  call: t.CallExpression;
  fn: t.Function;
  names: readonly string[];
}

export interface SitePlan extends RunTimeCall {
  readonly work: Work;
  readonly binds: boolean;
  /** Missing for a bound function that lives on, which then holds the only reference to its cache. */
  readonly region: Region | undefined;
  /** The variables that must hold primitives for the cache to be used. */
  readonly primitives: readonly string[];
}

/** Each call makes its region be examined and its collection be tested once more. */
const MOST_CALLS = 32;
const callsByRegion = (): Map<t.Node, number> => new Map();

export function planSite(site: RunTimeCall, findWork: () => Work, unit: Unit): SitePlan {
  const { call, names } = site;
  const binds = asMethodCall(call)?.name === 'bind';
  const regions = binds ? [regionOfFunction(call, unit) ?? []].flat() : regionsAround(call, unit);
  if (!binds && regions.length === 0) {
    throw new Declined(
      `${listed(names)} is known only at run time, and the call is in no loop, array callback or \`bind\``,
      'Pass a constant, or make the call in a loop or through `bind`, where the work on it is done once.',
    );
  }
  const args = namedArguments(site, binds);
  const work = findWork();
  const own = dependenciesOf(args, work, unit);
  const plan = { ...site, work, binds };
  if (binds) {
    const [region] = regions.filter(({ anchor }) => startsItsStatement(anchor, unit));
    if (!region) return { ...plan, region, primitives: primitivesForGood(site, own, args, unit) };
    // A write to the variable does not reach the bound value, but a change of its object does.
    return { ...plan, ...settle(region, own, args, work, unit) };
  }
  const dependencies = withArguments(own, args, unit);
  let refusal: unknown;
  for (const region of regions.toReversed()) {
    try {
      return { ...plan, ...settle(region, dependencies, args, work, unit) };
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      refusal = error;
    }
  }
  throw refusal;
}

function namedArguments({ call, fn, names }: RunTimeCall, binds: boolean): t.Node[] {
  const args = call.arguments.slice(binds ? 1 : 0);
  const positions = positionsOf(fn, names);
  const needed = Math.max(...positions) + 1;
  const hasSpread = call.arguments.slice(0, needed + Number(binds)).some((argument) => t.isSpreadElement(argument));
  if (hasSpread || (binds && args.length < needed)) {
    throw new Declined(
      `${listed(names)} is known only at run time, and is not among the arguments written here`,
      'Write the named arguments out, and put them first to bind them.',
    );
  }
  return positions.flatMap((position) => args[position] ?? []);
}

function settle(
  region: Region,
  dependencies: Dependencies,
  args: readonly t.Node[],
  work: Work,
  unit: Unit,
): Pick<SitePlan, 'region' | 'primitives'> {
  const calls = unit.derived(callsByRegion);
  const count = (calls.get(region.anchor) ?? 0) + 1;
  calls.set(region.anchor, count);
  if (count > MOST_CALLS)
    throw new Declined(`over ${MOST_CALLS} such calls repeat in one place`, 'Split the loop, or the function, in two.');
  const { exposed, variables } = dependencies;
  const danger = checkRegion(region, dependencies, work, unit);
  const isTestable = (node: t.Node): boolean => args.includes(node) && isTypedPrimitive(node, region, unit);
  if (danger && !exposed.every(isTestable)) throw danger;
  const primitives = danger ? exposed.map((node) => (unwrap(node) as t.Identifier).name) : [];
  const isFixed = exposed.length === primitives.length && [...variables].every(isConstant);
  return { region: isFixed ? { ...region, guards: [] } : region, primitives };
}

/** A TypeScript type proves nothing, but says that a test before the region is likely to pass. */
function isTypedPrimitive(argument: t.Node, { anchor }: Region, unit: Unit): boolean {
  const { scopes } = unit;
  const binding = scopes.bindingOf(unwrap(argument));
  const annotation = binding?.identifier.typeAnnotation;
  const statement = statementAround(anchor, unit);
  if (!binding || !statement || annotation?.type !== 'TSTypeAnnotation') return false;
  const scope = scopes.scopeAt(statement);
  const isSet = binding.kind === 'param' && isConstant(binding) && binding.scope.encloses(scope);
  return isSet && /^TS(String|Number|Boolean|BigInt)Keyword$/.test(annotation.typeAnnotation.type);
}

/** A bound function that gets out can be called at any time, when only primitives and private data are the same. */
function primitivesForGood(
  { fn, names }: RunTimeCall,
  { exposed, variables }: Dependencies,
  args: readonly t.Node[],
  unit: Unit,
): string[] {
  const isTestable = (node: t.Node): boolean =>
    args.includes(node) && !!unit.scopes.bindingOf(unwrap(node)) && (describe(node, unit).type & PRIMITIVE) !== 0;
  const isConstructor = fn.type !== 'ArrowFunctionExpression' && unit.scopes.scopeOf(fn).usesThis;
  if (isConstructor || !exposed.every(isTestable) || ![...variables].every(isConstant)) {
    throw new Declined(
      `the bound function is let out, and ${isConstructor ? 'uses `this`' : `other code could change ${listed(names)}, or what the work reads, between its calls`}`,
      'Call it, or give it to an array method, in the function that binds it.',
    );
  }
  return exposed.map((node) => (unwrap(node) as t.Identifier).name);
}
