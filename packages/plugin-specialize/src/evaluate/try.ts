import { t } from '@residuum/core';
import { Join } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { block, use } from '../machine/residual';
import type { Env, Value } from '../machine/values';
import { parameter } from './functions';
import { bindPattern } from './patterns';
import { executeBlock } from './statements';
import { enterScope } from './variables';

export function executeTry(m: Machine, env: Env, node: t.TryStatement): boolean {
  const checkpoint = m.checkpoint();
  const site = m.site(node);
  if (!m.marks.kept.has(site)) {
    const ends = executeStaticTry(m, env, node);
    if (ends !== undefined) return ends;
    m.marks.kept.add(site);
    m.rollback(checkpoint);
  }
  return emitTry(m, env, node);
}

function executeHandler(m: Machine, outer: Env, clause: t.CatchClause, error: Value): boolean {
  const env = enterScope(m, outer, outer.module.scopes.scopeOf(clause));
  if (clause.param) bindPattern(m, env, clause.param, error, 'declares');
  return executeBlock(m, env, clause.body);
}

/** Where no run-time code can throw, `throw` is a jump and `finally` is copied to each way out. */
function executeStaticTry(
  m: Machine,
  env: Env,
  { block: body, handler, finalizer }: t.TryStatement,
): boolean | undefined {
  const { risks } = m;
  const finish = (): boolean => !finalizer || executeBlock(m, env, finalizer);
  const exits = finalizer ? ({ kind: 'finally', run: finish, outer: m.context.exits } as const) : m.context.exits;
  const end = new Join(m, 'attempt');
  const caught = new Join(m, 'failure');
  m.into(m.code, () => {
    m.context = { ...m.context, exits: handler ? { kind: 'catch', join: caught, outer: exits } : exits };
    if (executeBlock(m, env, body)) end.arrive(undefined, 'jumps');
  });
  if (m.risks !== risks) return undefined;
  const error = caught.close();
  m.into(m.code, () => {
    m.context = { ...m.context, exits };
    if (handler && error && executeHandler(m, env, handler, error.value)) end.arrive(undefined, 'falls');
  });
  if (finalizer && m.risks !== risks) return undefined;
  return end.close() !== undefined && finish();
}

/** A run-time error can stop the block anywhere, so what it writes must be run-time state. */
function emitTry(m: Machine, env: Env, { block: body, handler, finalizer }: t.TryStatement): boolean {
  const end = new Join(m, 'attempt');
  const base = m.store.snapshot();
  const fence = m.store.tick();
  const { exits } = m.context;
  const part = (isGuarded: boolean, work: () => boolean): { code: t.BlockStatement; ends: boolean } => {
    const code: t.Statement[] = [];
    m.store.fork(base);
    const ends = m.into(code, () => {
      if (isGuarded) m.context = { ...m.context, fence, exits: { kind: 'catch', join: undefined, outer: exits } };
      return work();
    });
    return { code: block(code), ends };
  };
  const reachesEnd = (ends: boolean): boolean => (ends && end.arrive(undefined, 'falls'), ends);
  m.forks++;
  const attempt = part(true, () => reachesEnd(executeBlock(m, env, body)));
  const error = parameter(m, handler?.param?.type === 'Identifier' ? handler.param.name : 'error');
  error.variable.isBlockScoped = true;
  const rescue = handler && part(!!finalizer, () => reachesEnd(executeHandler(m, env, handler, error)));
  const cleanup = finalizer && part(true, () => executeBlock(m, env, finalizer));
  m.push(t.tryStatement(attempt.code, rescue && t.catchClause(use(error.variable), rescue.code), cleanup?.code), true);
  return cleanup?.ends !== false && end.close() !== undefined;
}
