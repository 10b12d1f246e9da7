import type { Obstacle, Refusal, Unit } from '@residuum/core';
import type { Effect } from './residue';

const DELETE_IT = 'Delete it if that is not its purpose.';

export const REASONS: Readonly<Record<Obstacle, Refusal>> = {
  calls: {
    reason: 'it calls code that may have effects',
    remedy: 'Mark the call /*#__PURE__*/, or list the function in the `pure` option.',
  },
  reads: { reason: 'it reads a property that may be a getter', remedy: DELETE_IT },
  coerces: {
    reason: 'it converts a value that may be an object',
    remedy: 'Test the type with `typeof` first, or delete it.',
  },
  iterates: { reason: 'it runs an iterator', remedy: DELETE_IT },
  writes: { reason: 'it changes something that other code can see', remedy: DELETE_IT },
  throws: { reason: 'it may throw', remedy: DELETE_IT },
  loops: { reason: 'it is not known to end', remedy: DELETE_IT },
  leaves: { reason: 'it waits or jumps', remedy: DELETE_IT },
  unknown: { reason: 'its effects cannot be worked out', remedy: DELETE_IT },
};

/** Calls, assignments and branches are written for their effects, so keeping those is no news. */
const LOOKS_DEAD = /^(Identifier|TemplateLiteral|(Optional)?MemberExpression|(Array|Binary|Object)Expression)$/;

export function declineKept(effects: readonly Effect[], unit: Unit): void {
  for (const { node, obstacle } of effects) {
    if (LOOKS_DEAD.test(node.type)) unit.declined({ pass: 'strip', node }, REASONS[obstacle]);
  }
}
