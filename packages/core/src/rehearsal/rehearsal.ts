import type { t } from '../babel';
import { MAY_NOT_END, NONE, THROWS, WRITES, type Effects } from '../effects';
import type { Binding, Reference } from '../scopes/model';
import type { Type } from '../types';
import type { Unit } from '../unit';
import type { Call } from '../walk';
import { isSame, join, known, NOTHING, type Cell, type Env, type Heap, type Target, type Value } from './values';

/** Why code cannot be shown to be harmless. */
export type Obstacle =
  'calls' | 'reads' | 'coerces' | 'iterates' | 'writes' | 'throws' | 'loops' | 'leaves' | 'unknown';

/** Ends a rehearsal. It carries no stack, since it is no fault. */
export class Stop {
  constructor(readonly obstacle: Obstacle) {}
}

export interface Terms {
  /** Whether an uncaught error ends the rehearsal. Otherwise it is one more effect. */
  readonly mustNotThrow: boolean;
  readonly typeAt: (reference: Reference) => Type;
  /** Whether the rest of the program does without this outer variable. */
  readonly isUnused: (binding: Binding) => boolean;
  /** Whether the author says that the call has no effects. */
  readonly isDeclaredPure: (call: Call | t.NewExpression | t.TaggedTemplateExpression) => boolean;
  /** Operands that stay in the program, and so are not rehearsed, with their types. */
  readonly kept?: ReadonlyMap<t.Node, Type>;
  /** Shared by rehearsals on the same terms, so that a function with effects is not run again at each call. */
  readonly stoppedCalls?: Map<string, Obstacle>;
}

/**
 * A dry run of some code on abstract values, which stops at the first thing that the rest of the
 * program could notice. So unseen code never runs, and what is allocated here never escapes.
 *
 * There is one state. Every write goes on a trail, and where paths meet each cell written since
 * they parted is widened to all the values it has had. Every step is counted, so a run ends.
 */
export class Rehearsal {
  effects: Effects = NONE;
  /** The nearest `catch`. */
  catcher: Target | undefined;
  mustNotThrow: boolean;
  /** Calls in progress. */
  depth = 0;
  /** Those of them that `stoppedCalls` can list. */
  readonly callKeys: string[] = [];
  /** The first name read outside any call, which says what has been initialised. */
  moment: Reference | undefined;
  /** Other code runs in between. */
  isInterrupted: boolean;
  /** Set while an outer class is defined again to learn what it holds. */
  reopening = false;
  readonly opened = new Map<Binding, Heap>();
  /** Outer variables that were assigned. */
  readonly outerCells = new Map<Binding, Cell>();
  readonly root: Env = { node: undefined, born: 0, parent: undefined, exits: undefined, self: undefined };
  private readonly trail: { readonly cell: Cell; readonly old: Value }[] = [];
  private clock = 0;

  constructor(
    readonly unit: Unit,
    readonly terms: Terms,
    public stepsLeft: number,
  ) {
    this.mustNotThrow = terms.mustNotThrow;
    this.isInterrupted = terms.kept !== undefined;
  }

  step(count = 1): void {
    if ((this.stepsLeft -= count) < 0) throw new Stop('loops');
  }

  /** Accepts what an operation may do, or stops. */
  allow(effects: Effects, obstacle: Obstacle): void {
    if (effects & (WRITES | MAY_NOT_END)) throw new Stop(obstacle);
    if (effects & THROWS) this.mayThrow();
    this.effects |= effects & ~THROWS;
  }

  mayThrow(): void {
    if (this.catcher) this.jump(this.catcher);
    else if (this.mustNotThrow) throw new Stop('throws');
    else this.effects |= THROWS;
  }

  /** For anything that depends on what arrays and objects inherit. */
  needPlainPrototypes(): void {
    if (!this.unit.builtins.hasPlainPrototypes) throw new Stop('unknown');
  }

  enter(node: t.Node | undefined, parent: Env): Env {
    return { node, born: ++this.clock, parent, exits: parent.exits, self: parent.self };
  }

  cell(value: Value): Cell {
    return { value, born: ++this.clock };
  }

  allocate(type: Type): Heap {
    const [others, length] = [this.cell(NOTHING), this.cell(known(0))];
    return { kind: 'heap', type, born: this.clock, fields: new Map(), others, length, readOnly: false };
  }

  get mark(): number {
    return this.trail.length;
  }

  write(cell: Cell, value: Value): void {
    this.step();
    this.trail.push({ cell, old: cell.value });
    cell.value = value;
  }

  wasWritten(cell: Cell | undefined, mark: number): boolean {
    return this.since(mark).some((entry) => entry.cell === cell);
  }

  /** Makes the state cover every state since `mark`. */
  widen(mark: number): void {
    for (const { cell, old } of this.since(mark)) cell.value = join(cell.value, old);
  }

  /** Runs code that may be skipped. */
  maybe<T>(run: () => T): T {
    const { mark } = this;
    const result = run();
    this.widen(mark);
    return result;
  }

  /** Runs code that may run any number of times, until the state stops growing. */
  repeat(run: () => void): void {
    for (let grew = true; grew;) {
      const { mark } = this;
      const start = ++this.clock;
      this.maybe(run);
      const before = new Map(
        this.since(mark)
          .reverse()
          .map(({ cell, old }) => [cell, old]),
      );
      grew = [...before].some(([cell, old]) => cell.born < start && !isSame(cell.value, old));
    }
  }

  jump(target: Target, value: Value = NOTHING): void {
    target.mark ??= this.mark;
    target.value = join(target.value, value);
  }

  /** Whether anything jumped here. */
  land({ mark }: Target): boolean {
    if (mark !== undefined) this.widen(mark);
    return mark !== undefined;
  }

  private since(mark: number): Rehearsal['trail'] {
    this.step((this.mark - mark) >> 3);
    return this.trail.slice(mark);
  }
}
