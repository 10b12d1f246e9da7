import type { t } from './babel';

/** Nodes that start within the same four characters share a chain. */
const SHIFT = 2;
const LONGEST_CHAIN = 12;

const overflows = (chain: number, length: number): boolean => chain === 0 || length === LONGEST_CHAIN;

/**
 * A `Map` for tables with an entry for most nodes of a file. It files a node under its `start`, which must not
 * change, so it needs no hashing and a walk stays in the processor's cache. Generated nodes go to a real `Map`.
 */
export class NodeMap<Value> {
  /** For each range of positions, its latest entry. Entries count from 1. */
  private readonly chains: Int32Array;
  private readonly earlier: number[] = [0];
  private readonly nodes: (t.Node | undefined)[] = [undefined];
  private readonly values: (Value | undefined)[] = [undefined];
  private readonly others = new Map<t.Node, Value | undefined>();

  constructor(program: t.Program) {
    this.chains = new Int32Array(((program.end ?? 0) >> SHIFT) + 1);
  }

  get(node: t.Node): Value | undefined {
    const chain = this.chainOf(node);
    let length = 0;
    for (let entry = this.chains[chain]; entry; entry = this.earlier[entry], length++) {
      if (this.nodes[entry] === node) return this.values[entry];
    }
    return overflows(chain, length) ? this.others.get(node) : undefined;
  }

  set(node: t.Node, value: Value | undefined): void {
    const chain = this.chainOf(node);
    const latest = this.chains[chain] ?? 0;
    let length = 0;
    for (let entry: number | undefined = latest; entry; entry = this.earlier[entry], length++) {
      if (this.nodes[entry] === node) return void (this.values[entry] = value);
    }
    if (overflows(chain, length)) return void this.others.set(node, value);
    this.chains[chain] = this.nodes.push(node) - 1;
    this.values.push(value);
    this.earlier.push(latest);
  }

  /** Chain 0 stays empty. */
  private chainOf({ start }: t.Node): number {
    const chain = (start ?? 0) >> SHIFT;
    return chain < this.chains.length ? chain : 0;
  }
}
