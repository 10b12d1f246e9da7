import {
  Declined,
  isMember,
  literalKey,
  READS,
  t,
  unwrap,
  VARIES,
  WRITES,
  type Binding,
  type Call,
} from '@residuum/core';
import { evaluate, evaluateKey } from '../evaluate/expressions';
import { getProperty } from '../evaluate/properties';
import { Machine, untilSettled, type Standpoint } from '../machine/machine';
import { Marks, Unsupported } from '../machine/marks';
import { isDynamic, isObj, type Value } from '../machine/values';
import { trust } from '../world/adoption';
import { isAsConst } from '../world/constants';
import { createGuards, readImportedMember } from '../world/outer';
import type { World } from '../world/world';

/** An expression that the caller still evaluates, or a constant that it reads only in case that throws. */
export type Passed = { readonly node: t.Node; readonly hint: string } | { readonly guard: Binding };

export interface Trial<T> {
  readonly result: T;
  readonly guards: readonly Binding[];
}

/** Ends a trial at its first run-time operation, since the rest could take any time. */
const NOT_STATIC = Symbol('not static');

/** Evaluates part of a call on its own, to see whether that needs any run-time code. */
function tryStatically<T>(
  world: World,
  standpoint: Standpoint,
  work: (m: Machine) => T,
): Trial<T> | Declined | undefined {
  const marks = new Marks();
  try {
    return untilSettled(
      () => new Machine(world, marks, standpoint, false),
      (m) => {
        m.onEmit = (effects) => {
          if (m.forks > 0 || (effects & (READS | WRITES | VARIES)) !== 0) throw NOT_STATIC;
        };
        const result = work(m);
        const guards = m.table(createGuards);
        return m.forks === 0 && m.risks === guards.length ? { result, guards } : undefined;
      },
    );
  } catch (error) {
    if (error === NOT_STATIC) return undefined;
    if (!(error instanceof Declined)) throw error;
    return error instanceof Unsupported ? undefined : error;
  }
}

export function evaluateCallee(m: Machine, call: Call): { callee: Value; self: Value } {
  const [node, env] = [unwrap(call.callee), m.module.topLevel];
  const imported = readImportedMember(m, env, node);
  if (imported || !isMember(node))
    return { callee: imported ? imported.value : evaluate(m, env, node), self: undefined };
  const self = evaluate(m, env, node.object);
  return { callee: getProperty(m, self, evaluateKey(m, env, node.property, node.computed)), self };
}

export function tryCallee(world: World, standpoint: Standpoint, call: Call): Trial<Value> | undefined {
  const trial = tryStatically(world, standpoint, (m) => evaluateCallee(m, call).callee);
  return trial instanceof Declined ? undefined : trial;
}

/** The values inside a literal, if it has nothing else that needs evaluating. */
function partsOf(literal: t.Node): { node: t.Node; hint: string }[] | undefined {
  const members =
    literal.type === 'ArrayExpression'
      ? literal.elements
      : literal.type === 'ObjectExpression'
        ? literal.properties
        : undefined;
  if (members?.some((member) => t.isSpreadElement(member) || (t.isObjectMember(member) && member.computed)))
    return undefined;
  return members?.flatMap((member) => {
    if (!member || member.type === 'ObjectMethod') return [];
    return member.type === 'ObjectProperty'
      ? { node: member.value, hint: literalKey(member.key, false) ?? 'value' }
      : { node: member, hint: 'item' };
  });
}

export interface Split {
  readonly passed: Passed[];
  /** Set if nothing about the argument is static. Without a reason, it is simply a run-time value. */
  readonly isDynamic: boolean;
  readonly refusal?: Declined;
}

/** Tells the static parts of an argument from those that the caller must evaluate. */
export function splitArgument(world: World, standpoint: Standpoint, node: t.Node, hint: string): Split {
  const { module } = standpoint;
  const trial = tryStatically(world, standpoint, (m) => evaluate(m, module.topLevel, node));
  const dynamic = { passed: [{ node, hint }], isDynamic: true };
  if (trial instanceof Declined) return { ...dynamic, refusal: trial };
  const value = trial?.result;
  if (module.annotations.on(node, 'static') || isAsConst(node)) trust(value);
  const reason = isObj(value) && !value.closure && value.shape !== 'symbol' ? world.whyOpen(value) : undefined;
  if (reason) {
    const inner = unwrap(node);
    const remedy = reason.startsWith('is changed')
      ? 'Finish building it right after its declaration.'
      : 'Freeze it, add `as const`, or mark it /* @static */.';
    return {
      ...dynamic,
      refusal: new Declined(`\`${inner.type === 'Identifier' ? inner.name : hint}\` ${reason}`, remedy),
    };
  }
  if (trial && (!isDynamic(value) || value.variable.kind === 'static'))
    return { passed: trial.guards.map((guard) => ({ guard })), isDynamic: false };
  const parts = partsOf(unwrap(node));
  return parts
    ? {
        passed: parts.flatMap((part) => splitArgument(world, standpoint, part.node, part.hint).passed),
        isDynamic: false,
      }
    : dynamic;
}
