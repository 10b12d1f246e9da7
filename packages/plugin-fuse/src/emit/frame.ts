import { t } from '@residuum/core';
import { callbackOf, seesIndex, type Step } from '../chain/model';
import type { PlannedStep } from '../plan/model';
import { code, labelled, leave, when, expression, type Code, type Producer, type Sink } from './code';
import type { Callee, Inliner } from './inliner';
import { unnamed, type Workspace } from './workspace';

/** What the steps of one segment keep between elements. The slow path of a check carries on with the same. */
export class Frame {
  /** Runs before the loop. */
  readonly setup: Code = [];
  readonly space: Workspace;
  private readonly variables = new Map<Step, Map<string, string>>();
  private readonly callees = new Map<Step, Callee>();

  constructor(
    readonly inliner: Inliner,
    /** The array that the first step's callback can see. */
    private readonly array: string | undefined,
  ) {
    this.space = inliner.space;
  }

  /** A variable of the step, declared at its first use. */
  variable(step: Step, role: string, init: () => t.Expression | undefined, hint = role): string {
    return this.once(step, role, () => {
      const [value, name] = [init(), this.space.name(hint)];
      this.setup.push(...(value ? code`let ${name} = ${unnamed(value)};` : code`let ${name};`));
      return name;
    });
  }

  constant(step: Step, hint: string, init: () => t.Expression): string {
    return this.once(step, hint, () => this.space.hold(init(), hint, this.setup));
  }

  /** Evaluates a callback that is not inlined, and its `this`. Gives the check that must follow the step's other operands. */
  evaluateCallback(step: Step): Code {
    const callback = callbackOf(step);
    if (!callback) return [];
    const { space, inliner, setup } = this;
    const { form, node, thisArg, isFunction } = callback;
    const name = form === 'value' ? inliner.name(node as t.Expression, 'callback', setup) : undefined;
    const self = thisArg && space.hold(inliner.copy(thisArg), 'self', setup);
    if (!name) return [];
    this.callees.set(step, { name, self });
    if (isFunction) return [];
    const message = t.stringLiteral(`the callback of ${step.name} is not a function`);
    return code`if (typeof ${name} !== 'function') throw new ${space.global('TypeError')}(${message});`;
  }

  /** The element's position in the step's own input. */
  indexFor(step: Step, index: string | undefined, out: Code): string {
    return index ?? this.space.hold(expression`${this.position(step)}++`, 'index', out);
  }

  /** Counts an element or a hole whose position nothing uses. */
  count(step: Step, index: string | undefined): Code {
    return index ? [] : code`${this.position(step)}++;`;
  }

  /** Counts a hole, if the step's callback takes an index. */
  skip(step: Step, index: string | undefined): Code {
    return seesIndex(step) ? this.count(step, index) : [];
  }

  /** The callback's arguments from the element on. */
  argumentsFor({ step }: PlannedStep, element: t.Expression, index: string | undefined, out: Code): t.Expression[] {
    if (!seesIndex(step)) return [element];
    const rest = [this.indexFor(step, index, out), ...(this.array && step.name !== 'Array.from' ? [this.array] : [])];
    return [element, ...rest.map((name) => t.identifier(name))];
  }

  call(planned: PlannedStep, args: readonly t.Expression[], out: Code): t.Expression {
    return this.inliner.call(planned, args, this.callees.get(planned.step), out);
  }

  /** Receives an element, and gives the callback's value for it. */
  callOn(planned: PlannedStep, value: t.Expression, index: string | undefined, out: Code): t.Expression {
    return this.call(planned, this.argumentsFor(planned, this.inliner.receive(value, planned, out), index, out), out);
  }

  /** Like `call`, where only truth matters. */
  test(planned: PlannedStep, args: readonly t.Expression[], out: Code): t.Expression {
    const callback = callbackOf(planned.step);
    const isBoolean = callback?.form === 'builtin' && t.isIdentifier(callback.node, { name: 'Boolean' });
    return isBoolean && args[0] ? t.cloneNode(args[0]) : this.call(planned, args, out);
  }

  /** Runs `producer` with a sink that is told how to leave it. */
  stoppable(producer: Producer, sinkWith: (stop: () => Code) => Sink): Code {
    let label: string | undefined;
    const loops = producer(sinkWith(() => leave((label ??= this.space.label('loop')))));
    return label ? labelled(label, loops) : loops;
  }

  /** Lets a step stop taking elements. The loop goes on, unless the steps before it can be dropped. */
  untilDone({ step, mayStop }: PlannedStep, stop: () => Code, body: (finish: () => Code) => Code): Code {
    if (mayStop) return body(stop);
    const done = this.variable(step, 'done', () => t.booleanLiteral(false));
    return when(
      expression`!${done}`,
      body(() => code`${done} = true;`),
    );
  }

  private position(step: Step): string {
    return this.variable(step, 'position', () => t.numericLiteral(0));
  }

  private once(step: Step, key: string, create: () => string): string {
    const known = this.variables.get(step) ?? new Map<string, string>();
    const name = known.get(key) ?? create();
    this.variables.set(step, known.set(key, name));
    return name;
  }
}
