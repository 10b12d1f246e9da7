import { ANY, literal, t, TYPEOF_TAGS, typeOfConstant } from '@residuum/core';
import { learn } from '../machine/facts';
import { branch, Join } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { block } from '../machine/residual';
import { residualize } from '../machine/residualize';
import { isConstant, isDynamic, type Dynamic, type Env, type Value } from '../machine/values';
import { evaluate, locate } from './expressions';
import { applyBinary, areIdentical } from './operators';
import { executeStatements, hoistFunctions, withExit } from './statements';
import { enterScope } from './variables';

export function executeSwitch(m: Machine, outer: Env, node: t.SwitchStatement): boolean {
  const discriminant = evaluate(m, outer, node.discriminant);
  const env = enterScope(m, outer, outer.module.scopes.scopeOf(node));
  if (env !== outer)
    hoistFunctions(
      m,
      env,
      node.cases.flatMap((clause) => clause.consequent),
    );
  const fallback = node.cases.findIndex((clause) => !clause.test);
  return withExit(m, 'break', [undefined], 'cases', (exit) => {
    const labels = isDynamic(discriminant) ? constantLabels(m, env, node) : undefined;
    const selector = labels ? discriminant : matchingCase(m, env, node, discriminant, 0, fallback);
    locate(m, env, node);
    if (isDynamic(selector)) checkDeclarations(env, node);
    if (isDynamic(selector))
      return emitSwitch(m, env, node, selector, labels ?? node.cases.map((_, index) => index), exit);
    return (
      selector === -1 ||
      node.cases.slice(Number(selector)).every((clause) => executeStatements(m, env, clause.consequent))
    );
  });
}

/** A jump to a later case skips a declaration, and leaves its variable in the dead zone. */
function checkDeclarations({ module }: Env, node: t.SwitchStatement): void {
  for (const { name, kind, declaration, references } of module.scopes.scopeOf(node).bindings?.values() ?? []) {
    const clause = [...module.ancestors(declaration)].find((ancestor) => ancestor.type === 'SwitchCase');
    if (
      kind !== 'function' &&
      !references.every((use) => module.isInside(use.node, (ancestor) => ancestor === clause))
    ) {
      throw new Unsupported(
        `\`${name}\` is declared in one case of a switch and used in another`,
        'Declare it before the switch.',
      );
    }
  }
}

/** The index of the case that is entered, or -1. Labels are evaluated only until one matches. */
function matchingCase(
  m: Machine,
  env: Env,
  node: t.SwitchStatement,
  discriminant: Value,
  from: number,
  fallback: number,
): Value {
  for (let index = from; index < node.cases.length; index++) {
    const label = node.cases[index]?.test;
    const matches = label ? applyBinary(m, '===', discriminant, evaluate(m, env, label)) : false;
    if (matches !== false)
      return branch(
        m,
        matches,
        () => index,
        () => matchingCase(m, env, node, discriminant, index + 1, fallback),
      );
  }
  return fallback;
}

function constantLabels(m: Machine, env: Env, node: t.SwitchStatement): Value[] | undefined {
  const checkpoint = m.checkpoint();
  const labels: Value[] = [];
  const ends = m.into(
    m.code,
    () => void labels.push(...node.cases.map(({ test }) => (test ? evaluate(m, env, test) : undefined))),
  );
  if (
    ends &&
    labels.every(isConstant) &&
    m.code.length === checkpoint.length &&
    m.store.snapshot() === checkpoint.version
  )
    return labels;
  m.rollback(checkpoint);
  return undefined;
}

function emitSwitch(
  m: Machine,
  env: Env,
  node: t.SwitchStatement,
  selector: Dynamic,
  labels: readonly Value[],
  exit: Join,
): false {
  const before: t.Statement[] = [];
  const cases: t.SwitchCase[] = [];
  m.code.push(block(before));
  m.push(t.switchStatement(residualize(m, selector), []));
  Object.assign(m.code.at(-1) ?? {}, { cases });
  m.forks++;
  const base = m.store.snapshot();
  const clauses = node.cases.some((clause) => !clause.test) ? node.cases : [...node.cases, t.switchCase(null, [])];
  // A case is a join of the way from the dispatch, whose assignments stand before the switch, and of the case above.
  let entry = new Join(m, 'case');
  clauses.forEach(({ test, consequent }, index) => {
    const label = labels[index];
    m.store.fork(base);
    const isPossible = !test || areIdentical(m, selector, label) !== false;
    if (!isPossible && entry.arrivals.length === 0) return;
    if (test) learnLabel(m, selector, label);
    if (isPossible) entry.arrive(undefined, 'falls', before);
    const code: t.Statement[] = [];
    cases.push(
      Object.assign(t.switchCase(test && isConstant(label) ? literal(label) : null, []), { consequent: code }),
    );
    m.grow(1);
    const current = entry;
    entry = new Join(m, 'case');
    m.into(code, () => {
      current.close();
      if (!executeStatements(m, env, consequent)) return;
      if (index === clauses.length - 1) exit.arrive(undefined, 'jumps');
      else entry.arrive(undefined, 'falls');
    });
  });
  return false;
}

function learnLabel(m: Machine, selector: Dynamic, label: Value): void {
  if (!isConstant(label)) return;
  learn(m, selector, { type: typeOfConstant(label), known: label === 0 ? undefined : { value: label } });
  if (selector.typeofOf && typeof label === 'string')
    learn(m, selector.typeofOf, { type: TYPEOF_TAGS.get(label) ?? ANY });
}
