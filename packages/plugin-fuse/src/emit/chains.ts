import { literal, t, type Binding } from '@residuum/core';
import { rootOf, type Range } from '../chain/model';
import type { Plan } from '../plan/model';
import { expression, when, type Code, type Sink } from './code';
import type { Inliner } from './inliner';
import { guardFor, RANGE_LENGTHS } from './runtime';
import { Weaver, type Input, type Woven } from './segments';
import { flatten } from './stages';

/** The operand of the source that is evaluated first and kept under a name. A range has none. */
export function headOf({ chain: { source }, isVirtual }: Plan): t.Expression | undefined {
  if (source.kind === 'range') return undefined;
  return source.kind === 'entries' && isVirtual ? source.object : source.node;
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

/** The loops of a chain whose head is in the variable `head`, and has passed its guard. */
export function weaveChain(plan: Plan, head: string, around: Inliner, outlet?: Sink): Woven {
  const { source } = plan.chain;
  const out: Code = [];
  const array = { name: head, sparse: plan.input.sparse, isPrivate: source.kind !== 'unknown' };
  const [input, inliner] =
    source.kind === 'range'
      ? openRange(source, plan, around, out)
      : [plan.isVirtual ? openEntries(head, around, out) : array, around];
  const { code, result } = new Weaver(inliner, weaveInner, outlet).weave(plan.segments, input);
  return { code: [...out, ...code], result };
}

/** `if (usesNativeMap(items)) { loops } else { the chain as written }` */
export function guarded({ chain }: Plan, head: string, { space }: Inliner, loops: Code, fallback: () => Code): Code {
  const [first] = chain.steps;
  if (chain.source.kind !== 'unknown' || !first) return loops;
  return when(space.call(guardFor(first.name), t.identifier(head)), loops, fallback());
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
