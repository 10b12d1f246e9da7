import {
  CHANGING_METHODS,
  asMethodCall,
  isConstant,
  isMember,
  isWriteTarget,
  statementListOf,
  t,
  unwrap,
} from '@residuum/core';
import type { Binding } from '@residuum/core';
import type { SourceModule } from './source-module';

/** Declarations, and the statements that go on to fill in their values: `const a = {}; a.self = a;`. */
export interface Setup {
  readonly statements: readonly t.Statement[];
  readonly bindings: readonly Binding[];
  /** The order after which it is complete. */
  readonly end: number;
}

const MOST_STATEMENTS = 200;

/** Whether the use of a name is the start of `a.b.c = …`, `a.b.push(…)` or `Object.assign(a.b, …)`. */
function fillsIn(name: t.Node, { scopes, builtins }: SourceModule): boolean {
  let node = scopes.wrapped(name);
  let parent = scopes.parentOf(node);
  while (parent && isMember(parent) && parent.object === node)
    parent = scopes.parentOf((node = scopes.wrapped(parent)));
  if (parent?.type !== 'CallExpression') return isMember(unwrap(node)) && isWriteTarget(node, parent, scopes);
  if (parent.callee === node) return CHANGING_METHODS.has(asMethodCall(parent)?.name ?? '');
  return parent.arguments[0] === node && /^Object\.(assign|freeze)$/.test(builtins.pathOf(parent.callee) ?? '');
}

function findSetups(binding: Binding, module: SourceModule): Map<Binding, Setup> {
  const list = statementListOf(binding.scope.node) ?? [];
  const positions = new Map<t.Node, number>(list.map((statement, index) => [statement, index]));
  const positionOf = (node: t.Node): number => {
    for (const ancestor of module.ancestors(node)) if (positions.has(ancestor)) return positions.get(ancestor) ?? -1;
    return -1;
  };
  const bindings = [...(binding.scope.bindings?.values() ?? [])].map((each) => ({
    binding: each,
    at: positionOf(each.declaration),
  }));
  const spans: { from: number; to: number; end: number }[] = [];
  for (const { binding: each, at } of bindings.sort((a, b) => a.at - b.at)) {
    if (!isConstant(each) || each.kind === 'import' || at < 0) continue;
    const writes = each.references
      .filter(({ node }) => fillsIn(node, module))
      .map(({ node, order }) => ({ to: positionOf(node), end: order }));
    const last = writes.findLast(
      ({ to }) => to > at && to - at < MOST_STATEMENTS && (t.isExpressionStatement(list[to]) || t.isLoop(list[to])),
    );
    const previous = spans.at(-1);
    if (!last) continue;
    if (previous && previous.to >= at) Object.assign(previous, last.to > previous.to ? last : {});
    else spans.push({ from: at, ...last });
  }
  return new Map(
    spans.flatMap(({ from, to, end }) => {
      const own = bindings.filter(({ at }) => at >= from && at <= to).map((each) => each.binding);
      const setup = { statements: list.slice(from, to + 1), bindings: own, end };
      return own.map((each) => [each, setup] as const);
    }),
  );
}

const setups = new WeakMap<object, Map<Binding, Setup>>();

export function setupOf(binding: Binding, module: SourceModule): Setup | undefined {
  const found = setups.get(binding.scope) ?? findSetups(binding, module);
  setups.set(binding.scope, found);
  return found.get(binding);
}
