import * as core from '@residuum/core';
import {
  ANY,
  BOOLEAN,
  decide,
  isSubtype,
  NEVER,
  NONE,
  NULLISH,
  PRIMITIVE,
  STRING,
  t,
  type Constant,
  type Type,
} from '@residuum/core';
import { leavesOf, mapChoice, sharpen, truthOf, typeOf } from '../machine/facts';
import { isVirtual } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { use, type Variable } from '../machine/residual';
import { residualize, residualizeForReading, residualizeForTest } from '../machine/residualize';
import { isConstant, isDynamic, isObj, type Choice, type Dynamic, type Obj, type Value } from '../machine/values';
import { callValue } from './calls';
import { getProperty, hasProperty, instanceOf } from './properties';

const isStatic = (value: Value): boolean => !isDynamic(value) || value.variable.kind === 'static';

const createStatics = (): Map<string, Variable> => new Map();

/** Emits an operation on values. Pure work on static operands that cannot be folded runs once, at run time. */
export function emitOn(
  m: Machine,
  operation: t.Expression,
  description: core.Description,
  operands: readonly Value[],
  hint = 'value',
): Dynamic {
  const once = description.effects === NONE && operands.every((operand) => isStatic(operand) && !isObj(operand));
  if (!once) return m.emit(operation, description, hint);
  const [statics, key] = [m.table(createStatics), JSON.stringify(operation)];
  const earlier = statics.get(key);
  if (earlier) return m.dynamic(earlier);
  m.grow(1 / 8);
  const result = m.emit(operation, description, hint, m.variable('static', hint, description.type));
  statics.set(key, result.variable);
  return result;
}

export function checkLength(m: Machine, length: number): void {
  if (length <= m.limits.maxLength) return;
  throw new Unsupported(
    `a string or an array would be longer than ${m.limits.maxLength}`,
    'Raise the `maxLength` option.',
  );
}

const isCoercible = (m: Machine, value: Value): value is Obj =>
  isVirtual(m, value) && (value.shape === 'plain' || value.shape === 'array' || value.shape === 'regexp');

function toPrimitive(m: Machine, value: Value, hint: 'string' | 'number'): Value {
  if (!isCoercible(m, value)) return value;
  for (const name of hint === 'string' ? ['toString', 'valueOf'] : ['valueOf', 'toString']) {
    const method = getProperty(m, value, name);
    if (isConstant(method)) continue;
    const result = callValue(m, method, value, []);
    const isPrimitive = decide(typeOf(m, result), PRIMITIVE);
    if (isPrimitive) return result;
    if (isPrimitive === undefined) break;
  }
  throw new Unsupported('an object is converted to a primitive by code whose result is not known');
}

/** What `${value}` does. */
export function toText(m: Machine, operand: Value): Value {
  const value = toPrimitive(m, operand, 'string');
  if (isConstant(value)) return String(value);
  const type = typeOf(m, value);
  if (isSubtype(type, STRING)) return value;
  const blank = (): t.TemplateElement => t.templateElement({ raw: '', cooked: '' });
  const effects = core.coercionEffects(type, core.STRINGABLE, m.world.pureGetters);
  return emitOn(
    m,
    t.templateLiteral([blank(), blank()], [isDynamic(value) ? residualizeForReading(m, value) : residualize(m, value)]),
    { type: STRING, effects },
    [value],
    'text',
  );
}

function withChoice(choice: Choice | undefined, emit: () => Dynamic): Value {
  const leaves = choice ? leavesOf(choice) : [];
  if (choice && leaves.every((leaf) => Object.is(leaf, leaves[0]))) return leaves[0];
  return Object.assign(emit(), { choice });
}

const choiceOf = (value: Value): Choice | undefined => (isDynamic(value) ? value.choice : undefined);

export function applyUnary(m: Machine, operator: core.UnaryOperator, operand: Value): Value {
  const value = operator === '-' || operator === '+' || operator === '~' ? toPrimitive(m, operand, 'number') : operand;
  const folded = isConstant(value) ? core.foldUnary(operator, value) : undefined;
  if (folded) return folded.value;
  if (operator === 'void') return undefined;
  const type = typeOf(m, value);
  const truth = truthOf(m, value);
  if (operator === '!' && truth !== undefined) return !truth;
  const tag = operator === 'typeof' ? core.typeofTag(type) : undefined;
  if (tag) return tag;
  const description = core.describeUnary(operator, type, m.world.pureGetters);
  const result = emitOn(
    m,
    t.unaryExpression(
      operator,
      (operator === '!' || operator === 'typeof'
        ? residualizeForTest
        : isObj(value)
          ? residualize
          : residualizeForReading)(m, value),
    ),
    description,
    [value],
  );
  if (!isDynamic(value)) return result;
  if (operator === 'typeof') result.typeofOf = value;
  if (operator === '!')
    result.test = { subject: value, whenTrue: { type: core.FALSY }, whenFalse: { type: core.TRUTHY } };
  return result;
}

/** The types of the values that are `===` to one of this type. */
const equalTypes = (type: Type): Type => core.shared(type) & ~core.NAN;

/** Whether two values are `===`, if that is known. */
export function areIdentical(m: Machine, left: Value, right: Value): boolean | undefined {
  if (!isDynamic(left) && !isDynamic(right)) return left === right;
  const [a, b] = [typeOf(m, left), typeOf(m, right)];
  if ((equalTypes(a) & equalTypes(b)) === NEVER) return false;
  if (left === right && (a & core.NAN) === NEVER) return true;
  // Run-time code cannot have got hold of an object that has not escaped.
  const isPrivate = (value: Value): boolean =>
    isObj(value) && !value.existing && !value.bornReal && !m.read(value.real);
  return isPrivate(left) || isPrivate(right) ? false : undefined;
}

function equalityTest(
  subject: Dynamic,
  other: Constant,
  loose: boolean,
): { subject: Dynamic; equal: Type; unequal: Type; known?: { value: Constant } } | undefined {
  const tagged = typeof other === 'string' && subject.typeofOf ? (core.TYPEOF_TAGS.get(other) ?? NEVER) : undefined;
  if (tagged !== undefined && subject.typeofOf)
    return { subject: subject.typeofOf, equal: tagged, unequal: ANY & ~tagged };
  if (loose)
    return other === null || other === undefined ? { subject, equal: NULLISH, unequal: ANY & ~NULLISH } : undefined;
  const equal = core.typeOfConstant(other);
  return {
    subject,
    equal,
    unequal: ANY & ~(equal & core.UNIT_TYPES),
    known: other === 0 ? undefined : { value: other },
  };
}

function applyEquality(m: Machine, operator: '===' | '!==' | '==' | '!=', left: Value, right: Value): Value {
  const [loose, negated] = [operator.length === 2, operator.startsWith('!')];
  const [subject, other] = isDynamic(left) ? [left, right] : [right, left];
  const test = isDynamic(subject) && isConstant(other) ? equalityTest(subject, other, loose) : undefined;
  let equal = loose ? undefined : areIdentical(m, left, right);
  if (loose && !isDynamic(subject) && !isDynamic(other)) {
    const isNullish = (value: Value): boolean => value === null || value === undefined;
    const isReference = (value: Value): boolean => (typeOf(m, value) & PRIMITIVE) === NEVER;
    if ((isReference(left) && isReference(right)) || isNullish(left) || isNullish(right)) equal = left === right;
  }
  if (test && equal === undefined) {
    const type = typeOf(m, test.subject);
    equal = (type & test.equal) === NEVER ? false : (type & test.unequal) === NEVER ? true : undefined;
  }
  if (equal !== undefined) return equal !== negated;
  const result = emitBinary(m, operator, left, right);
  if (test && isDynamic(result)) {
    const [yes, no] = [{ type: test.equal, known: test.known }, { type: test.unequal }];
    result.test = { subject: test.subject, whenTrue: negated ? no : yes, whenFalse: negated ? yes : no };
  }
  return result;
}

function emitBinary(m: Machine, operator: core.BinaryOperator, left: Value, right: Value): Value {
  const [first, second] = [choiceOf(left), choiceOf(right)];
  let choice: Choice | undefined;
  if (first && isConstant(right)) choice = mapChoice(first, (option) => foldSmall(operator, option, right));
  if (second && isConstant(left)) choice = mapChoice(second, (option) => foldSmall(operator, left, option));
  return withChoice(choice, () => {
    const description = core.describeBinary(operator, typeOf(m, left), typeOf(m, right), m.world.pureGetters);
    const operand =
      operator.length === 3 && operator.endsWith('==')
        ? residualizeForTest
        : isObj(left) || isObj(right) || operator === 'instanceof'
          ? residualize
          : residualizeForReading;
    const operation = t.binaryExpression(operator, operand(m, left), operand(m, right));
    return emitOn(m, operation, description, [left, right], isSubtype(description.type, STRING) ? 'text' : 'value');
  });
}

function foldSmall(operator: core.BinaryOperator, left: Value, right: Value): core.Folded | undefined {
  const folded = isConstant(left) && isConstant(right) ? core.foldBinary(operator, left, right) : undefined;
  return typeof folded?.value === 'string' && folded.value.length > 100 ? undefined : folded;
}

export function applyBinary(m: Machine, operator: core.BinaryOperator, first: Value, second: Value): Value {
  let [left, right] = [first, second];
  const folded = isConstant(left) && isConstant(right) ? core.foldBinary(operator, left, right) : undefined;
  if (folded) {
    if (typeof folded.value === 'string') checkLength(m, folded.value.length);
    if (typeof folded.value === 'bigint') m.step(folded.value.toString(16).length >> 4);
    return folded.value;
  }
  if (operator === '===' || operator === '!==' || operator === '==' || operator === '!=')
    return applyEquality(m, operator, left, right);
  if (operator === 'in' || operator === 'instanceof') {
    return (
      (operator === 'in' ? hasProperty(m, right, left) : instanceOf(m, left, right)) ??
      emitBinary(m, operator, left, right)
    );
  }
  // The left operand is converted first, so the right one can be done now only if that is over.
  left = toPrimitive(m, left, 'number');
  if (isSubtype(typeOf(m, left), core.STRINGABLE)) right = toPrimitive(m, right, 'number');
  if (left !== first || right !== second) return applyBinary(m, operator, left, right);
  // '3' - x  →  3 - x
  if (/^[-*/%]$/.test(operator))
    [left, right] = [left, right].map((value) => (typeof value === 'string' ? Number(value) : value));
  const isText = (value: Value): boolean => isSubtype(typeOf(m, value), STRING);
  if (
    isSubtype(typeOf(m, left), core.NUMBER) &&
    (operator === '-' ? Object.is(right, 0) : right === 1 && /^[*/]$/.test(operator))
  )
    return left;
  if (operator === '*' && left === 1 && isSubtype(typeOf(m, right), core.NUMBER)) return right;
  if (operator === '+' && left === '' && isText(right)) return right;
  if (operator === '+' && right === '' && isText(left)) return left;
  return emitBinary(m, operator, left, right);
}

export const concatenate = (m: Machine, left: Value, right: Value): Value => applyBinary(m, '+', left, right);

export const isNullish = (m: Machine, value: Value): Value => applyBinary(m, '==', value, null);

/** The two results of `x++` or `x--`. */
export function applyUpdate(m: Machine, operator: '++' | '--', operand: Value): { before: Value; after: Value } {
  const sign = operator === '++' ? '+' : '-';
  const value = toPrimitive(m, sharpen(m, operand), 'number');
  const type = typeOf(m, value);
  if (isSubtype(type, core.BIGINT)) return { before: value, after: applyBinary(m, sign, value, 1n) };
  if (isSubtype(type, core.NUMBERABLE)) {
    const before = isSubtype(type, core.NUMBER) ? value : applyUnary(m, '+', value);
    return { before, after: applyBinary(m, sign, before, 1) };
  }
  // It may be a number or a BigInt, and only the operator itself handles both.
  const counter = m.variable('cell', isDynamic(value) ? value.variable.hint : 'count');
  m.push(t.expressionStatement(t.assignmentExpression('=', use(counter), residualize(m, value))));
  const before = m.emit(
    t.updateExpression(operator, use(counter)),
    { type: core.NUMERIC, effects: core.UNKNOWN },
    counter.hint,
  );
  return { before, after: m.emit(use(counter), { type: core.NUMERIC, effects: core.READS }, counter.hint) };
}

export const toBoolean = (m: Machine, value: Value): Value =>
  isSubtype(typeOf(m, value), BOOLEAN) ? value : applyUnary(m, '!', applyUnary(m, '!', value));
