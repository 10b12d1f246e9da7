import { startValue, StatementEdits, t, type Place, type Unit } from '@residuum/core';
import { findLazyDeclarations } from './declarations';
import { constantOf, Rewrite, useCopies } from './forms';
import { Planner, type Form, type Plan } from './plan';
import { shareEqualParts } from './sharing';

const RESULTS: Readonly<Record<Form, string>> = {
  unread: 'is never read, so it never runs',
  moved: 'moved to its first read',
  inlined: 'moved to its only read',
  assigned: 'is assigned at its first read',
  flag: 'runs at its first read, behind a flag',
  closure: 'runs at its first read, in a closure',
};

const placeOf = (node: t.Node): Place => ({ pass: 'lazy', node, annotated: true });

/** Makes each lazy `const` run at its first read. */
export function deferValues(unit: Unit): void {
  const annotations = unit.annotations.all('lazy');
  if (annotations.length === 0) return;
  unit.refresh();
  const { declarations, idle } = findLazyDeclarations(unit);
  const planner = new Planner(declarations, unit);
  const firstSite = unit.sites.length;
  const plans = declarations.toReversed().flatMap((declaration) => {
    const place = { ...placeOf(declaration.declarator), annotated: !declaration.implied };
    return unit.attempt(place, () => planner.plan(declaration)) ?? [];
  });
  // Outer values are renamed before those nested in them, and earlier ones are rewritten before their readers.
  const prepared = plans.map((plan) => ({
    plan,
    start: plan.form === 'flag' ? startValue(plan.declarator.init as t.Node, unit) : undefined,
    copies: useCopies(plan, unit),
  }));
  plans.reverse();

  const edits = new StatementEdits(unit);
  const shared = shareWithinBlocks(plans, edits, unit);
  const replacements = new Map<t.Node, t.Statement[]>();
  for (const { plan, copies, start } of prepared.reverse()) {
    const rewrite = new Rewrite(plan, copies, start, unit);
    const statements = rewrite.apply(edits);
    replacements.set(plan.declarator, statements);
    edits.replace(plan.statement, () => splitDeclaration(plan.statement, replacements));
    const names = plan.bindings.map(({ name }) => `\`${name}\``).join(' with ');
    const sharing = shared.has(plan) ? '; equal parts of the lazy values in its block are computed once' : '';
    unit.applied(placeOf(plan.declarator), {
      result: `${names} ${RESULTS[plan.form]}${sharing}`,
      removed: [
        constantOf(plan.declarator),
        ...(plan.form === 'moved' ? [] : plan.forcing.map(({ reference }) => reference.node)),
      ],
      added: [...statements, ...rewrite.placed],
    });
  }
  edits.commit();

  for (const fn of idle) {
    unit.declined(placeOf(fn), {
      reason: 'the function has no `const` with work to defer',
      remedy: 'Declare its values with `const`, name parameters as in `@lazy p`, or remove the annotation.',
    });
  }
  sortSitesFrom(firstSite, unit);
  for (const annotation of annotations) {
    const { target, names } = annotation;
    const declarators = target.type === 'VariableDeclaration' ? target.declarations : [target];
    const isUsed = t.isFunction(target) ? !idle.includes(target) : declarators.some((node) => replacements.has(node));
    if (isUsed && names.length === 0) unit.annotations.erase(annotation);
  }
}

/** Gives the first lazy value of each block in which something is shared. */
function shareWithinBlocks(plans: readonly Plan[], edits: StatementEdits, unit: Unit): Set<Plan | undefined> {
  const blocks = new Map<t.Node | undefined, Plan[]>();
  for (const plan of plans.filter(({ form }) => form !== 'unread')) {
    const block = unit.scopes.parentOf(plan.statement);
    if (!blocks.get(block)?.push(plan)) blocks.set(block, [plan]);
  }
  return new Set([...blocks.values()].filter((own) => shareEqualParts(own, edits, unit) > 0).map(([first]) => first));
}

function splitDeclaration(statement: t.VariableDeclaration, replacements: Map<t.Node, t.Statement[]>): t.Statement[] {
  const parts = statement.declarations.flatMap((declarator) => replacements.get(declarator) ?? constantOf(declarator));
  if (parts[0]) t.inheritLeadingComments(parts[0], statement);
  return parts;
}

/** Planning goes backwards, and the two versions of a function with lazy parameters report the same places. */
function sortSitesFrom(first: number, { sites }: Unit): void {
  const unique = new Map(sites.splice(first).map((site) => [`${site.line}:${site.column}:${site.status}`, site]));
  for (const site of [...unique.values()].sort((a, b) => a.line - b.line || a.column - b.column)) sites.push(site);
}
