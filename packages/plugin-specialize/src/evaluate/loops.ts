import { ANY, STRING, t, type Binding } from '@residuum/core';
import type { ActiveLoop } from '../machine/context';
import { truthOf } from '../machine/facts';
import { isWhollyVirtual, ownKeys, readOwn } from '../machine/heap';
import { branchStatements, type Join } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { block, use } from '../machine/residual';
import { heldBy, residualizeForReading } from '../machine/residualize';
import { Slot } from '../machine/store';
import { ABSENT, builtin, isDynamic, isObj, type Cell, type Content, type Env, type Value } from '../machine/values';
import { noteEscape } from '../world/existing';
import { evaluate, locate, unsupported } from './expressions';
import { parameter } from './functions';
import { cursorOf, listCursor, type Cursor } from './iteration';
import { emitLoop, isFetchedAt } from './loop-graph';
import { bindPattern } from './patterns';
import { splitRecursionOnce } from './recursion';
import { execute, withExit } from './statements';
import { enterScope, findCell, readCell, writeCell } from './variables';

/** One pass of a loop. Says whether it comes back to the head. */
type Pass = () => boolean;

/** Thrown when a test that is met while unrolling turns out to be dynamic. */
const DYNAMIC_TEST = Symbol('dynamic test');

/** Unrolling a plain counter gains little, so it may make less code than a loop that reads static data. */
const MAX_COUNTING_SIZE = 600;

/** A loop with no test that branches on run-time data, and walks through nothing static, will not end by itself. */
const MAX_BLIND_PASSES = 4;

export function executeLoop(m: Machine, env: Env, node: t.Loop, labels: readonly string[]): boolean {
  const body = (inner: Env): boolean =>
    withExit(m, 'continue', [undefined, ...labels], labels[0] ?? 'next', () => execute(m, inner, node.body));
  return withExit(m, 'break', [undefined], labels[0] ?? 'loop', (exit) => {
    if (node.type === 'ForInStatement' || node.type === 'ForOfStatement') executeForEach(m, env, node, body, exit);
    else executeConditional(m, env, node, body, exit);
    return false;
  });
}

/** Says whether the loop could be unrolled. If not, nothing has happened. */
function unroll(m: Machine, node: t.Loop, pass: Pass): boolean {
  const hasNoEnd = 'test' in node && (!node.test || t.isLiteral(node.test));
  const site = m.site(node);
  if (m.marks.kept.has(site)) return false;
  const checkpoint = m.checkpoint();
  const { lookups } = m;
  const { steps } = m.marks;
  const loop: ActiveLoop = { start: m.store.tick(), staysLoop: false, written: new Map() };
  const isTooLong = (): boolean => {
    const maxSize = m.lookups === lookups ? Math.min(MAX_COUNTING_SIZE, m.limits.maxSize / 3) : m.limits.maxSize / 3;
    return m.size - checkpoint.size > maxSize || m.marks.steps - steps > m.limits.maxSteps / 3;
  };
  let [unrolled, blindPasses] = [true, 0];
  try {
    m.into(m.code, () => {
      m.context = { ...m.context, loops: [...m.context.loops, loop] };
      for (let passes = 0; unrolled; passes++) {
        const before = loop.written.size < 64 ? [...loop.written.keys()].map((slot) => slot.state) : undefined;
        const { forks } = m;
        m.firstLookup = undefined;
        if (!pass()) return;
        if (before && m.forks > forks && jumpsOnData(m, loop, before)) unrolled = false;
        else if (hasNoEnd && m.forks > forks && !isFetching(m, loop, before) && ++blindPasses > MAX_BLIND_PASSES) {
          m.marks.kept.add(site);
          unrolled = false;
        } else if (passes > 0 && isTooLong()) {
          if (m.size - checkpoint.size > m.limits.maxSize / 3) splitRecursionOnce(m);
          m.marks.kept.add(site);
          unrolled = false;
        }
      }
    });
  } catch (signal) {
    if (signal !== DYNAMIC_TEST) throw signal;
    unrolled = false;
  }
  if (!unrolled) m.rollback(checkpoint);
  return unrolled;
}

/** The slots that said where in some static data the last pass was. */
function countersOf(m: Machine, { written }: ActiveLoop, before: readonly unknown[]): Slot[] {
  const alike = [...written].flatMap(([slot, initial], index) =>
    isFetchedAt(m.firstLookup, index < before.length ? before[index] : initial) ? [slot] : [],
  );
  // A tally may happen to equal the index.
  const read = alike.filter((slot) => slot === m.firstLookup?.from);
  return read.length > 0 ? read : alike;
}

const isFetching = (m: Machine, loop: ActiveLoop, before: readonly unknown[] | undefined): boolean =>
  !before || countersOf(m, loop, before).length > 0 || [...loop.written.keys()].some(({ role }) => role === 'shape');

/** Whether a program counter now depends on run time. */
function jumpsOnData(m: Machine, loop: ActiveLoop, before: readonly unknown[]): boolean {
  return countersOf(m, loop, before).some((slot) => {
    const state = m.peek(slot);
    return isDynamic(state) && !!state.choice;
  });
}

/** `for (let …)` gives each pass its own variables, which matters only to closures. */
function perPass(
  m: Machine,
  outer: Env,
  node: t.ForStatement,
): { env: Env; enter: () => Env; leave: (from: Env) => void } {
  const scope = outer.module.scopes.scopeOf(node);
  const env = enterScope(m, outer, scope);
  if (node.init) void (t.isExpression(node.init) ? evaluate(m, env, node.init) : execute(m, env, node.init));
  const bindings = [...(scope.bindings?.values() ?? [])];
  if (!bindings.some(({ captured, kind }) => captured && kind === 'let'))
    return { env, enter: () => env, leave: () => {} };
  if (
    bindings.some(({ references }) =>
      references.some(
        (reference) =>
          reference.scope.fn !== scope.fn &&
          !outer.module.isInside(reference.node, (ancestor) => ancestor === node.body),
      ),
    )
  )
    unsupported(node);
  const carriers = new Map<Binding, Cell>(
    bindings.map((binding) => [
      binding,
      new Slot<Content>(undefined, m.store.tick(), m.site(binding.identifier), 'value', binding.name),
    ]),
  );
  const carried: Env = { ...env, cells: carriers };
  const copy = (from: Env, to: Env): Env => {
    for (const binding of bindings) {
      const [source, target] = [findCell(from, binding), findCell(to, binding)];
      if (source && target) writeCell(m, target, readCell(m, source));
      if (target && !(target instanceof Slot)) target.assigned = true;
    }
    return to;
  };
  return {
    env: copy(env, carried),
    enter: () => copy(carried, enterScope(m, outer, scope)),
    leave: (from) => void copy(from, carried),
  };
}

function executeConditional(
  m: Machine,
  outer: Env,
  node: t.ForStatement | t.While,
  body: (env: Env) => boolean,
  exit: Join,
): void {
  const variables =
    node.type === 'ForStatement' ? perPass(m, outer, node) : { env: outer, enter: () => outer, leave: () => {} };
  let unrolling = true;
  const passes = (env: Env): boolean => {
    const test = node.test ? evaluate(m, env, node.test) : true;
    if (unrolling && truthOf(m, test) === undefined) throw DYNAMIC_TEST;
    return branchStatements(
      m,
      test,
      () => true,
      () => (exit.arrive(undefined, 'jumps'), false),
    );
  };
  const pass: Pass = () => {
    const env = variables.enter();
    if (node.type === 'DoWhileStatement') return body(env) && passes(env);
    if (!passes(env) || !body(env)) return false;
    variables.leave(env);
    if (node.type === 'ForStatement' && node.update) evaluate(m, variables.env, node.update);
    return true;
  };
  if (unroll(m, node, pass)) return;
  unrolling = false;
  locate(m, outer, node);
  emitLoop(m, pass);
}

/** Only where no inherited key can be enumerable. A key that is deleted on the way is skipped. */
function keyCursor(m: Machine, object: Value): Cursor | undefined {
  if (
    !isWhollyVirtual(m, object) ||
    !m.world.isWhollyIntact('Object.prototype') ||
    !m.world.isWhollyIntact('Array.prototype')
  )
    return undefined;
  if (object.proto !== null && object.proto !== builtin('Object.prototype') && object.shape !== 'array')
    return undefined;
  const { site } = object;
  const next = listCursor(m, site, ownKeys(m, object));
  return () => {
    let key = next();
    while (key !== ABSENT) {
      if (!isWhollyVirtual(m, object)) m.marks.demote([site]);
      if (readOwn(m, object, String(key)) !== ABSENT) break;
      key = next();
    }
    return key;
  };
}

function executeForEach(m: Machine, outer: Env, node: t.ForXStatement, body: (env: Env) => boolean, exit: Join): void {
  const scope = outer.module.scopes.scopeOf(node);
  const source = evaluate(m, enterScope(m, outer, scope), node.right);
  const declaration = node.left.type === 'VariableDeclaration' ? node.left : undefined;
  if (declaration?.kind.endsWith('using') || declaration?.declarations[0]?.init) unsupported(node);
  const target = declaration?.declarations[0]?.id ?? node.left;
  const passOver = (item: Value): boolean => {
    const env = enterScope(m, outer, scope);
    bindPattern(m, env, target, item, declaration ? 'declares' : 'assigns');
    return body(env);
  };
  const isKeys = node.type === 'ForInStatement';
  const cursor = isKeys ? keyCursor(m, source) : node.await ? undefined : cursorOf(m, source);
  const staticPass: Pass = () => {
    const item = cursor ? cursor() : ABSENT;
    m.lookups++;
    return item === ABSENT ? (exit.arrive(undefined, 'jumps'), false) : passOver(item);
  };
  if (cursor && unroll(m, node, staticPass)) return;
  const iterable = residualizeForReading(m, source);
  locate(m, outer, node);
  const holds = isKeys ? undefined : heldBy(m, source);
  // A Map hands out its parts in pairs, which are not followed.
  if (isObj(source) ? source.shape === 'map' : holds) holds?.forEach((object) => noteEscape(m, object));
  let item = parameter(m, 'item');
  const pass: Pass = () =>
    passOver(
      (item = { ...parameter(m, target.type === 'Identifier' ? target.name : 'item', isKeys ? STRING : ANY), holds }),
    );
  emitLoop(m, pass, {
    exit,
    wrap: (code) => {
      item.variable.isBlockScoped = true;
      const left = t.variableDeclaration('const', [t.variableDeclarator(use(item.variable))]);
      return isKeys
        ? t.forInStatement(left, iterable, block(code))
        : t.forOfStatement(left, iterable, block(code), node.await);
    },
  });
}
