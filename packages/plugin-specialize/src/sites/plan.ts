import * as core from '@residuum/core';
import { Declined, positionsOf, t, unwrap, type Call, type Moment } from '@residuum/core';
import { parameterHint } from '../evaluate/functions';
import type { Standpoint } from '../machine/machine';
import { isObj } from '../machine/values';
import type { SourceModule } from '../world/source-module';
import type { World } from '../world/world';
import { splitArgument, tryCallee, type Passed, type Split } from './arguments';
import type { Candidate } from './candidates';
import { closureOfMethod, methodBehind, receiverAndMethod, type Method } from './methods';
import { place, type Placement } from './placement';
import { constantResult, residualFunction, type Residue } from './residual-function';
import { isTagCall } from './tags';

/** How one call is to be rewritten. */
export interface Plan extends Residue, Placement {
  readonly kind: 'static';
  readonly fn: t.Function;
  /** Set if the residual function checks at run time that the call reached this method. */
  readonly method: Method | undefined;
  readonly passed: readonly Passed[];
  /** The arguments from the first spread on. */
  readonly spread: readonly t.Node[];
  readonly moment: Moment;
  readonly constant: t.Expression | undefined;
  readonly functionName: string;
  readonly staticArguments: readonly { readonly node: t.Node | undefined; readonly name: string }[];
}

export interface RunTimePlan {
  readonly kind: 'run time';
  readonly fn: t.Function;
  readonly module: SourceModule;
  readonly names: readonly string[];
}

/** The order of the first name in the call, or of the scope around it. */
function momentOf(call: Call, { scopes }: SourceModule): Moment {
  const scope = scopes.scopeAt(call);
  let order = scope.start;
  core.contains(call, (node) => {
    const reference = scopes.referenceOf(node);
    if (reference?.scope === scope) order = reference.order;
    return reference?.scope === scope;
  });
  return { scope, order };
}

function refuseCallee({ isCommonJs, isAnnotated, target }: Candidate, { unit }: SourceModule): Declined | undefined {
  if (isCommonJs && !isAnnotated)
    return new Declined('any module could replace this CommonJS export', 'Put /* @specialize */ before the call.');
  if (target)
    return new Declined(
      'the function may not be set yet, or may be replaced, when this call runs',
      'Declare it with `const` or `function` before the call.',
    );
  if (!isAnnotated) return undefined;
  return unit.settings.modules
    ? new Declined(
        'the function is known only at run time, or its module builds it in a way that cannot be followed',
        'Call a function that is declared, or exported, by name.',
      )
    : new Declined(
        'the function is not declared in this file',
        'The Babel preset stays within one file. Use a bundler plugin, the Jest or TypeScript transformer or `residuum build` (docs/hosts.md).',
      );
}

/** Reading these neither does anything nor can fail. */
const isInert = (node: t.Node, { unit }: SourceModule): boolean =>
  !t.isSpreadElement(node) && core.canDrop(core.describe(node, unit).effects);

/** Gives nothing if the call turns out not to reach an annotated function. */
export function planCall(world: World, candidate: Candidate): Plan | RunTimePlan | undefined {
  const { call, isAnnotated, target } = candidate;
  const { main } = world;
  const namesOf = (fn: t.Node, { annotations }: SourceModule): readonly string[] =>
    annotations.on(fn, 'specialize')?.names ?? [];
  if (candidate.binds && target) return { kind: 'run time', ...target, names: namesOf(target.fn, target.module) };
  const standpoint: Standpoint = {
    module: main,
    moment: momentOf(call, main),
    reach: isAnnotated ? 'packages' : 'project',
  };
  const callee = tryCallee(world, standpoint, call);
  const known = isObj(callee?.result) ? callee.result.closure : undefined;
  const method = known || call.arguments.some((node) => t.isSpreadElement(node)) ? undefined : methodBehind(call, main);
  const closure = method ? closureOfMethod(method, main) : known;
  if (!closure || !t.isFunction(closure.node)) {
    const refusal = refuseCallee(candidate, main);
    if (refusal) throw refusal;
    return undefined;
  }
  const fn = closure.node;
  const names = closure.bound ? [] : namesOf(fn, closure.env.module);
  if (!isAnnotated && names.length === 0) return undefined;

  const spreadAt = call.arguments.findIndex((argument) => t.isSpreadElement(argument));
  const written = spreadAt < 0 ? call.arguments : call.arguments.slice(0, spreadAt);
  const positions = positionsOf(fn, names);
  const restAt = core.valueParameters(fn).findIndex((param) => t.isRestElement(param));
  const isNamed = (index: number): boolean =>
    isAnnotated || positions.includes(restAt >= 0 ? Math.min(index, restAt) : index);
  const splits = written.map((node, index): Split => {
    const hint = parameterHint(fn, index);
    return isNamed(index)
      ? splitArgument(world, standpoint, node, hint)
      : { passed: [{ node, hint }], isDynamic: true };
  });
  const missing = spreadAt < 0 ? positions.filter((index) => index >= written.length) : [];
  const staticAt = [...splits.flatMap((split, index) => (split.isDynamic ? [] : index)), ...missing];
  if (isTagCall(call) && !staticAt.includes(0))
    throw (
      splits[0]?.refusal ??
      new Declined('the strings of the template are not marked', "Name the tag's first parameter.")
    );
  if (staticAt.length === 0) {
    const refusal = splits.find((split) => split.refusal)?.refusal;
    if (refusal || names.length === 0)
      throw refusal ?? new Declined('no argument is known at build time', 'Pass a constant.');
    return { kind: 'run time', fn, module: closure.env.module, names };
  }

  if (![...world.imports.modules].every(({ builtins }) => builtins.hasPlainPrototypes)) {
    throw new Declined(
      'a built-in prototype is changed here, so any object may behave differently',
      'Move that change to a module of its own.',
    );
  }
  const { unit } = closure.env.module;
  if (fn.generator && core.bindingOfFunction(fn, unit)?.references.some(({ node }) => !core.callMadeWith(node, unit))) {
    throw new Declined(
      'the generator is also used as a value, and its results inherit from its `prototype`',
      'Only call it.',
    );
  }
  const spread = call.arguments.slice(written.length);
  const first = method ? receiverAndMethod(call) : (callee?.guards ?? []).map((guard) => ({ guard }));
  let passed = [...first, ...splits.flatMap((split) => split.passed)];
  // With nothing to happen in between, the residual function can do those reads itself.
  if (!method && spread.length === 0 && passed.every((part) => 'guard' in part || isInert(part.node, main)))
    passed = passed.filter((part) => 'node' in part);
  const residue = residualFunction(world, standpoint, call, passed, method);
  const constant = spread.length === 0 ? constantResult(residue) : undefined;
  const staticArguments = staticAt.map((index) => ({ node: written[index], name: parameterHint(fn, index) }));
  const { callee: name } = call;
  const functionName = (t.isIdentifier(unwrap(name)) ? (unwrap(name) as t.Identifier).name : closure.name) || 'call';
  return {
    kind: 'static',
    ...residue,
    ...place(residue, call, main),
    fn,
    method,
    passed,
    spread,
    moment: standpoint.moment,
    constant,
    functionName,
    staticArguments,
  };
}
