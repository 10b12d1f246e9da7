import {
  ANY,
  Declined,
  NONE,
  t,
  THROWS,
  type Binding,
  type Description,
  type Effects,
  type Moment,
  type Reach,
  type Type,
} from '@residuum/core';
import { hostValueAt } from '../builtins/host';
import type { Limits } from '../limits';
import type { SourceModule } from '../world/source-module';
import type { World } from '../world/world';
import type { Context } from './context';
import { RESTART, UNREACHABLE, Unsupported, type Marks, type Site } from './marks';
import { define, Residual, use, type Variable, type VariableKind } from './residual';
import { Conflict, Pending, Slot, Store, type Version } from './store';
import { isObj, type Cell, type Dynamic, type Value } from './values';

export interface Checkpoint {
  readonly version: Version;
  readonly code: t.Statement[];
  readonly length: number;
  readonly journal: number;
  readonly size: number;
  readonly risks: number;
  readonly context: Context;
}

/** Where and when the evaluated code runs, and how far its imports are followed. */
export interface Standpoint {
  readonly module: SourceModule;
  readonly moment: Moment;
  readonly reach: Reach;
}

const RESTART_COST = 200;
/** Run-time code is slow to make, and each restart makes it again. */
const OPERATION_COST = 40;

/** Starts again on a fresh machine for as long as the work adds marks. */
export function untilSettled<T>(create: () => Machine, work: (m: Machine) => T): T {
  for (;;) {
    const m = create();
    try {
      return work(m);
    } catch (signal) {
      if (signal === UNREACHABLE) throw new Unsupported('it always throws');
      if (signal instanceof RangeError && /call stack/.test(signal.message))
        throw new Unsupported('the code is nested too deeply');
      if (signal !== RESTART) throw signal;
      m.step(RESTART_COST);
    }
  }
}

const BIGGER = (option: string): string => `Raise the \`${option}\` option, or make less of the data static.`;

/**
 * The state of one attempt to evaluate a call. Static work changes the store; dynamic work is
 * appended to `code` in the order of the source.
 */
export class Machine {
  readonly store: Store;
  readonly residual = new Residual();
  readonly limits: Limits;
  readonly module: SourceModule;
  readonly moment: Moment;
  readonly reach: Reach;
  /** Expressions of the call that are evaluated by the caller, with the parameters that stand for them. */
  given: ReadonlyMap<t.Node, Value> | undefined;
  code: t.Statement[] = [];
  context: Context = { fence: 0, loops: [] };
  /** The source of the operation being emitted. */
  at: t.Node | undefined;
  /** The offset of the call being evaluated, in whatever file. */
  position = 0;
  /** The last call in the source, which stands for the allocations of the built-in that it reaches. */
  call: object = {};
  /** Counts of emitted operations, of those that may throw, and of dynamic branches. */
  size = 0;
  risks = 0;
  forks = 0;
  /** Counts reads of static data by a computed key, and keeps the first since it was cleared. */
  lookups = 0;
  firstLookup: { key: unknown; found: boolean; from: Slot | undefined } | undefined;
  lastRead: Slot | undefined;
  sawRecursion = false;
  /** Hears of each operation as it is emitted, and may throw to give up. */
  onEmit: ((effects: Effects) => void) | undefined;
  /** Per-attempt tables of the modules that build on the machine. */
  private readonly tables = new Map<unknown, unknown>();
  private readonly journal: (() => void)[] = [];

  constructor(
    readonly world: World,
    readonly marks: Marks,
    standpoint: Standpoint,
    /** The evaluation only finds the value of a constant: its code is thrown away. */
    readonly discardsCode: boolean,
  ) {
    this.store = new Store(world.tick);
    this.limits = world.limits;
    ({ module: this.module, moment: this.moment, reach: this.reach } = standpoint);
  }

  /** Whether a value is a function that the evaluator knows. */
  isFunction(value: Value): boolean {
    if (typeof value !== 'object' || !value || value.kind === 'dynamic') return false;
    return value.kind === 'builtin'
      ? typeof hostValueAt(value.path) === 'function'
      : !!value.closure && !t.isClass(value.closure.node);
  }

  table<T>(create: () => T): T {
    if (!this.tables.has(create)) this.tables.set(create, create());
    return this.tables.get(create) as T;
  }

  /** Whether a variable belongs to the evaluation of some constant, and so existed before this call. */
  isEarlier(cell: Cell): boolean {
    return cell instanceof Slot ? this.world.isSettled(cell.birth) : cell.owner !== this.residual;
  }

  step(count = 1): void {
    if ((this.marks.steps += count) <= this.limits.maxSteps) return;
    throw new Declined(`evaluation did not end within ${this.limits.maxSteps} steps`, BIGGER('maxSteps'));
  }

  /** The run-time loops around this point, within its own function. */
  get loopDepth(): number {
    const { loops, body } = this.context;
    return loops.filter(({ staysLoop, start }) => staysLoop && start > (body?.start ?? 0)).length;
  }

  site(source: object): Site {
    return { source, context: this.context.call?.hash ?? 0 };
  }

  within<T>(changes: Partial<Context>, work: () => T): T {
    const outer = this.context;
    this.context = { ...outer, ...changes };
    try {
      return work();
    } finally {
      this.context = outer;
    }
  }

  /** Runs work that emits into `code`, and says whether its end can be reached. */
  into(code: t.Statement[], work: () => boolean | void): boolean {
    const { code: outer, context } = this;
    this.code = code;
    try {
      return work() !== false;
    } catch (signal) {
      if (signal !== UNREACHABLE) throw signal;
      return false;
    } finally {
      this.code = outer;
      this.context = context;
    }
  }

  checkpoint(): Checkpoint {
    const { code, size, risks, context } = this;
    return {
      version: this.store.snapshot(),
      code,
      length: code.length,
      journal: this.journal.length,
      size,
      risks,
      context,
    };
  }

  rollback(to: Checkpoint): void {
    while (this.journal.length > to.journal) this.journal.pop()?.();
    this.store.switchTo(to.version);
    to.code.length = to.length;
    ({ code: this.code, size: this.size, risks: this.risks, context: this.context } = to);
  }

  /** Registers how to undo a change that is not in the store. */
  onRollback(undo: () => void): void {
    this.journal.push(undo);
  }

  /** The state of a slot, even if that is a conflict. */
  peek<T>(slot: Slot<T>): T | Conflict {
    return slot.state instanceof Pending ? slot.state.resolve() : slot.state;
  }

  read<T>(slot: Slot<T>): T {
    const state = this.peek(slot);
    this.lastRead = slot as Slot;
    if (state instanceof Conflict) return this.marks.demote(state.culprits);
    for (let body = this.context.body; body && slot.birth < body.start; body = body.outer) {
      body.reads.set(slot, state);
      if (slot.role === 'facts') continue;
      // The function may run after any later write, including those of a later pass of a loop.
      const loop = this.context.loops.find(({ start }) => slot.birth < start && start < body.start);
      if (loop && slot.lastWrite > loop.start) this.marks.demote([slot.owner]);
      slot.pinned = true;
    }
    return state;
  }

  write<T>(slot: Slot<T>, state: T): void {
    const { fence, loops, call } = this.context;
    if (slot.pinned || slot.birth < fence) this.marks.demote([slot.owner]);
    for (const loop of loops)
      if (slot.birth < loop.start && !loop.written.has(slot)) loop.written.set(slot, slot.state);
    if (call && slot.birth < call.oldestWrite) call.oldestWrite = slot.birth;
    if (isObj(state)) state.heldSince = Math.min(state.heldSince, slot.isPrivate ? slot.birth : 0);
    slot.lastWrite = this.store.tick();
    this.store.set(slot, state);
  }

  variable(
    kind: VariableKind,
    hint: string,
    type: Type = ANY,
    source?: { binding?: Binding; stable: boolean },
  ): Variable {
    const { loopDepth } = this;
    const stable = kind !== 'cell' && kind !== 'carried';
    return this.residual.variable({
      kind,
      hint,
      named: kind !== 'temporary',
      type,
      loopDepth,
      assigned: true,
      stable,
      ...source,
    });
  }

  dynamic(variable: Variable): Dynamic {
    return {
      kind: 'dynamic',
      variable,
      facts: new Slot({ type: variable.type }, this.store.tick(), undefined, 'facts'),
    };
  }

  /** Appends an operation, and gives its result. */
  emit(
    operation: t.Expression,
    { type, effects }: Description,
    hint = 'value',
    variable = this.variable('temporary', hint, type),
  ): Dynamic {
    this.onEmit?.(effects);
    this.residual.effects.set(operation, effects);
    this.residual.types.set(operation, type);
    operation.loc = this.at?.loc;
    if (variable.kind === 'static') this.residual.statics.push(define(variable, operation));
    else this.push(define(variable, operation), (effects & THROWS) !== NONE);
    variable.assigned = true;
    return this.dynamic(variable);
  }

  push(statement: t.Statement, mayThrow = false): void {
    statement.loc = this.at?.loc;
    this.code.push(statement);
    if (mayThrow) this.risks++;
    this.grow(1);
  }

  grow(operations: number): void {
    this.step(operations * OPERATION_COST);
    if ((this.size += operations) <= this.limits.maxSize) return;
    throw new Declined(`the output would have more than ${this.limits.maxSize} operations`, BIGGER('maxSize'));
  }

  /** Ends the path with code that throws. */
  fail(error: t.Expression): never {
    error.loc ??= this.at?.loc;
    this.push(t.throwStatement(error), true);
    throw UNREACHABLE;
  }

  global(name: string, stable = true): t.Identifier {
    const globals = this.table(createGlobals);
    const key = `${name} ${stable}`;
    const variable = globals.get(key) ?? this.variable('global', name, ANY, { stable });
    globals.set(key, variable);
    return use(variable);
  }
}

const createGlobals = (): Map<string, Variable> => new Map();
