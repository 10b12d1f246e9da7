import { functionBehind, t, walk, type Binding, type Unit } from '@residuum/core';
import { code, type Code } from './code';
import { isSettled, type Inliner } from './inliner';

function capturedConstants(source: readonly t.Node[], site: t.Node, unit: Unit): Set<Binding> {
  const { scopes } = unit;
  const around = scopes.scopeAt(site);
  const found = new Set<Binding>();
  const collect = (node: t.Node): void => {
    const { binding, scope } = (node.type === 'Identifier' && scopes.referenceOf(node)) || {};
    if (binding?.kind !== 'const' || binding.reassigned || binding.namedInTypes || scope?.fn === around.fn) return;
    const isLocal = binding.scope.fn === around.fn && binding.scope.encloses(around) && around.fn !== scopes.program;
    if (isLocal && isSettled(node, unit) && !functionBehind(node, unit)) found.add(binding);
  };
  for (const root of source) walk(root, collect);
  return found;
}

/**
 * The engine moves a variable to the heap if any closure names it, even one that never runs, and the loops would pay.
 *
 *   xs.forEach((x) => seen.add(x))  →  const seen2 = seen; xs.forEach((x) => seen2.add(x))
 */
export function withStandIns(inliner: Inliner, source: readonly t.Node[], site: t.Node, out: Code): Inliner {
  const { space } = inliner;
  const standIns = [...capturedConstants(source, site, space.unit)].map((binding): [Binding, t.Expression] => {
    const name = space.name(binding.name);
    out.push(...code`const ${name} = ${binding.name};`);
    return [binding, t.identifier(name)];
  });
  return inliner.with(standIns);
}
