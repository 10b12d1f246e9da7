import {
  hasPureMark,
  isInvocation,
  ARRAY,
  contains,
  Declined,
  describe,
  isCall,
  isHookCall,
  isIdle,
  isMember,
  memberName,
  unwrap,
  type t,
  type Unit,
} from '@residuum/core';
import { isIterated } from './chain/links';
import { callbackOf, mapperOf, rootOf, type Chain } from './chain/model';
import { withInnerChains } from './chain/yields';
import type { Plan } from './plan/model';

const MOST_STEPS = 32;
const RELIED_ON = ['Array', 'Object.prototype', 'Object.keys', 'Object.defineProperty'];
const NOTHING_TO_DO = 'Nothing needs to change.';

function calledName(node: t.Node): string | undefined {
  const callee = isCall(node) ? unwrap(node.callee) : undefined;
  if (!callee) return undefined;
  return callee.type === 'Identifier' ? callee.name : isMember(callee) ? memberName(callee) : undefined;
}

/** `map.keys()` and its like give iterators, whose `map` is lazy already. */
const givesIterator = (node: t.Node): boolean =>
  isCall(node) && node.arguments.length === 0 && /^(keys|values|entries)$/.test(calledName(node) ?? '');

/** Throws if a chain is to stay as it is, whatever its callbacks do. */
export function checkChain(chain: Chain, unit: Unit): void {
  const { source, steps } = chain;
  if (withInnerChains(chain).some((one) => one.steps.length > MOST_STEPS))
    throw new Declined(`it has more than ${MOST_STEPS} steps`, 'Split it into shorter chains.');
  const changed = RELIED_ON.find((path) => !unit.builtins.isWhollyIntact(path));
  if (changed) {
    throw new Declined(`this file changes \`${changed}\``, 'Move that change to another file.');
  }
  const site = unit.scopes.scopeAt(rootOf(chain));
  for (let scope: typeof site | undefined = site; scope; scope = scope.parent) {
    if (scope.dynamic || site.seenByEval) {
      throw new Declined(
        '`eval`, `with` or a namespace makes the names here uncertain',
        'Move the chain into a function outside it.',
      );
    }
  }
  const operands = steps.flatMap((step) => [...step.operands, callbackOf(step)?.node ?? []].flat());
  if (operands.some((operand) => contains(operand, isHookCall)))
    throw new Declined('it calls a React hook, which must stay where it is', 'Call the hook before the chain.');
  if (steps.some(({ node }) => isInvocation(node) && hasPureMark(node, unit))) {
    throw new Declined(
      'it is marked `#__PURE__`, and a bundler could not drop a loop',
      'Remove the mark if the value is always used.',
    );
  }
  if (
    source.kind === 'unknown' &&
    (givesIterator(unwrap(source.node)) || !(describe(source.node, unit).type & ARRAY))
  ) {
    throw new Declined('its receiver is not an array', NOTHING_TO_DO);
  }
  // Stripping can remove such a chain, but not its loops.
  if (steps.at(-1)?.kind !== 'forOf' && isIdle(rootOf(chain), unit))
    throw new Declined('nothing uses its result, and it has no effects', 'Delete it.');
}

/** Throws if what is left to the loops is one step that the engine does as well. */
export function checkGain({ chain, isVirtual }: Plan, unit: Unit): void {
  const { source, steps } = chain;
  const [first, second] = steps.filter((step) => step !== mapperOf(source));
  if (first && (second || isVirtual)) return;
  // `map(f).flat()` has become one `flatMap`, and the engine's `filter` and `flatMap` are slow even alone.
  if (first && first.kind !== 'map' && (first.name === 'map' || isIterated(first.node, unit))) return;
  throw new Declined('a loop would be no faster', NOTHING_TO_DO);
}
