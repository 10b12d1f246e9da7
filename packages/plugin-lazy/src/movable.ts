import { contains, Declined, isHookCall, t, type Unit } from '@residuum/core';

/** Declines code that means something else in another place or at another time. */
export function checkMovable(code: t.Node, { scopes }: Unit): void {
  if (contains(code, isHookCall, (node) => !t.isFunction(node))) {
    throw new Declined(
      'it calls a React hook, which must run on every render',
      'Call the hook in a declaration of its own.',
    );
  }
  if (scopes.scopeAt(code).seenByEval || contains(code, (node) => !!scopes.referenceOf(node)?.dynamic)) {
    throw new Declined(
      '`eval`, `with` or a namespace hides what its names refer to',
      'Move the code to a function outside them.',
    );
  }
}
