import { BIGINT, BOOLEAN, isSubtype, NEVER, NONE, NUMBER, shared, STRING, t, type Type } from '@residuum/core';
import type { ActiveLoop } from '../machine/context';
import { isChoice, remainingChoice, sharpen, typeOf } from '../machine/facts';
import { branchStatements, conflictIn, isSameKeyList, type Join } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { block, define, named, use, type Variable } from '../machine/residual';
import { needsBuilding, residualize } from '../machine/residualize';
import { Conflict, Pending, type Slot, type Version } from '../machine/store';
import { isDynamic, isObj, isOption, type Choice, type Value } from '../machine/values';
import { applyBinary } from './operators';
import { structure, type Block } from './structure';

/** A loop that the engine drives, as in `for … of`. */
export interface NativeLoop {
  readonly exit: Join;
  readonly wrap: (body: t.Statement[]) => t.Statement;
}

/** The loop head, for one value of the program counter. */
interface Head extends Block {
  readonly key: string;
  readonly states: ReadonlyMap<Slot, unknown>;
  readonly variables: ReadonlyMap<Slot, Variable>;
  readonly version: Version;
}

/** What the attempts at one loop have found. It only grows, so they end. */
interface Plan {
  /** A slot whose values index static data. Each value gets its own copy of the body. */
  counter: Slot | undefined;
  mayHaveCounter: boolean;
  /** Slots that only happened to hold the counter's value. */
  readonly rejected: Set<Slot>;
  /** For each head that several ways reach, the slots that differ: their type, or why they have none. */
  differing: Map<string, Map<Slot, Type | Conflict>>;
}

/**
 * Whether a value says where a pass is in some static data: it is a node of that data, or the pass's first
 * static lookup used it, as `program[pc++]` and `program[++pc]` do.
 */
export function isFetchedAt(lookup: Machine['firstLookup'], value: unknown): boolean {
  if (isObj(value)) return isOption(value);
  if (!lookup?.found) return false;
  return typeof value === 'number'
    ? lookup.key === value || lookup.key === value + 1
    : typeof value === 'string' && lookup.key === value;
}

const widen = (type: Type): Type =>
  [NUMBER, STRING, BOOLEAN, BIGINT].reduce((all, kind) => (type & kind ? all | kind : all), shared(type));

/**
 * Emits a loop that stays. Slots that differ between visits to its head become variables. With a
 * program counter there is one head for each of its values, which turns an interpreter into its program.
 */
export function emitLoop(m: Machine, pass: () => boolean, native?: NativeLoop): void {
  const plan: Plan = { counter: undefined, mayHaveCounter: !native, rejected: new Set(), differing: new Map() };
  for (const checkpoint = m.checkpoint(); ; m.rollback(checkpoint)) {
    const attempt = new Attempt(m, plan, pass);
    try {
      if (attempt.run(native)) return;
    } catch (signal) {
      if (signal !== attempt.redo) throw signal;
    }
  }
}

class Attempt {
  /** Thrown to start this loop again with a changed plan. */
  readonly redo = Symbol('redo');
  private readonly heads = new Map<string, Head>();
  private readonly loop: ActiveLoop;
  private readonly start: Version;
  private readonly size: number;
  private readonly steps: number;
  private current: Head | undefined;
  private settled = true;

  constructor(
    private readonly m: Machine,
    private readonly plan: Plan,
    private readonly pass: () => boolean,
  ) {
    this.start = m.store.snapshot();
    this.loop = { start: m.store.tick(), staysLoop: true, written: new Map() };
    this.size = m.size;
    this.steps = m.marks.steps;
  }

  run(native: NativeLoop | undefined): boolean {
    const { m, plan } = this;
    const { at } = m;
    m.forks++;
    const entry = this.arrive();
    for (const head of this.heads.values()) {
      this.current = head;
      m.store.fork(head.version);
      m.into(head.code, () => {
        m.context = { ...m.context, loops: [...m.context.loops, this.loop] };
        m.firstLookup = undefined;
        if (this.pass()) this.comeBack(m.firstLookup);
      });
      if (
        plan.counter &&
        (m.size - this.size > m.limits.maxSize / 2 || m.marks.steps - this.steps > m.limits.maxSteps / 6)
      )
        this.dropCounter();
    }
    if (!this.settled) return false;
    m.at = at;
    if (native) return this.finishNative(entry, native);
    const code = structure(entry, (hint) => m.residual.label(hint));
    if (!code) this.dropCounter();
    m.push(block(code));
    return true;
  }

  private finishNative(head: Head, { wrap, exit }: NativeLoop): true {
    const { m } = this;
    const label = m.residual.label('loop');
    for (const { code } of head.jumps) code.push(t.continueStatement(named(label)));
    m.push(t.labeledStatement(named(label), wrap(head.code)), true);
    m.store.fork(head.version);
    exit.arrive(undefined, 'jumps');
    return true;
  }

  private rejectCounter(): never {
    if (this.plan.counter) this.plan.rejected.add(this.plan.counter);
    return this.dropCounter(true);
  }

  private dropCounter(mayHaveCounter = false): never {
    Object.assign(this.plan, { counter: undefined, mayHaveCounter, differing: new Map() });
    throw this.redo;
  }

  private stateAt(head: Head, slot: Slot): unknown {
    const state = head.states.has(slot) ? head.states.get(slot) : this.loop.written.get(slot);
    return state instanceof Pending ? state.resolve() : state;
  }

  private comeBack(lookup: Machine['firstLookup']): void {
    const { m, plan, current } = this;
    if (!current) return;
    if (plan.counter && !isFetchedAt(lookup, this.stateAt(current, plan.counter) ?? plan.counter.state))
      this.rejectCounter();
    if (!plan.counter && plan.mayHaveCounter) {
      plan.mayHaveCounter = false;
      plan.counter = [...this.loop.written.keys()].find((slot) => {
        const state =
          slot.role === 'value' && !plan.rejected.has(slot) && isFetchedAt(lookup, this.stateAt(current, slot))
            ? m.peek(slot)
            : null;
        return (state !== null && isOption(state)) || (isDynamic(state) && !!state.choice);
      });
      if (plan.counter) throw this.redo;
    }
    this.split();
  }

  /** Takes apart the joins that the counter's value depends on. */
  private split(): boolean {
    const { m, plan } = this;
    const state = plan.counter && m.peek(plan.counter);
    const choice =
      isDynamic(state) && isDynamic(sharpen(m, state)) && state.choice ? remainingChoice(m, state.choice) : undefined;
    if (!isChoice(choice)) return (this.arrive(), false);
    const selector = choice.join.condition && choice.options.length === 2 ? undefined : choice.join.selector();
    const from = (index: number, { join, options }: Choice): boolean => {
      const choose = (): boolean => (m.store.set(join.chosen, index), this.split());
      if (index === options.length - 1) return choose();
      return branchStatements(m, selector ? applyBinary(m, '===', selector, index) : join.condition, choose, () =>
        from(index + 1, choice),
      );
    };
    return from(0, choice);
  }

  private stateOf(slot: Slot): unknown {
    const state = this.m.peek(slot);
    return isDynamic(state) && state.choice ? sharpen(this.m, state) : state;
  }

  private arrive(): Head {
    const { m, plan } = this;
    const counter = plan.counter && this.stateOf(plan.counter);
    if (!isOption(counter)) this.rejectCounter();
    const key = `${typeof counter} ${isObj(counter) ? counter.birth : String(counter)}`;
    if (!this.current && !plan.differing.has(key)) plan.differing.set(key, new Map());
    const known = this.heads.get(key);
    const head = known ?? this.createHead(key);
    if (known) this.compare(known);
    this.assignVariables(head);
    const code: t.Statement[] = [];
    m.code.push(block(code));
    this.current?.jumps.push({ target: head, code });
    m.step(this.loop.written.size + 1);
    return head;
  }

  private createHead(key: string): Head {
    const { m, loop } = this;
    const differing = this.plan.differing.get(key);
    const here = m.store.snapshot();
    for (const slot of differing?.keys() ?? []) if (!loop.written.has(slot)) loop.written.set(slot, slot.state);
    const states = new Map(
      [...loop.written.keys()].map((slot) => [slot, slot.role === 'value' ? this.stateOf(slot) : slot.state]),
    );
    if (this.plan.counter) states.set(this.plan.counter, this.stateOf(this.plan.counter));
    const variables = new Map<Slot, Variable>();
    // What one way in has shown about run-time values need not hold on the others.
    if (differing) m.store.fork(this.start);
    for (const [slot, state] of states) {
      const plan = differing?.get(slot);
      if (typeof plan === 'number') variables.set(slot, m.variable('carried', slot.hint, plan));
      const variable = variables.get(slot);
      const isTooYoung = differing && isObj(state) && state.birth > loop.start && needsBuilding(state);
      m.store.set(slot, variable ? m.dynamic(variable) : (plan ?? (isTooYoung ? new Conflict([state.site]) : state)));
      if (plan) slot.lastWrite = m.store.tick();
    }
    const head: Head = { key, states, variables, version: m.store.snapshot(), code: [], jumps: [] };
    m.store.switchTo(here);
    this.heads.set(key, head);
    return head;
  }

  private compare(head: Head): void {
    const { m, plan } = this;
    const differing = plan.differing.get(head.key) ?? new Map<Slot, Type | Conflict>();
    if (!plan.differing.has(head.key)) this.settled = false;
    plan.differing.set(head.key, differing);
    for (const slot of this.loop.written.keys()) {
      const before = differing.get(slot);
      if (before instanceof Conflict) continue;
      const states = [this.stateAt(head, slot), this.stateOf(slot)];
      if (before === undefined && (Object.is(states[0], states[1]) || isSameKeyList(states[0], states[1]))) continue;
      const typeOfState = (state: Value, index: number): Type =>
        isDynamic(state) && index === 0 ? state.variable.type : typeOf(m, state);
      const found =
        conflictIn(slot, states) ??
        widen((states as Value[]).map(typeOfState).reduce((a, b) => a | b, before ?? NEVER));
      if (before !== undefined && typeof found === 'number' && isSubtype(found, before)) continue;
      differing.set(slot, found);
      this.settled = false;
    }
  }

  /** The assignments act at once, so a value that is itself one of the variables is copied first. */
  private assignVariables({ variables, key }: Head): void {
    const { m } = this;
    const targets = new Set(variables.values());
    const moves = [...variables].flatMap(([slot, variable]) => {
      let value = this.stateOf(slot) as Value;
      const needed = conflictIn(slot, [value]) ?? widen(variable.type | typeOf(m, value));
      if (needed !== variable.type) {
        this.settled = false;
        const differing = this.plan.differing.get(key);
        const planned = differing?.get(slot);
        if (typeof planned === 'number') differing?.set(slot, needed instanceof Conflict ? needed : needed | planned);
      }
      if (needed instanceof Conflict || (isDynamic(value) && value.variable === variable)) return [];
      const order = isDynamic(value) ? value.variable.order : m.residual.count;
      if (isDynamic(value) && targets.has(value.variable)) {
        value = m.emit(
          use(value.variable),
          { type: value.variable.type, effects: NONE },
          '',
          m.variable('snapshot', 'previous'),
        );
      }
      return [{ variable, value, order }];
    });
    for (const { variable, value } of moves.sort((a, b) => a.order - b.order))
      m.push(define(variable, residualize(m, value)));
  }
}
