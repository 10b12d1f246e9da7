import type { t } from './babel';
import { hiddenEffects, NONE, READS, THROWS, type Effects } from './effects';
import { STANDARD_GLOBALS } from './primitives/table';
import type { Unit } from './unit';
import { unwrap } from './walk';

/** Names that hosts define, and that code asks `typeof` about to learn where it runs. */
const HOST_GLOBALS = new Set(
  'Buffer Bun Deno console define document exports global module navigator process require self window'.split(' '),
);

/** In the constructor of a derived class, `this` throws until `super()` has run. */
export function effectsOfThis(node: t.ThisExpression, { scopes }: Unit): Effects {
  if (!scopes.parentOf(node)) return READS | THROWS;
  let { fn } = scopes.scopeAt(node);
  while (fn.parent && fn.node.type === 'ArrowFunctionExpression') fn = fn.parent.fn;
  if (fn.node.type !== 'ClassMethod' || fn.node.kind !== 'constructor') return NONE;
  const owner = fn.parent?.node;
  return owner && 'superClass' in owner && owner.superClass ? READS | THROWS : NONE;
}

/** The effects of `typeof` on a global, which cannot be missing but can be a getter. Nothing for other operands. */
export function effectsOfTypeof(operand: t.Node, unit: Unit): Effects | undefined {
  const name = unit.scopes.globalName(unwrap(operand));
  if (name === undefined) return undefined;
  if (!unit.builtins.isIntact(name)) return hiddenEffects(unit.pureGetters);
  return STANDARD_GLOBALS.has(name) ? NONE : HOST_GLOBALS.has(name) ? READS : hiddenEffects(unit.pureGetters);
}
