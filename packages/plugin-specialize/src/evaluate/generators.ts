import type { t } from '@residuum/core';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { isConstant, isObj, isOption, type Obj, type Value } from '../machine/values';
import { createIterator, listCursor, staticItems } from './iteration';
import { activate, unfold } from './unfolding';

const MAX_ITEMS = 10_000;

/**
 * Runs a generator to its end at once. That cannot be told from running it step by step if it sees nothing
 * that changes, does nothing at run time, and keeps no hold on what it yields.
 */
export function runGenerator(m: Machine, fn: Obj, args: readonly Value[]): Value {
  const site = m.site(m.call);
  if (!fn.existing || fn.closure?.env.parent || m.marks.dynamic.has(site) || !args.every(isOption)) return undefined;
  const checkpoint = m.checkpoint();
  const items: Value[] = [];
  const invocation = { fn, self: undefined, args };
  try {
    m.into(m.code, () => void unfold(m, invocation, { ...activate(m, invocation), items }));
    if (m.size === checkpoint.size) return createIterator(m, site, listCursor(m, site, items));
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
  }
  m.rollback(checkpoint);
  return undefined;
}

/** Says whether the `yield` belongs to a generator that runs at once. */
export function collectYield(m: Machine, node: t.YieldExpression, value: Value): boolean {
  const items = m.context.call?.items;
  if (!items) return false;
  const added = node.delegate ? staticItems(m, value) : [value];
  const isLetGo = (item: Value): boolean =>
    (isObj(item) &&
      item.heldSince === Infinity &&
      [...item.properties.values()].every(({ state }) => isConstant(state))) ||
    isOption(item);
  if (!added?.every(isLetGo) || items.length + added.length > MAX_ITEMS)
    throw new Unsupported('a generator is not static');
  items.push(...added);
  return true;
}
