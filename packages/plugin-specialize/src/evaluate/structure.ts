import { t } from '@residuum/core';
import { block, named } from '../machine/residual';

/** Code that always ends in a jump. Each jump has an empty list where it stands. */
export interface Block {
  readonly code: t.Statement[];
  readonly jumps: { readonly target: Block; readonly code: t.Statement[] }[];
}

function reversePostorder(entry: Block): Block[] {
  const order: Block[] = [];
  const seen = new Set([entry]);
  const stack = [{ at: entry, next: 0 }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const target = top.at.jumps[top.next++]?.target;
    if (!target) order.push(stack.pop()?.at ?? top.at);
    else if (!seen.has(target) && seen.add(target)) stack.push({ at: target, next: 0 });
  }
  return order.reverse();
}

interface Placed {
  readonly block: Block;
  readonly rank: number;
  dominator?: Placed;
  ways: number;
  /** Blocks that it dominates and that several ways reach, earliest first. */
  readonly merges: Placed[];
  loopLabel?: string;
  mergeLabel?: string;
}

function commonDominator(first: Placed, second: Placed): Placed {
  let [a, b] = [first, second];
  while (a !== b) {
    if (a.rank > b.rank) a = a.dominator ?? b;
    else b = b.dominator ?? a;
  }
  return a;
}

/**
 * Turns jumps into loops and labelled breaks, by Ramsey's method ("Beyond Relooper", 2022): a jump
 * back continues a loop, and a jump forward leaves a block that ends just before its target.
 * Gives nothing if a loop has two entrances.
 */
export function structure(entry: Block, label: (hint: string) => string): t.Statement[] | undefined {
  const placed = new Map(
    reversePostorder(entry).map((at, rank): [Block, Placed] => [at, { block: at, rank, ways: 0, merges: [] }]),
  );
  const edges = [...placed.values()].flatMap((from) =>
    from.block.jumps.map(({ target, code }) => ({ from, to: placed.get(target) ?? from, code })),
  );
  for (const { from, to } of edges) {
    if (to.rank <= from.rank) to.loopLabel ??= label('loop');
    else Object.assign(to, { ways: to.ways + 1, dominator: commonDominator(to.dominator ?? from, from) });
  }
  if (edges.some(({ from, to }) => to.rank <= from.rank && commonDominator(from, to) !== to)) return undefined;
  for (const node of placed.values()) {
    if (node.ways < 2) continue;
    node.mergeLabel = label('step');
    node.dominator?.merges.push(node);
  }
  const built = new Map<Placed, t.Statement[]>();
  for (const node of [...placed.values()].reverse()) {
    let { code } = node.block;
    for (const merge of node.merges)
      code = [t.labeledStatement(named(merge.mergeLabel ?? ''), block(code)), block(built.get(merge) ?? [])];
    built.set(
      node,
      node.loopLabel
        ? [t.labeledStatement(named(node.loopLabel), t.forStatement(null, null, null, block(code)))]
        : code,
    );
  }
  for (const { from, to, code } of edges) {
    if (to.rank <= from.rank) code.push(t.continueStatement(named(to.loopLabel ?? '')));
    else code.push(to.mergeLabel ? t.breakStatement(named(to.mergeLabel)) : block(built.get(to) ?? []));
  }
  return [...built.values()].at(-1);
}
