import { bindingsDeclaredBy, isConstant, unwrap, type Binding, type t, type Unit } from '@residuum/core';
import { positionOf } from './dead-stores';
import { isPinned } from './liveness';
import type { Residue } from './residue';

/** All the statements of a list that mention some local objects. If they are harmless together, they all go. */
export interface Slice {
  readonly statements: readonly t.Statement[];
  readonly subjects: ReadonlySet<Binding>;
}

const MOST_REFERENCES = 64;
const MAKES_OBJECT = new Set(['ArrayExpression', 'ObjectExpression', 'NewExpression', 'CallExpression']);
const MAY_BE_HARMLESS =
  /^(Expression|If|For|ForOf|ForIn|While|Block|Switch|Try)Statement$|^(Variable|Function)Declaration$/;

const declaresObject = (node: t.Statement): boolean =>
  node.type === 'VariableDeclaration' &&
  node.declarations.some(({ init }) => init && MAKES_OBJECT.has(unwrap(init).type));

// const seen = []; for (const n of [1, 2]) seen.push(n); seen.sort();  →  nothing
export function slicesOf(
  list: readonly t.Statement[],
  holder: t.Node,
  unit: Unit,
  residue: Residue,
): ReadonlyMap<t.Node, Slice> | undefined {
  if (list.length < 2 || !list.some(declaresObject)) return undefined;
  const { scopes } = unit;

  /** The statements that mention a variable, unless it plainly gets out. */
  const statementsOf = (binding: Binding, declaration: t.Node): t.Node[] | undefined => {
    const { references } = binding;
    const isTracked =
      scopes.parentOf(binding.declaration) === declaration && (isConstant(binding) || !binding.captured);
    if (!isTracked || references.length > MOST_REFERENCES || isPinned(binding, unit)) return undefined;
    const statements = [declaration];
    for (const { node, scope } of references) {
      let at: t.Node | undefined = node;
      for (let parent = scopes.parentOf(node); at && parent !== holder; parent = (at = parent) && scopes.parentOf(at)) {
        const isSeen = at.type === 'ReturnStatement' || (at.type === 'CallExpression' && isOpaque(at));
        if (isSeen && scope.fn === binding.scope.fn) return undefined;
      }
      if (!at || !MAY_BE_HARMLESS.test(at.type)) return undefined;
      statements.push(at);
    }
    return statements;
  };
  const isOpaque = (call: t.CallExpression): boolean => !!residue.obviousObstacle(call);

  const seeds = new Map<Binding, t.Node[]>();
  const seedsIn = new Map<t.Node, Binding[]>();
  for (const statement of list) {
    if (statement.type !== 'VariableDeclaration') continue;
    for (const { id, init } of statement.declarations) {
      const value = init && unwrap(init);
      const binding = value && MAKES_OBJECT.has(value.type) ? scopes.bindingOf(id) : undefined;
      if (!value || !binding?.references.some(({ scope }) => scope.fn === binding.scope.fn)) continue;
      const statements = residue.obviousObstacle(value) ? undefined : statementsOf(binding, statement);
      if (statements) seeds.set(binding, statements);
      for (const user of statements ?? []) if (!seedsIn.get(user)?.push(binding)) seedsIn.set(user, [binding]);
    }
  }

  const claimed = new Map<t.Node, Slice>();
  for (const [seed, first] of seeds) {
    if (first.some((statement) => claimed.has(statement))) continue;
    const [subjects, statements] = [new Set([seed]), new Set(first)];
    for (const statement of statements) {
      const declared = statement.type === 'VariableDeclaration' ? bindingsDeclaredBy(statement, unit) : [];
      for (const binding of [...(seedsIn.get(statement) ?? []), ...declared]) {
        const more = subjects.has(binding) ? undefined : (seeds.get(binding) ?? statementsOf(binding, statement));
        if (!more || more.some((other) => claimed.has(other))) continue;
        subjects.add(binding);
        for (const other of more) statements.add(other);
      }
    }
    const ordered = [...statements].sort((a, b) => positionOf(a, list, unit) - positionOf(b, list, unit));
    const slice = { statements: ordered as t.Statement[], subjects };
    for (const statement of statements) claimed.set(statement, slice);
  }
  return claimed;
}
