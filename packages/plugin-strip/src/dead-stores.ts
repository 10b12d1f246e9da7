import { contains, statementListOf, t, unwrap, type Binding, type Reference, type Unit } from '@residuum/core';

/** Limits that keep the search for an overwriting store linear. */
const MOST_STATEMENTS = 64;
const MOST_REFERENCES = 64;

type Fate = 'overwritten' | 'untouched' | 'needed';

const positions = (): Map<t.Node, number> => new Map();
const jumping = (): Map<t.Node, boolean> => new Map();

export function positionOf(statement: t.Node, list: readonly t.Node[], unit: Unit): number {
  const known = unit.derived(positions);
  if (!known.has(statement)) list.forEach((node, index) => known.set(node, index));
  return known.get(statement) ?? list.length;
}

function mayJump(statement: t.Node, unit: Unit): boolean {
  const known = unit.derived(jumping);
  const isJump = ({ type }: t.Node): boolean => type === 'BreakStatement' || type === 'ContinueStatement';
  if (!known.has(statement))
    known.set(
      statement,
      contains(statement, isJump, (node) => !t.isExpression(node)),
    );
  return !!known.get(statement);
}

function isWithin(node: t.Node, { scope }: Binding, test: (ancestor: t.Node) => boolean, { scopes }: Unit): boolean {
  for (let at = scopes.parentOf(node); at; at = scopes.parentOf(at)) {
    if (test(at)) return true;
    if (at === scope.node) break;
  }
  return false;
}

/**
 * Whether nothing can read what a statement stores in a local variable: every path overwrites it first.
 *
 *     let v = 1; if (c) v = a(); else v = b();  →  let v; if (c) v = a(); else v = b();
 */
export function isDeadStore(statement: t.Node, binding: Binding, order: number, unit: Unit): boolean {
  const { references } = binding;
  if (binding.captured || binding.exported || binding.opaque || references.length > MOST_REFERENCES) return false;
  const later = references.filter((reference) => reference.order > order);
  if (later[0]?.reads) return false;
  if (later.length === 0) return !isWithin(statement, binding, (node) => t.isLoop(node), unit);
  const list = statementListOf(unit.scopes.parentOf(statement));
  // A `catch` or `finally` could see the value.
  if (!list || isWithin(statement, binding, ({ type }) => type === 'TryStatement', unit)) return false;
  const start = positionOf(statement, list, unit) + 1;
  return new Search(binding, later, unit).inList(list.slice(start, start + MOST_STATEMENTS)) === 'overwritten';
}

class Search {
  /** The later references and everything that contains one. */
  private readonly mentioning = new Set<t.Node>();

  constructor(
    private readonly binding: Binding,
    later: readonly Reference[],
    private readonly unit: Unit,
  ) {
    for (const { node } of later) {
      for (let at: t.Node | undefined = node; at && !this.mentioning.has(at); at = unit.scopes.parentOf(at)) {
        this.mentioning.add(at);
      }
    }
  }

  inList(statements: readonly t.Node[]): Fate {
    for (const statement of statements.slice(0, MOST_STATEMENTS)) {
      const fate = this.inStatement(statement);
      if (fate !== 'untouched') return fate;
    }
    return statements.length > MOST_STATEMENTS ? 'needed' : 'untouched';
  }

  private inStatement(node: t.Node): Fate {
    const { mentioning } = this;
    if (node.type === 'BlockStatement') return this.inList(node.body);
    if (node.type === 'IfStatement' && !mentioning.has(node.test)) {
      const fates = [node.consequent, node.alternate].map((arm) => (arm ? this.inStatement(arm) : 'untouched'));
      return fates.includes('needed') ? 'needed' : fates.includes('untouched') ? 'untouched' : 'overwritten';
    }
    if (!mentioning.has(node)) {
      if (node.type === 'ReturnStatement' || node.type === 'ThrowStatement') return 'overwritten';
      return mayJump(node, this.unit) ? 'needed' : 'untouched';
    }
    const store = node.type === 'ExpressionStatement' ? unwrap(node.expression) : node;
    if (store.type !== 'AssignmentExpression' || store.operator !== '=' || mentioning.has(store.right)) return 'needed';
    return this.unit.scopes.bindingOf(store.left) === this.binding ? 'overwritten' : 'needed';
  }
}
