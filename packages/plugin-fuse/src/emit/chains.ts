import { literal, t, type Binding } from '@residuum/core';
import { rootOf, type Chain, type Collection, type Range, type Step } from '../chain/model';
import type { Plan, PlannedStep } from '../plan/model';
import { expression, when, type Code, type Sink } from './code';
import { elementName, type Inliner } from './inliner';
import { guardFor, iterationGuardFor, RANGE_LENGTHS, type Routine } from './runtime';
import { Weaver, type Input, type Woven } from './segments';
import { flatten } from './stages';

/** The operand of the source that is evaluated first and kept under a name. A range has none. */
export function headOf({ chain: { source }, isVirtual }: Plan): t.Expression | undefined {
  if (source.kind === 'range') return undefined;
  return isVirtual && 'owner' in source ? source.owner : source.node;
}

function openRange(range: Range, { hasValidLength }: Plan, around: Inliner, out: Code): [Input, Inliner] {
  const { space } = around;
  const args = (range.helper?.args ?? []).map(({ binding, value }): [Binding, t.Expression] => [
    binding,
    t.identifier(space.hold(value ? around.copy(value) : literal(undefined), binding.name, out)),
  ]);
  const inliner = around.with(args);
  const given = inliner.copy(range.length);
  const length = space.hold(hasValidLength ? given : space.call(RANGE_LENGTHS[range.madeBy], given), 'length', out);
  return [{ length, element: (i) => (range.givesIndexes ? t.identifier(i) : literal(undefined)) }, inliner];
}

// Object.entries(o)  →  const keys = Object.keys(o); … const key = keys[i]; [key, o[key]]
function openEntries(object: string, { space }: Inliner, out: Code): Input {
  const keys = space.hold(expression`Object.keys(${object})`, 'keys', out);
  return {
    length: space.hold(expression`${keys}.length`, 'length', out),
    element(i, body) {
      const key = space.hold(expression`${keys}[${i}]`, 'key', body);
      return expression`[${key}, ${object}[${key}]]`;
    },
  };
}

// [...owner.values()]  →  const iterator = owner.values();
function openCollection({ method }: Collection, owner: string, { space }: Inliner, out: Code): Input {
  const start = method === 'iterator' ? expression`${owner}[Symbol.iterator]()` : expression`${owner}.${method}()`;
  return { iterator: space.hold(start, 'iterator', out) };
}

function open(plan: Plan, head: string, inliner: Inliner, out: Code): [Input, Inliner] {
  const { source } = plan.chain;
  if (source.kind === 'range') return openRange(source, plan, inliner, out);
  if (!plan.isVirtual)
    return [{ name: head, sparse: plan.input.sparse, isPrivate: source.kind !== 'unknown' }, inliner];
  const input =
    source.kind === 'collection' ? openCollection(source, head, inliner, out) : openEntries(head, inliner, out);
  return [input, inliner];
}

/** The loops of a chain whose head is in the variable `head`, and has passed its guard. */
export function weaveChain(plan: Plan, head: string, around: Inliner, outlet?: Sink): Woven {
  const out: Code = [];
  const [input, inliner] = open(plan, head, around, out);
  const { code, result } = new Weaver(inliner, weaveInner, outlet).weave(plan.segments, input);
  return { code: [...out, ...code], result };
}

const guardOf = ({ source, steps: [first] }: Chain): Routine =>
  source.kind === 'collection' ? iterationGuardFor(source.method) : guardFor((first as Step).name);

// usesNativeEvery(orders) && orders.every((order) => usesNativeMap(order.lines))
// The engine inlines this call, but not one through `Array.prototype.every.call`.
function guardAhead(inner: Chain, { segments }: Plan, head: string, around: Inliner): t.Expression {
  const { space } = around;
  const planned = segments[0]?.steps[0] as PlannedStep;
  const element = space.constantName(elementName(planned.step));
  const out: Code = [];
  const receiver = around.enter(planned, [t.identifier(element)], out).copy(inner.source.node);
  const test = space.call(guardOf(inner), receiver);
  const body = out.length > 0 ? t.blockStatement([...out, t.returnStatement(test)]) : test;
  const callback = t.arrowFunctionExpression([t.identifier(element)], body);
  return expression`${space.call(guardFor('every'), t.identifier(head))} && ${head}.every(${callback})`;
}

/** `if (usesNativeMap(items)) { loops } else { the chain as written }` */
export function guarded(plan: Plan, head: string, inliner: Inliner, loops: Code, fallback: () => Code): Code {
  if (!plan.isGuarded) return loops;
  const own = inliner.space.call(guardOf(plan.chain), t.identifier(head));
  const ahead = plan.guardedAhead && guardAhead(plan.guardedAhead, plan, head, inliner);
  return when(ahead ? t.logicalExpression('&&', own, ahead) : own, loops, fallback());
}

function weaveInner(plan: Plan, inliner: Inliner, sink: Sink): Code {
  const out: Code = [];
  const operand = headOf(plan);
  const head = operand ? inliner.space.hold(inliner.copy(operand), 'items', out) : '';
  const fallback = (): Code => {
    const written = inliner.copy(rootOf(plan.chain), (node) => (node === operand ? t.identifier(head) : undefined));
    return flatten(written as t.Expression, sink, inliner.space);
  };
  return [...out, ...guarded(plan, head, inliner, weaveChain(plan, head, inliner, sink).code, fallback)];
}
