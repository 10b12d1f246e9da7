import { ANY, canDrop, contains, isCall, isSubtype, literal, NULLISH, NUMBER, STRING, t, unwrap } from '@residuum/core';
import { callbackOf, readsHoles } from '../chain/model';
import type { PlannedStep } from '../plan/model';
import { code, expression, isUndefined, when, type Code, type Sink } from './code';
import type { Frame } from './frame';
import { partOf, unnamed } from './workspace';

/** The last step of a chain, when it gives something other than an array. Creating it evaluates its operands. */
export interface End {
  sink(stop: () => Code): Sink;
  /** Runs after the loop. */
  readonly finish?: () => Code;
  readonly result: string | undefined;
}

type Builder = (planned: PlannedStep, frame: Frame) => End;

/** Evaluates a value that nothing uses. */
const drop = (value: t.Expression, { space }: Frame): Code =>
  space.isConstant(value) || isUndefined(value) ? [] : [t.expressionStatement(value)];

const forEach: Builder = (planned, frame) => ({
  result: undefined,
  sink: () => ({
    item(value, index) {
      const out: Code = [];
      const result = frame.callOn(planned, value, index, out);
      return [...out, ...drop(result, frame)];
    },
    hole: (index) => frame.skip(planned.step, index),
  }),
});

const reduce: Builder = (planned, frame) => {
  const { step } = planned;
  const [seed] = step.operands;
  const param = callbackOf(step)?.lambda?.params[0];
  const hint = param?.type === 'Identifier' ? param.name : undefined;
  const total = frame.variable(step, 'total', () => seed && frame.inliner.copy(seed), hint);
  const started = seed ? undefined : frame.variable(step, 'started', () => literal(false));
  const item: Sink['item'] = (value, index) => {
    const [out, body]: [Code, Code] = [[], []];
    const element = frame.inliner.receive(value, planned, out);
    const result = frame.call(
      planned,
      [t.identifier(total), ...frame.argumentsFor(planned, element, index, out)],
      body,
    );
    if (!t.isIdentifier(result, { name: total })) body.push(...code`${total} = ${unnamed(result)};`);
    if (!started) return [...out, ...body];
    return [...out, ...when(t.identifier(started), body, code`${total} = ${t.cloneNode(element)}; ${started} = true;`)];
  };
  const finish = (): Code =>
    started
      ? code`if (!${started}) throw new ${frame.space.global('TypeError')}('Reduce of empty array with no initial value');`
      : [];
  return { result: total, finish, sink: () => ({ item, hole: (index) => frame.skip(step, index) }) };
};

/** A test such as `x > 0`, which costs no more than checking whether it is still needed. */
function isCheapToAsk({ step, effects }: PlannedStep): boolean {
  const body = callbackOf(step)?.lambda?.body;
  return canDrop(effects) && t.isExpression(body) && !contains(body, isCall);
}

/** `some`, `every`, `find` and `findIndex`. */
const search: Builder = (planned, frame) => {
  const { step } = planned;
  const { kind } = step;
  const initial = kind === 'find' ? undefined : kind === 'findIndex' ? literal(-1) : literal(kind === 'every');
  const result = frame.variable(step, kind === 'every' ? 'holds' : 'found', () => initial && t.cloneNode(initial));
  const sink = (stop: () => Code): Sink => ({
    item(value, given) {
      const out: Code = [];
      const element = frame.inliner.receive(value, planned, out);
      const index = kind === 'findIndex' ? frame.indexFor(step, given, out) : given;
      const args = frame.argumentsFor(planned, element, index, out);
      const answer =
        kind === 'find' ? t.cloneNode(element) : kind === 'findIndex' ? (index as string) : literal(kind === 'some');
      const ask = (finish: () => Code): Code => {
        const body: Code = [];
        const test = frame.test(planned, args, body);
        return [
          ...body,
          ...when(kind === 'every' ? t.unaryExpression('!', test) : test, [
            ...code`${result} = ${answer};`,
            ...finish(),
          ]),
        ];
      };
      if (planned.mayStop || kind === 'find' || kind === 'findIndex')
        return [...out, ...frame.untilDone(planned, stop, ask)];
      // A boolean result says by itself whether the search is over.
      const isOpen = kind === 'some' ? expression`!${result}` : t.identifier(result);
      const asked = ask(() => []);
      return [...out, ...(isCheapToAsk(planned) ? asked : when(isOpen, asked))];
    },
    hole: (index) => frame.skip(step, index),
  });
  return { result, sink };
};

const includes: Builder = (planned, frame) => {
  const { step } = planned;
  const operand = unwrap(step.operands[0] as t.Expression);
  const wanted = frame.constant(step, 'wanted', () => frame.inliner.copy(operand));
  const result = frame.variable(step, 'found', () => literal(false));
  const sink = (stop: () => Code): Sink => ({
    item(value) {
      const out: Code = [];
      const item = frame.space.hold(value, 'item', out);
      // `includes` finds NaN.
      const test = t.isLiteral(operand)
        ? expression`${item} === ${wanted}`
        : expression`${item} === ${wanted} || (${item} !== ${item} && ${wanted} !== ${wanted})`;
      return [...out, ...when(test, [...code`${result} = true;`, ...(planned.mayStop ? stop() : [])])];
    },
  });
  return { result, sink };
};

const first: Builder = (planned, frame) => {
  const result = frame.variable(planned.step, 'first', () => undefined);
  const sink = (stop: () => Code): Sink => ({
    item(value) {
      const out: Code = [];
      const item = frame.space.holdParts(value, planned.input.shape, 'item', out);
      return [...out, ...frame.untilDone(planned, stop, (finish) => [...code`${result} = ${item};`, ...finish()])];
    },
  });
  return { result, sink };
};

const length: Builder = ({ step }, frame) => {
  const count = frame.variable(step, 'count', () => literal(0));
  const hole = (): Code => code`${count}++;`;
  return { result: count, sink: () => ({ item: (value) => [...drop(value, frame), ...hole()], hole }) };
};

// text += gap + item; gap = separator;
const join: Builder = ({ step, input }, frame) => {
  const { space } = frame;
  const operand = step.operands[0] ? unwrap(step.operands[0]) : t.stringLiteral(',');
  const given =
    operand.type === 'StringLiteral' ? undefined : frame.constant(step, 'given', () => frame.inliner.copy(operand));
  const converted =
    given &&
    frame.constant(step, 'separator', () => expression`${given} === void 0 ? ',' : ${asText(t.identifier(given))}`);
  const text = frame.variable(step, 'text', () => literal(''));
  const gap = t.isStringLiteral(operand, { value: '' }) ? undefined : frame.variable(step, 'gap', () => literal(''));
  const widen = (): Code => (gap ? code`${gap} = ${converted ?? t.cloneNode(operand)};` : []);
  const item: Sink['item'] = (value) => {
    const out: Code = [];
    const { type } = input.shape;
    const name = type & NULLISH ? space.hold(value, 'item', out) : undefined;
    const piece = name
      ? expression`${name} == null ? '' : ${asText(t.identifier(name))}`
      : isSubtype(type, STRING | NUMBER)
        ? value
        : asText(value);
    return [...out, ...code`${text} += ${gap ? prefixed(gap, piece) : piece};`, ...widen()];
  };
  return { result: text, sink: () => ({ item, hole: () => (gap ? [...code`${text} += ${gap};`, ...widen()] : []) }) };
};

const noText = (tail = false): t.TemplateElement => t.templateElement({ raw: '', cooked: '' }, tail);
const asText = (value: t.Expression): t.Expression => t.templateLiteral([noText(), noText(true)], [value]);

/** At the start of a template, the gap merges with the short pieces after it, which leaves fewer strings alive. */
const prefixed = (gap: string, piece: t.Expression): t.Expression =>
  piece.type === 'TemplateLiteral'
    ? t.templateLiteral([noText(), ...piece.quasis], [t.identifier(gap), ...piece.expressions])
    : expression`${gap} + ${piece}`;

const extreme: Builder = ({ step }, frame) => {
  const best = frame.variable(step, step.kind, () => {
    const [only, ...others] = step.operands.map((operand) => frame.inliner.copy(operand));
    if (only && others.length > 0) return t.callExpression(expression`Math.${step.kind}`, [only, ...others]);
    return only ?? literal(step.kind === 'max' ? -Infinity : Infinity);
  });
  return { result: best, sink: () => ({ item: (value) => code`${best} = Math.${step.kind}(${best}, ${value});` }) };
};

const spread: Builder = ({ step }, frame) => {
  const list = frame.constant(step, 'list', () => t.arrayExpression([]));
  return { result: list, sink: () => ({ item: (value) => code`${list}.push(${value});` }) };
};

const set: Builder = ({ step }, frame) => {
  const unique = frame.constant(step, 'set', () => expression`new Set()`);
  return { result: unique, sink: () => ({ item: (value) => code`${unique}.add(${value});` }) };
};

/** Assigning `__proto__` would set the prototype, and a key that is an object may turn into that name. */
function defineEntry(object: string, key: string, keyType: number, value: () => t.Expression): Code {
  const store = code`${object}[${key}] = ${value()};`;
  if (isSubtype(keyType, NUMBER)) return store;
  const isOrdinary = isSubtype(keyType, STRING | NUMBER)
    ? expression`${key} !== '__proto__'`
    : expression`typeof ${key} === 'string' ? ${key} !== '__proto__' : typeof ${key} === 'number'`;
  const define = code`Object.defineProperty(${object}, ${key}, { value: ${value()}, writable: true, enumerable: true, configurable: true });`;
  return when(isOrdinary, store, define);
}

/** `new Map` and `Object.fromEntries`, of pairs that the chain made. A hole is an error, thrown once the stages are done. */
const entries: Builder = ({ step, input }, frame) => {
  const { space } = frame;
  const isMap = step.kind === 'Map';
  const result = frame.constant(step, isMap ? 'map' : 'object', () =>
    isMap ? expression`new Map()` : t.objectExpression([]),
  );
  const sawHole = (): string => frame.variable(step, 'sawHole', () => literal(false));
  const item: Sink['item'] = (value) => {
    const out: Code = [];
    const pair = space.holdParts(value, input.shape, 'entry', out);
    if (isMap) return [...out, ...code`${result}.set(${partOf(pair, '0')}, ${partOf(pair, '1')});`];
    const keyType = input.shape.parts?.types.get('0') ?? ANY;
    const store = defineEntry(result, space.hold(partOf(pair, '0'), 'key', out), keyType, () => partOf(pair, '1'));
    return [
      ...out,
      ...(input.sparse && !isSubtype(keyType, STRING | NUMBER) ? when(expression`!${sawHole()}`, store) : store),
    ];
  };
  const finish = (): Code =>
    input.sparse ? code`if (${sawHole()}) throw new ${space.global('TypeError')}('a hole is not an entry');` : [];
  return { result, finish, sink: () => ({ item, hole: () => code`${sawHole()} = true;` }) };
};

const BUILDERS: Readonly<Record<string, Builder>> = {
  forEach,
  forOf: forEach,
  reduce,
  some: search,
  every: search,
  find: search,
  findIndex: search,
  includes,
  first,
  length,
  join,
  max: extreme,
  min: extreme,
  spread,
  Set: set,
  Map: entries,
  fromEntries: entries,
};

/** Nothing for a stage. Creating the same end again in one frame shares its variables. */
export function createEnd(planned: PlannedStep, frame: Frame): End | undefined {
  const end = BUILDERS[planned.step.kind]?.(planned, frame);
  if (!end || !readsHoles(planned.step)) return end;
  const sink = (stop: () => Code): Sink => {
    const { item } = end.sink(stop);
    return { item, hole: (index) => item(literal(undefined), index), readsHoles: true };
  };
  return { ...end, sink };
}
