import { literal, NEVER, NUMBER, t } from '@residuum/core';
import { assume, isChoice, truthOf, typeOf } from './facts';
import { createObject, ownKeys, readOwn, setOwn } from './heap';
import type { Machine } from './machine';
import { UNREACHABLE } from './marks';
import { needsBuilding, residualize, residualizeForReading, residualizeForTest } from './residualize';
import { block, define, named } from './residual';
import { Conflict, Pending, Slot, type State, type Version } from './store';
import { ABSENT, isAccessor, isDynamic, isObj, isOption, keysIn } from './values';
import type { Choice, Dynamic, Facts, KeyList, Obj, Option, Value } from './values';

const MAX_CHOICES = 256;

interface Arrival {
  version: Version;
  readonly value: Value;
  /** Code that runs only on this way in. The assignments to joined variables go here. */
  readonly code: t.Statement[];
  /** Where the jump goes, unless the path falls into the join. */
  readonly jump: t.Statement[] | undefined;
}

/** A point where paths meet. What follows it is evaluated once, on the merged store. */
export class Join {
  readonly arrivals: Arrival[] = [];
  /** Which arrival this path came by, once a loop head has split on that. */
  readonly chosen: Slot<number | undefined>;
  /** For the two arms of a branch, the value that picked the first. */
  condition: Dynamic | undefined;
  private readonly start: number;
  private readonly loopDepth: number;
  private readonly order: number;

  constructor(
    private readonly m: Machine,
    private readonly hint: string,
  ) {
    this.start = m.code.length;
    this.order = m.residual.count - 1;
    this.loopDepth = m.loopDepth;
    this.chosen = new Slot(undefined, m.store.tick(), undefined, 'facts');
  }

  /** Ends the current path here. */
  arrive(value: Value, how: 'jumps' | 'falls', into = this.m.code): void {
    const code: t.Statement[] = [];
    const jump = how === 'jumps' ? [block(code)] : undefined;
    into.push(block(jump ?? code));
    this.arrivals.push({ version: this.m.store.snapshot(), value, code, jump });
    this.m.onRollback(() => this.arrivals.pop());
  }

  /** Continues after the join, with the merged value. Gives nothing if no path arrived. */
  close(): { value: Value } | undefined {
    const { m, arrivals } = this;
    const [first] = arrivals;
    if (!first) return undefined;
    const last = m.code.at(-1);
    if (arrivals.length === 1 && last?.type === 'BlockStatement' && last.body === (first.jump ?? first.code))
      m.code.pop();
    else if (arrivals.some(({ jump }) => jump)) {
      const label = m.residual.label(this.hint);
      for (const { jump } of arrivals) jump?.push(t.breakStatement(named(label)));
      m.code.push(t.labeledStatement(named(label), block(m.code.splice(this.start))));
    }
    if (arrivals.length > 1) return { value: this.merge() };
    m.store.switchTo(first.version);
    return first;
  }

  /** A run-time value that tells the arrivals apart. */
  selector(): Dynamic {
    return this.joined(
      this.arrivals.map((_, index) => literal(index)),
      NUMBER,
      'way',
    );
  }

  /** A variable that is given one of these options on each way in. */
  choose({ options }: Choice, hint: string): Value {
    const values = options.map((option) => (isChoice(option) ? option.join.choose(option, hint) : option));
    if (allSame(values)) return values[0];
    return this.joinAll(values, hint);
  }

  private atEach<T>(work: (arrival: Arrival, index: number) => T): T[] {
    const { m } = this;
    const outer = m.code;
    const results = this.arrivals.map((arrival, index) => {
      m.store.switchTo(arrival.version);
      m.code = arrival.code;
      const result = work(arrival, index);
      arrival.version = m.store.snapshot();
      return result;
    });
    m.code = outer;
    return results;
  }

  private merge(): Value {
    const { m } = this;
    const result = this.mergeValues(
      this.arrivals.map(({ value }) => value),
      this.hint,
    );
    const { base, slots } = m.store.diverge(this.arrivals.map(({ version }) => version));
    m.step(slots.length * this.arrivals.length);
    const states = this.atEach(() => slots.map((slot) => slot.state));
    m.store.switchTo(base);
    slots.forEach((slot, index) => {
      const own = states.map((all) => all[index]);
      m.store.set(slot, allSame(own) ? own[0] : new Pending(() => this.mergeStates(slot, own)));
    });
    return result();
  }

  /** Builds objects on the way in, unless all are alike and new: then only their fields are joined. */
  private mergeValues(values: readonly Value[], hint: string): () => Value {
    const { m } = this;
    const [first] = values;
    if (allSame(values)) return () => first;
    const keys =
      isObj(first) && values.every((value) => isLoose(value, this.chosen.birth))
        ? this.commonKeys(values as Obj[])
        : undefined;
    if (keys && isObj(first)) {
      const columns = keys.map((key) =>
        this.mergeValues(
          this.atEach((_, i) => readOwn(m, values[i] as Obj, key) as Value),
          key,
        ),
      );
      return () => {
        const merged = createObject(m, first.shape, first.site, first.proto);
        keys.forEach((key, index) => setOwn(m, merged, key, columns[index]?.()));
        return merged;
      };
    }
    let type = NEVER;
    const operands = this.atEach((_, index) => {
      type |= typeOf(m, values[index]);
      return joinedOperand(m, values[index]);
    });
    const merged = this.joined(operands, type, hint, values);
    merged.variable.named = false;
    return () => merged;
  }

  private commonKeys(objects: readonly Obj[]): string[] | undefined {
    const { m } = this;
    if (new Set(objects).size < objects.length) return undefined;
    const layouts = this.atEach((_, index) => {
      const object = objects[index] as Obj;
      if (
        m.read(object.real) ||
        m.read(object.frozen) ||
        object.shape !== objects[0]?.shape ||
        object.proto !== objects[0].proto
      )
        return undefined;
      const keys = ownKeys(m, object);
      const dense = object.shape !== 'array' || keys.length === m.read(object.length);
      return dense && !keys.some((key) => isAccessor(readOwn(m, object, key))) ? keys : undefined;
    });
    return allSame(layouts.map((keys) => JSON.stringify(keys))) ? layouts[0] : undefined;
  }

  private mergeStates(slot: Slot, unresolved: readonly State<unknown>[]): unknown {
    const states = unresolved.map((state) => (state instanceof Pending ? state.resolve() : state));
    if (allSame(states)) return states[0];
    if (slot.role === 'facts') return mergeFacts(states);
    if (states.every((state) => isSameKeyList(state, states[0]))) return states[0];
    const conflict = conflictIn(slot, states);
    if (conflict) return conflict;
    const values = states as Value[];
    return this.joinAll(values, slot.hint);
  }

  private joinAll(values: readonly Value[], hint: string): Dynamic {
    const { m } = this;
    const type = values.reduce<number>(
      (all, value) => all | (isDynamic(value) ? value.variable.type : typeOf(m, value)),
      NEVER,
    );
    return this.joined(
      values.map((value) => joinedOperand(m, value)),
      type,
      hint,
      values,
    );
  }

  private joined(
    operands: readonly t.Expression[],
    type: number,
    hint: string,
    values: readonly Value[] = [],
  ): Dynamic {
    const { m, loopDepth } = this;
    const variable = m.residual.variable({
      kind: 'joined',
      hint,
      named: true,
      type,
      loopDepth,
      assigned: true,
      stable: true,
    });
    // It belongs to the time of the join, however late it is first read.
    Object.assign(variable, { order: this.order });
    operands.forEach((operand, index) => this.arrivals[index]?.code.push(define(variable, operand)));
    const facts = new Slot<Facts>({ type }, this.chosen.birth, undefined, 'facts');
    const holds = [
      ...new Set(
        values.flatMap((value) =>
          isDynamic(value) ? (value.holds ?? []) : isOption(value) && isObj(value) ? [value] : [],
        ),
      ),
    ];
    return {
      kind: 'dynamic',
      variable,
      facts,
      choice: this.choiceOf(values),
      holds: holds.length > 0 ? holds : undefined,
    };
  }

  private choiceOf(values: readonly Value[]): Choice | undefined {
    if (values.length === 0 || !values.every((value) => isOption(value) || (isDynamic(value) && value.choice)))
      return undefined;
    const options = values.map((value) => (isDynamic(value) ? value.choice : value) as Option | Choice);
    const count = options.reduce<number>((sum, option) => sum + (isChoice(option) ? option.count : 1), 0);
    return count <= MAX_CHOICES ? { join: this, options, count } : undefined;
  }
}

/** The joined value remembers which existing objects it may be, so they do not escape here. */
const joinedOperand = (m: Machine, value: Value): t.Expression =>
  isDynamic(value) || (isOption(value) && isObj(value)) ? residualizeForReading(m, value) : residualize(m, value);

const allSame = (items: readonly unknown[]): boolean => items.every((item) => Object.is(item, items[0]));

/** Nothing but the join's result refers to it. */
const isLoose = (value: Value, since: number): boolean =>
  isObj(value) &&
  Math.min(value.birth, value.heldSince) > since &&
  !value.existing &&
  (value.shape === 'plain' || value.shape === 'array') &&
  !isObj(value.proto);

const isKeyList = (state: unknown): state is KeyList =>
  typeof state === 'object' && state !== null && 'before' in state;

export function isSameKeyList(a: unknown, b: unknown): boolean {
  if (!isKeyList(a) || !isKeyList(b)) return false;
  const [first, second] = [keysIn(a), keysIn(b)];
  return first.length === second.length && first.every((key, index) => key === second[index]);
}

function mergeFacts(states: readonly unknown[]): Facts | undefined {
  if (!states.every((state): state is Facts => typeof state === 'object')) return undefined;
  return { type: states.reduce((type, facts) => type | facts.type, NEVER) };
}

/** Why one run-time variable cannot stand for all these states of a slot, if it cannot. */
export function conflictIn(slot: Slot, states: readonly unknown[]): Conflict | undefined {
  const earlier = states.find((state) => state instanceof Conflict);
  if (earlier) return earlier;
  if (slot.role === 'shape' || states.some((state) => state === ABSENT || isAccessor(state)))
    return new Conflict(slot.owner ? [slot.owner] : []);
  const unbuilt = states.filter((state) => isObj(state)).filter(needsBuilding);
  return unbuilt.length > 0 ? new Conflict(unbuilt.map(({ site }) => site)) : undefined;
}

/** An arm gives its value, or `ABSENT` if it does not reach its end. */
export type Arm = () => Value | typeof ABSENT;

/** Evaluates the arm that a test picks or, if that depends on run time, both on forked stores. */
export function tryBranch(m: Machine, test: Value, whenTrue: Arm, whenFalse: Arm): Value | typeof ABSENT {
  const truth = truthOf(m, test);
  if (truth !== undefined || !isDynamic(test)) return truth ? whenTrue() : whenFalse();
  const join = new Join(m, 'result');
  const [yes, no]: [t.Statement[], t.Statement[]] = [[], []];
  m.push(t.ifStatement(residualizeForTest(m, test), block(yes), block(no)));
  m.forks++;
  const base = m.store.snapshot();
  for (const [code, arm] of [
    [yes, whenTrue],
    [no, whenFalse],
  ] as const) {
    m.store.fork(base);
    assume(m, test, code === yes);
    m.into(code, () => {
      const value = arm();
      if (value !== ABSENT) join.arrive(value, 'falls');
    });
  }
  join.condition = test;
  const result = join.close();
  return result ? result.value : ABSENT;
}

export function branch(m: Machine, test: Value, whenTrue: () => Value, whenFalse: () => Value): Value {
  const value = tryBranch(m, test, whenTrue, whenFalse);
  if (value === ABSENT) throw UNREACHABLE;
  return value;
}

/** The same for statements, which say whether they reach their end. */
export function branchStatements(m: Machine, test: Value, whenTrue: () => boolean, whenFalse: () => boolean): boolean {
  return (
    tryBranch(
      m,
      test,
      () => (whenTrue() ? undefined : ABSENT),
      () => (whenFalse() ? undefined : ABSENT),
    ) !== ABSENT
  );
}
