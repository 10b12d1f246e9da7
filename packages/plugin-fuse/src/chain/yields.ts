import { t, unwrap } from '@residuum/core';
import type { Chain, Yield } from './model';

/** A longer literal is iterated, since each item repeats the rest of the loop. */
const MOST_ITEMS = 4;

type ReadChain = (node: t.Expression) => Chain | undefined;

function readYield(expression: t.Expression, readChain: ReadChain): Yield {
  const node = unwrap(expression);
  if (node.type === 'ConditionalExpression') {
    const [yes, no] = [readYield(node.consequent, readChain), readYield(node.alternate, readChain)];
    return { kind: 'choice', test: node.test, yes, no };
  }
  const items = node.type === 'ArrayExpression' ? node.elements : undefined;
  if (items?.every((item) => t.isExpression(item))) return { kind: 'items', items };
  const chain = readChain(node);
  return chain ? { kind: 'chain', chain } : { kind: 'unknown', node };
}

/** What the body of a `flatMap` callback gives, if a loop can take that without an array. */
export function readYields(body: t.Expression, readChain: ReadChain): Yield | undefined {
  const yields = readYield(body, readChain);
  return yields.kind !== 'unknown' && branchesOf(yields) <= MOST_ITEMS ? yields : undefined;
}

/** How many times the code for one item appears in the code for all of them. */
export function branchesOf(yields: Yield): number {
  if (yields.kind === 'choice') return branchesOf(yields.yes) + branchesOf(yields.no);
  if (yields.kind === 'chain') return yields.chain.source.kind === 'unknown' ? 2 : 1;
  return yields.kind === 'items' ? yields.items.length : 1;
}

export function innerChains(yields: Yield | undefined): Chain[] {
  if (yields?.kind === 'choice') return [...innerChains(yields.yes), ...innerChains(yields.no)];
  return yields?.kind === 'chain' ? [yields.chain] : [];
}

/** A chain and those that its `flatMap` callbacks give. */
export const withInnerChains = (chain: Chain): Chain[] => [
  chain,
  ...chain.steps.flatMap((step) => (step.kind === 'flatMap' ? innerChains(step.yields).flatMap(withInnerChains) : [])),
];

export const isLiteral = (yields: Yield): boolean =>
  yields.kind === 'choice' ? isLiteral(yields.yes) && isLiteral(yields.no) : yields.kind === 'items';
