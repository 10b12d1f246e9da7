import { bindingOfFunction, contains, Declined, t, type Pass, type Place, type Unit } from '@residuum/core';
import { hoistInvariantWork, type RunTimeCall } from './hoisting';
import { listed } from './hoisting/work';
import { DEFAULT_LIMITS, LIMIT_RULES, type Limits } from './limits';
import { findCandidates, findTagged, methodNameOf, type Candidate } from './sites/candidates';
import type { RunTimePlan } from './sites/plan';
import { planAll, type Round } from './sites/rounds';
import { withTagsAsCalls } from './sites/tags';
import { Writer } from './sites/writer';
import { Imports } from './world/imports';
import { SourceModule } from './world/source-module';

export type SpecializeOptions = Partial<Limits>;

const placeOf = (node: t.Node): Place => ({ pass: 'specialize', node, annotated: true });

/**
 * An online partial evaluator: it interprets the source, and never runs user code on the host.
 * `machine` and `evaluate` do that for one call, `world` knows what exists before it, `tidy` makes
 * the result readable, and `sites` finds and rewrites the calls.
 */
export const specialize: Pass<SpecializeOptions> = {
  name: 'specialize',
  options: LIMIT_RULES,
  run(unit, options) {
    if (unit.annotations.all('specialize').length === 0 && !unit.settings.modules) return;
    const main = new SourceModule(unit, unit.settings.filename ?? '');
    const imports = new Imports(main);
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    const limits = { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
    const writer = new Writer(main, imports);
    const runTimeCalls = withTagsAsCalls(findTagged(main, imports), main.scopes, (calls) =>
      rewriteCalls(planAll(main, imports, limits, findCandidates(calls, main, imports)), writer, unit),
    );
    if (unit.isDamaged) return;
    writer.checkNames();
    if (runTimeCalls.length > 0) hoistInvariantWork(unit, runTimeCalls);
  },
};

function rewriteCalls({ results, liveness, dead, world }: Round, writer: Writer, unit: Unit): RunTimeCall[] {
  const { main } = world;
  const runTimeCalls: RunTimeCall[] = [];
  const called = new Set<t.Node | undefined>();
  // Inside a function that is itself specialised, a call gets its static arguments from there.
  const isCovered = ({ call }: Candidate): boolean =>
    world.evaluatedCalls.has(call) ||
    main.isInside(call, (node) => t.isFunction(node) && !!unit.annotations.on(node, 'specialize'));
  for (const { target } of results.keys()) called.add(target?.fn);
  for (const [candidate, result] of [...results].filter(([{ call }]) => !liveness.isGone(call))) {
    const { call } = candidate;
    unit.attempt(placeOf(call), () => {
      const plan = result();
      called.add(plan?.fn);
      if (plan?.kind === 'static') unit.applied(placeOf(call), writer.rewrite(call, plan));
      else if (plan && !isCovered(candidate)) runTimeCalls.push(asRunTimeCall(candidate, plan, main));
    });
  }
  for (const { target } of unit.annotations.all('specialize')) {
    if (t.isFunction(target) && !called.has(target) && !world.evaluatedFunctions.has(target))
      reportUncalled(target, main);
  }
  writer.remove(dead);
  writer.commit();
  return runTimeCalls;
}

function asRunTimeCall(
  { call, target }: Candidate,
  { fn, module, names }: RunTimePlan,
  main: SourceModule,
): RunTimeCall {
  const isDirect = module === main && target && call.type === 'CallExpression' && bindingOfFunction(fn, main.unit);
  const callee = t.isMemberExpression(call.callee) ? call.callee.object : call.callee;
  if (isDirect && main.scopes.bindingOf(callee) === isDirect) return { call, fn, names };
  throw new Declined(
    `${listed(names)} is known only at run time`,
    'Pass a constant, or declare the function in this file and call it by its own name.',
  );
}

function reportUncalled(fn: t.Function, main: SourceModule): void {
  const binding = bindingOfFunction(fn, main.unit);
  const exportsIt = (node: t.Node): boolean =>
    t.isExportDeclaration(node) ||
    (t.isAssignmentExpression(node) &&
      contains(node.left, (name) => /^(module|exports)$/.test(main.scopes.globalName(name) ?? '')));
  const isShared =
    binding?.exported ||
    [fn, ...(binding?.references ?? []).map(({ node }) => node)].some((node) => main.isInside(node, exportsIt));
  const isMethod = t.isClassPrivateMethod(fn) || methodNameOf(fn, main) !== undefined;
  if (isShared && !t.isClassPrivateMethod(fn)) return;
  main.unit.declined(
    placeOf(fn),
    isMethod
      ? {
          reason: 'no call certainly reaches this method',
          remedy:
            'Call a public method of a top-level class or object on `this` or on a constant, or make it a function.',
        }
      : { reason: 'this file has no call of the function by its name', remedy: 'Call it directly, or export it.' },
  );
}
