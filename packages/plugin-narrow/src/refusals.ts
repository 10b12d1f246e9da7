import { isMember, t, unwrap } from '@residuum/core';
import type { Refusal, Unit } from '@residuum/core';
import type { Folder } from './folder';

export const SLOPPY_FUNCTION: Refusal = {
  reason: 'the test is constant, but a branch declares a function in sloppy mode, which other code may see',
  remedy: "Add 'use strict', or assign the function to a variable.",
};

export const COMMONJS_EXPORT: Refusal = {
  reason: 'the test is constant, but Node reads the names of CommonJS exports from the branch that never runs',
  remedy: 'Delete the branch, or assign the export outside it.',
};

/** How many enclosing tests are compared with a test. */
const NEAREST = 3;

/** What `typeof x === 'string'` or `Array.isArray(x)` asks, and of what. */
function typeTestOf(test: t.Node, unit: Unit): { readonly subject: t.Node; readonly asks: string } | undefined {
  const node = unwrap(test);
  if (node.type === 'UnaryExpression' && node.operator === '!') return typeTestOf(node.argument, unit);
  if (node.type === 'CallExpression') {
    const [subject] = node.arguments;
    return subject && unit.builtins.pathOf(node.callee) === 'Array.isArray' ? { subject, asks: 'array' } : undefined;
  }
  if (node.type !== 'BinaryExpression' || node.right.type !== 'StringLiteral') return undefined;
  const { left, right } = node;
  return t.isUnaryExpression(left, { operator: 'typeof' }) ? { subject: left.argument, asks: right.value } : undefined;
}

function whyUnknown(subject: t.Node, { scopes }: Unit): string | undefined {
  if (isMember(subject)) return 'a property can be a getter, and other code can change it';
  const binding = scopes.bindingOf(subject);
  if (!binding?.reassigned && binding?.kind !== 'import' && !binding?.opaque) return undefined;
  const { name } = binding;
  if (binding.kind === 'import') return `\`${name}\` is a live import, which its module can change during any call`;
  if (binding.opaque)
    return `\`${name}\` can be changed unseen, through \`eval\`, \`with\`, \`arguments\` or the global object`;
  return binding.reassignedInClosure ? `a closure assigns \`${name}\`, so any call may change it` : undefined;
}

/** Says why a type test stays although a test around it asks the same. */
export function explainRepeatedTest(folder: Folder, node: t.Node): void {
  const { unit, guards } = folder;
  const own = guards.length > 0 ? typeTestOf(node, unit) : undefined;
  const why = own && whyUnknown(unwrap(own.subject), unit);
  if (!why || folder.facts.outcomeOf(node) !== undefined) return;
  const repeats = guards.slice(-NEAREST).some((guard) => {
    const earlier = typeTestOf(guard, unit);
    return earlier?.asks === own.asks && t.isNodesEquivalent(earlier.subject, own.subject);
  });
  if (repeats) {
    folder.decline(node, {
      reason: `the test is repeated, but ${why}`,
      remedy: 'Copy the value to a `const` and test that.',
    });
  }
}
