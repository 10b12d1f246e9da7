import { bindingOfFunction, callMadeWith, isConstant, mayRepeat, statementAround } from '@residuum/core';
import { statementListOf, t } from '@residuum/core';
import type { Unit } from '@residuum/core';
import { callbackUse, iterationGuards, type Guard } from './guards';

/** Code in which a call may run many times, and before which a cache can be declared. */
export interface Region {
  readonly kind: 'loop' | 'callback' | 'function';
  readonly anchor: t.Node;
  /** All that runs between the first call and the last. */
  readonly code: readonly t.Node[];
  readonly guards: readonly Guard[];
}

/** The regions around a call, from the innermost. */
export function regionsAround(call: t.Node, unit: Unit): Region[] {
  const regions: Region[] = [];
  const guards: Guard[] = [];
  for (
    let child = call, parent = unit.scopes.parentOf(call);
    parent;
    child = parent, parent = unit.scopes.parentOf(parent)
  ) {
    if (!mayRepeat(child, parent)) continue;
    const region = t.isLoop(parent)
      ? loopRegion(parent, unit)
      : isPlainFunction(parent)
        ? regionOfFunction(parent, unit)
        : undefined;
    if (!region) break;
    guards.push(...region.guards);
    if (startsItsStatement(region.anchor, unit)) regions.push({ ...region, guards: [...guards] });
  }
  return regions;
}

const isPlainFunction = (node: t.Node): boolean => t.isFunction(node) && !node.async && !node.generator;

function loopRegion(loop: t.Loop, unit: Unit): Region {
  const guards = loop.type === 'ForOfStatement' ? iterationGuards(loop.right, unit) : [];
  if (loop.type === 'ForStatement') {
    const code = [loop.test, loop.update, loop.body].flatMap((part) => part ?? []);
    return { kind: 'loop', anchor: loop, code, guards };
  }
  const isWhole = t.isWhile(loop) || (loop.type === 'ForOfStatement' && loop.await);
  return { kind: 'loop', anchor: loop, code: isWhole ? [loop] : [loop.left, loop.body], guards };
}

/** The region in which a function, written in place or bound, makes all its calls. */
export function regionOfFunction(value: t.Node, unit: Unit): Region | undefined {
  const use = callbackUse(value, unit);
  return use ? { kind: 'callback', anchor: use.call, code: [value], guards: use.guards } : lifetimeOf(value, unit);
}

/** `const scale = …`, from there to its last use, if it is only ever called or given to an array method. */
function lifetimeOf(value: t.Node, unit: Unit): Region | undefined {
  const { scopes } = unit;
  const binding = bindingOfFunction(value, unit);
  const declaration = binding && statementAround(binding.declaration, unit);
  const block = declaration && scopes.parentOf(declaration);
  const list = statementListOf(block);
  if (!binding || !list || !isConstant(binding) || binding.exported || binding.kind === 'var') return undefined;
  const guards: Guard[] = [];
  const users = new Set<t.Node | undefined>([declaration]);
  let repeats = value.type === 'CallExpression';
  for (const { node } of binding.references) {
    let child = scopes.wrapped(node);
    const use = callbackUse(child, unit);

    if (!use && !callMadeWith(node, unit)) return undefined;
    guards.push(...(use?.guards ?? []));
    repeats ||= !!use;
    for (let parent = scopes.parentOf(child); parent !== block; child = parent, parent = scopes.parentOf(parent)) {
      if (!parent) return undefined;
      if (!mayRepeat(child, parent)) continue;
      const around = t.isLoop(parent) ? loopRegion(parent, unit) : isPlainFunction(parent) && callbackUse(parent, unit);
      if (!around) return undefined;
      guards.push(...around.guards);
      repeats = true;
    }
    users.add(child);
  }
  if (!repeats) return undefined;
  const code = list.slice(
    list.findIndex((each) => users.has(each)),
    list.findLastIndex((each) => users.has(each)) + 1,
  );
  return code[0] && { kind: 'function', anchor: code[0], code, guards };
}

/** Whether a variable declared before its statement is new each time the node is evaluated. */
export function startsItsStatement(anchor: t.Node, unit: Unit): boolean {
  const statement = statementAround(anchor, unit);
  for (let child: t.Node | undefined = anchor; child && statement && child !== statement;) {
    const parent = unit.scopes.parentOf(child);
    if (parent && mayRepeat(child, parent)) return false;
    child = parent;
  }
  return !!statement;
}
