import type { Binding } from '@residuum/core';
import { writtenKey } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { Slot } from '../machine/store';
import { ABSENT, isAccessor, isConstant, isDynamic, isObj, type Env, type Home, type Obj } from '../machine/values';
import { commitExposures } from './existing';
import { childrenOf, type World } from './world';

export interface Root {
  readonly value: unknown;
  readonly id: string;
  readonly home?: Home;
}

/** The objects that a value is, or may be at run time. */
export const objectsBehind = (value: unknown): readonly Obj[] =>
  isObj(value) ? [value] : (isDynamic(value) && value.holds) || [];

function* capturedBy(fn: Obj, m: Machine): Iterable<{ env: Env; binding: Binding; cell: Slot }> {
  for (let env = fn.closure?.env; env; env = env.parent) {
    for (const [binding, cell] of env.cells ?? []) {
      if (binding.captured && cell instanceof Slot && !m.isEarlier(cell)) yield { env, binding, cell };
    }
  }
}

/**
 * Makes what an evaluation leaves behind into existing objects. It first reads all of it, which may restart
 * the evaluation, and gives the function that commits.
 */
export function prepareAdoption(m: Machine, roots: readonly Root[], ownEnv?: Env): () => void {
  const { world } = m;
  const found = new Map<Obj, { id: string; home: Home | undefined; isReal: boolean }>();
  const states = new Map<Slot, unknown>();
  const watches: World['watches'] = [];
  // What a run-time key picked, now in a place where its uses cannot be followed.
  const picked = roots.flatMap(({ value, home }) => (isDynamic(value) && !home ? objectsBehind(value) : []));
  const read = (slot: Slot): unknown => (states.set(slot, m.read(slot)), states.get(slot));
  // Those that code can name come first, so that each object gets a home if it has one.
  const [named, unnamed]: [Root[], Root[]] = [[...roots], []];
  for (let [first, second] = [0, 0]; first < named.length || second < unnamed.length;) {
    const { value, id, home } = (first < named.length ? named[first++] : unnamed[second++]) as Root;
    if (!isObj(value) || value.existing || found.has(value)) continue;
    // What it has yet to give cannot be followed.
    if (value.next) throw new Unsupported('an iterator lives on between calls');
    m.step(value.properties.size + 1);
    const isReal = !!read(value.real) || !!value.bornReal;
    found.set(value, { id, home, isReal });
    const reach = (child: unknown, name: string, childHome?: Home): void => {
      if (isDynamic(child)) picked.push(...objectsBehind(child));
      if (isObj(child))
        (childHome && home ? named : unnamed).push({ value: child, id: `${id}/${name}`, home: home && childHome });
    };
    for (const slot of isReal
      ? []
      : [value.keys, value.length, value.frozen, ...(value.entries ? [value.entries.keys] : [])])
      read(slot);
    for (const [key, slot] of value.properties) {
      const content = isReal ? m.peek(slot) : read(slot);
      if (isAccessor(content)) [content.get, content.set].forEach((fn, index) => reach(fn, `${key}${index}`));
      else reach(content, writtenKey(key), key.startsWith('\0') ? undefined : { parent: value, key, inMap: false });
    }
    [...(value.entries?.slots ?? [])].forEach(([key, slot], index) => {
      const content = isReal ? m.peek(slot) : read(slot);
      if (content !== ABSENT) reach(key, `key${index}`);
      reach(content, `entry${index}`, isConstant(key) ? { parent: value, key, inMap: true } : undefined);
    });
    const { homeObject, bound } = value.closure ?? {};
    [value.proto, homeObject, bound?.target, bound?.self, ...(bound?.args ?? [])].forEach((part, index) =>
      reach(part, `part${index}`),
    );
    for (const { env, binding, cell } of capturedBy(value, m)) {
      if (env === ownEnv || states.has(cell)) continue;
      const object = read(cell);
      const nodes = binding.references.filter(({ scope }) => scope.fn !== binding.scope.fn).map(({ node }) => node);
      reach(object, `>${binding.name}`);
      if (isObj(object)) watches.push({ module: env.module, nodes, object, outlivesFunction: true });
    }
  }
  return () => {
    commitExposures(m);
    for (const [slot, state] of states) slot.state = state;
    for (const [object, { id, home }] of found) object.existing = { id, home, trusted: false, wasRead: false };
    for (const watch of watches) world.watches.push(watch);
    for (const object of picked) world.noteEscape(object, 'is picked at run time, and kept where code could change it');
    for (const [object, { isReal }] of found) {
      const reason = 'is handed, as it is built, to code that could change it';
      if (isReal) world.noteWrite(object, undefined, reason);
      if (isReal) world.noteEscape(object, reason);
      for (const part of hiddenParts(object)) world.noteEscape(part, 'is kept by a function that could change it');
    }
  };
}

/** What a function holds other than in a variable, so that no use of it can be followed. */
function hiddenParts({ closure }: Obj): Obj[] {
  const receiver = closure?.node.type === 'ArrowFunctionExpression' ? closure.env.receiver : undefined;
  return [
    closure?.bound?.self,
    ...(closure?.bound?.args ?? []),
    receiver?.self.state,
    ...(isObj(receiver?.args) ? [...receiver.args.properties.values()].map(({ state }) => state) : []),
  ].flatMap(objectsBehind);
}

/** A function's `prototype` is made only when it is first needed. */
export function adoptPrototype(world: World, prototype: Obj, fn: Obj): void {
  const { id, home, trusted = false } = fn.existing ?? {};
  prototype.existing = {
    id: `${id}/prototype`,
    home: home && { parent: fn, key: 'prototype', inMap: false },
    trusted,
    wasRead: false,
  };
  if (world.hasEscaped(fn)) world.noteEscape(prototype, 'belongs to a function that other code could change');
}

/** Its author says that the value never changes. */
export function trust(root: unknown): void {
  const pending = isObj(root) ? [root] : [];
  for (const object of pending) {
    if (!object.existing || object.existing.trusted) continue;
    object.existing.trusted = true;
    for (const child of childrenOf(object)) pending.push(child);
  }
}
