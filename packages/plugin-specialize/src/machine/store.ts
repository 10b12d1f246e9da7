import type { Site } from './marks';

/** The state of a slot after a join, worked out only if something reads it. */
export class Pending<T> {
  private result: { state: T | Conflict } | undefined;

  constructor(private readonly merge: () => T | Conflict) {}

  resolve(): T | Conflict {
    return (this.result ??= { state: this.merge() }).state;
  }
}

/** A state that no run-time variable can stand for. Reading it makes the culprits dynamic. */
export class Conflict {
  constructor(readonly culprits: readonly Site[]) {}
}

export type State<T> = T | Pending<T> | Conflict;

/**
 * - `value`: a variable or a field, which a run-time variable can stand for.
 * - `shape`: must be known, as an array's length must.
 * - `facts`: knowledge that can be forgotten.
 */
export type SlotRole = 'value' | 'shape' | 'facts';

/** One mutable place of the evaluated program. */
export class Slot<T = unknown> {
  lastWrite = 0;
  /** A variable that no closure sees, and that ends with its scope. */
  isPrivate = false;
  /** A run-time function relies on the present state. */
  pinned = false;

  constructor(
    public state: State<T>,
    readonly birth: number,
    public owner: Site | undefined,
    readonly role: SlotRole,
    readonly hint = 'value',
  ) {}
}

/** A state of all slots: one change on top of an earlier version. */
export interface Version {
  readonly parent: Version | undefined;
  readonly depth: number;
  readonly time: number;
  readonly slot: Slot | undefined;
  readonly before: unknown;
  readonly after: unknown;
}

/** Slots hold the current state, and a tree of changes leads to every other version. */
export class Store {
  private current: Version = {
    parent: undefined,
    depth: 0,
    time: 0,
    slot: undefined,
    before: undefined,
    after: undefined,
  };
  private lastSnapshot = 0;
  private readonly forkTimes: number[] = [];

  /** The clock is shared with the other evaluations of a file, so that births compare. */
  constructor(readonly tick: () => number) {}

  set<T>(slot: Slot<T>, state: State<T>): void {
    // No version knows a slot that is newer than the last snapshot.
    if (slot.birth < this.lastSnapshot) this.extend(slot, state);
    slot.state = state;
  }

  snapshot(): Version {
    this.lastSnapshot = this.tick();
    return this.current;
  }

  /** Starts one arm of a branch at a version. */
  fork(version: Version): void {
    this.switchTo(version);
    this.extend(undefined, undefined);
    this.forkTimes.push(this.current.time);
  }

  /** Whether a dynamic branch was entered in that span of time. */
  forkedBetween(from: number, until: number): boolean {
    return (this.forkTimes.findLast((time) => time < until) ?? 0) > from;
  }

  switchTo(target: Version): void {
    const [undo, redo] = pathsToCommonAncestor(this.current, target);
    for (const { slot, before } of undo) if (slot) slot.state = before;
    for (const { slot, after } of redo.reverse()) if (slot) slot.state = after;
    this.current = target;
    this.lastSnapshot = this.tick();
  }

  /** The version from which all these descend, when they parted, and the older slots changed since. */
  diverge(versions: readonly Version[]): { base: Version; time: number; slots: Slot[] } {
    let base = versions[0] ?? this.current;
    let time = Infinity;
    const slots = new Set<Slot>();
    versions.reduce((previous, version) => {
      for (const path of pathsToCommonAncestor(previous, version)) {
        for (const change of path) if (change.slot) slots.add(change.slot);
        const first = path.at(-1);
        time = Math.min(time, first?.time ?? Infinity);
        if (first?.parent && first.parent.depth < base.depth) base = first.parent;
      }
      return version;
    });
    return { base, time, slots: [...slots].filter((slot) => slot.birth < time) };
  }

  private extend(slot: Slot | undefined, after: unknown): void {
    const parent = this.current;
    this.current = { parent, depth: parent.depth + 1, time: this.tick(), slot, before: slot?.state, after };
  }
}

function pathsToCommonAncestor(first: Version, second: Version): [Version[], Version[]] {
  const paths: [Version[], Version[]] = [[], []];
  let a: Version | undefined = first;
  let b: Version | undefined = second;
  while (a && b && a !== b) {
    if (a.depth >= b.depth) {
      paths[0].push(a);
      a = a.parent;
    } else {
      paths[1].push(b);
      b = b.parent;
    }
  }
  return paths;
}
