import { contains, locatedAt, t } from '@residuum/core';
import { kept } from './expressions';
import type { Folder } from './folder';
import { hasSloppyFunction, isLexical, remnantsOf } from './remnants';
import { residueOf } from './residue';
import { effectsOf, foldAll } from './statements';
import { foldInside } from './walk';

/** A clause that no value selects, and into whose statements no other clause falls. */
function isDead(folder: Folder, clause: t.SwitchCase): boolean {
  const { facts, unit } = folder;
  const [first] = clause.consequent;
  if (facts.outcomeOf(clause) !== false || (first && !facts.unreachable.has(first))) return false;
  if (clause.test && residueOf(folder, clause.test).length > 0) return false;
  // The other clauses can call a function that this one declares.
  const isHoisted = (node: t.Statement): boolean => isLexical(node) && node.type !== 'VariableDeclaration';
  return !clause.consequent.some(isHoisted) && !hasSloppyFunction(clause, unit);
}

const breaksOut = (root: t.Node): boolean =>
  contains(
    root,
    (node) => node.type === 'BreakStatement' && !node.label,
    (node) => !t.isLoop(node) && node.type !== 'SwitchStatement' && !t.isFunction(node) && !t.isExpression(node),
  );

/** The statements of the one clause that always runs, if they can stand without the `switch`. */
function soleBody(folder: Folder, live: readonly t.SwitchCase[]): t.Statement[] | undefined {
  const [clause] = live;
  if (!clause) return [];
  if (live.length > 1) return undefined;
  if (clause.test && (!folder.facts.outcomeOf(clause) || residueOf(folder, clause.test).length > 0)) return undefined;
  const { consequent } = clause;
  const body = t.isBreakStatement(consequent.at(-1), { label: null }) ? consequent.slice(0, -1) : consequent;
  return body.some(breaksOut) ? undefined : body;
}

// switch (typeof text) { case 'number': a(); break; case 'string': b(); break; }  →  b();
export function foldSwitch(folder: Folder, node: t.SwitchStatement): t.Statement[] | undefined {
  const dead = new Set(node.cases.filter((clause) => isDead(folder, clause)));
  const live = node.cases.filter((clause) => !dead.has(clause));
  const body = node.cases.length > 0 ? soleBody(folder, live) : undefined;
  if (dead.size === 0 && !(body && live[0]?.test)) return undefined;
  const remnants = remnantsOf(
    [...dead].flatMap((clause) => clause.consequent),
    folder.unit,
    true,
  );
  // A `let` that the other clauses name has to stay inside the `switch`.
  if (remnants.some(isLexical)) return undefined;
  if (body) {
    const effects = effectsOf(folder, node.discriminant);
    const folded = foldAll(folder, body) ?? body;
    const statements = [...effects, ...remnants, ...(body.some(isLexical) ? [t.blockStatement(folded)] : folded)];
    folder.record(node.discriminant, live.length > 0 ? 'the same case always runs' : 'no case ever runs', statements, [
      node,
    ]);
    return statements;
  }
  for (const clause of dead) folder.record(clause, 'the case never runs', [], clause.consequent);
  for (const clause of live) foldInside(folder, clause);
  return [...remnants, locatedAt(node, t.switchStatement(kept(folder, node.discriminant, 'value'), live))];
}
