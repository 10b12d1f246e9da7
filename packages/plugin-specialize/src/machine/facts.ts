import {
  ARRAY,
  decide,
  FALSE,
  FALSY,
  FUNCTION,
  NULL,
  SHARED_ARRAY,
  SHARED_OBJECT,
  SYMBOL,
  TRUE,
  TRUTHY,
} from '@residuum/core';
import { typeOfConstant, UNDEFINED, type Constant, type Type } from '@residuum/core';
import { hostValueAt } from '../builtins/host';
import type { Machine } from './machine';
import {
  isConstant,
  isDynamic,
  isOption,
  type Option,
  type Choice,
  type Dynamic,
  type Facts,
  type Value,
} from './values';

const SINGLE_VALUES = new Map<Type, Constant>([
  [UNDEFINED, undefined],
  [NULL, null],
  [TRUE, true],
  [FALSE, false],
]);

export function typeOf(m: Machine, value: Value): Type {
  if (isConstant(value)) return typeOfConstant(value);
  if (value.kind === 'dynamic') return m.read(value.facts).type;
  if (value.kind === 'object' && value.shape === 'symbol') return SYMBOL;
  if (value.kind === 'object') return value.closure ? FUNCTION : value.shape === 'array' ? SHARED_ARRAY : SHARED_OBJECT;
  const host = hostValueAt(value.path);
  return typeof host === 'function'
    ? FUNCTION
    : typeof host === 'symbol'
      ? SYMBOL
      : Array.isArray(host)
        ? ARRAY
        : SHARED_OBJECT;
}

export const isChoice = (option: Option | Choice): option is Choice => !isOption(option);

/** What is left of a choice on this path. */
export function remainingChoice(m: Machine, choice: Choice): Option | Choice {
  const chosen = m.read(choice.join.chosen);
  if (chosen === undefined) return choice;
  const option = choice.options[chosen];
  return isChoice(option) ? remainingChoice(m, option) : option;
}

/** The option that a dynamic value is known to be on this path, or else the value itself. */
export function sharpen(m: Machine, value: Value): Value {
  if (!isDynamic(value)) return value;
  const { type, known } = m.read(value.facts);
  if (known) return known.value;
  if (SINGLE_VALUES.has(type)) return SINGLE_VALUES.get(type);
  const option = value.choice && remainingChoice(m, value.choice);
  return value.choice && !isChoice(option) ? option : value;
}

export const truthOf = (m: Machine, value: Value): boolean | undefined =>
  isConstant(value) ? !!value : decide(typeOf(m, value), TRUTHY);

export function learn(m: Machine, value: Dynamic, facts: Facts): void {
  const before = m.read(value.facts);
  const type = before.type & facts.type;
  const known = facts.known ?? before.known;
  if (type === before.type && known === before.known) return;
  m.store.set(value.facts, { type, known });
  const truth = decide(type, TRUTHY);
  if (value.test && truth !== undefined)
    learn(m, value.test.subject, truth ? value.test.whenTrue : value.test.whenFalse);
}

export const assume = (m: Machine, value: Dynamic, truth: boolean): void =>
  learn(m, value, { type: truth ? TRUTHY : FALSY });

/** Applies a static operation to every option. Gives nothing if it fails for one. */
export function mapChoice(
  choice: Choice,
  operate: (option: Option) => { value: Option } | undefined,
): Choice | undefined {
  const options: (Option | Choice)[] = [];
  for (const option of choice.options) {
    const result = isChoice(option) ? mapChoice(option, operate) : operate(option);
    if (!result) return undefined;
    options.push('value' in result ? result.value : result);
  }
  return { ...choice, options };
}

export const leavesOf = (option: Option | Choice): Option[] =>
  isChoice(option) ? option.options.flatMap(leavesOf) : [option];
