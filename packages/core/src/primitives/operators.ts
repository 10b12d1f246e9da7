import type { t } from '../babel';
import { hiddenEffects, NONE, THROWS, UNKNOWN, type Description } from '../effects';
import { ANY, BIGINT, BOOLEAN, FUNCTION, isSubtype, NAN, NEVER, NONEMPTY_STRING, NULLISH, NUMBER } from '../types';
import { NUMBERABLE, OBJECT, PRIMITIVE, STRING, STRINGABLE, UNDEFINED, type Constant, type Type } from '../types';

export type BinaryOperator = t.BinaryExpression['operator'];
export type UnaryOperator = t.UnaryExpression['operator'];

export const COMPARISONS: ReadonlySet<string> = new Set('=== !== == != < <= > >= instanceof'.split(' '));

interface BinaryRow {
  readonly returns: (left: Type, right: Type) => Type;
  /** Operand types for which nothing runs and nothing throws. */
  readonly safe: (left: Type, right: Type) => boolean;
  /** The operands are typed as numbers, but may be any constants. */
  readonly fold?: (left: number, right: number) => Constant;
}

const both = (type: Type) => (left: Type, right: Type) => isSubtype(left | right, type);
const mayBeBigInt = (type: Type): boolean => (type & (BIGINT | OBJECT | FUNCTION)) !== NEVER;

function numericResult(left: Type, right: Type): Type {
  const number = isSubtype(left, BIGINT) || isSubtype(right, BIGINT) ? NEVER : NUMBER;
  return number | (mayBeBigInt(left) && mayBeBigInt(right) ? BIGINT : NEVER);
}

function sumResult(left: Type, right: Type): Type {
  if (isSubtype(left, NONEMPTY_STRING) || isSubtype(right, NONEMPTY_STRING)) return NONEMPTY_STRING;
  if (isSubtype(left, STRING) || isSubtype(right, STRING)) return STRING;
  return numericResult(left, right) | ((left | right) & (STRING | OBJECT | FUNCTION) ? STRING : NEVER);
}

const isSafeSum = (left: Type, right: Type): boolean =>
  both(NUMBERABLE)(left, right) ||
  (both(STRINGABLE)(left, right) && (isSubtype(left, STRING) || isSubtype(right, STRING)));

const isSafeLooseEquality = (left: Type, right: Type): boolean =>
  both(PRIMITIVE)(left, right) || isSubtype(left, NULLISH) || isSubtype(right, NULLISH);

type Fold = BinaryRow['fold'];
const boolean = (): Type => BOOLEAN;
const arithmetic = (fold: Fold): BinaryRow => ({ returns: numericResult, safe: both(NUMBERABLE), fold });
const comparison = (fold: Fold): BinaryRow => ({ returns: boolean, safe: both(STRINGABLE), fold });

const BINARY: Readonly<Record<BinaryOperator, BinaryRow>> = {
  '+': { returns: sumResult, safe: isSafeSum, fold: (a, b) => a + b },
  '-': arithmetic((a, b) => a - b),
  '*': arithmetic((a, b) => a * b),
  '/': arithmetic((a, b) => a / b),
  '%': arithmetic((a, b) => a % b),
  '**': arithmetic((a, b) => a ** b),
  '&': arithmetic((a, b) => a & b),
  '|': arithmetic((a, b) => a | b),
  '^': arithmetic((a, b) => a ^ b),
  '<<': arithmetic((a, b) => a << b),
  '>>': arithmetic((a, b) => a >> b),
  '>>>': { ...arithmetic((a, b) => a >>> b), returns: () => NUMBER & ~NAN },
  '<': comparison((a, b) => a < b),
  '<=': comparison((a, b) => a <= b),
  '>': comparison((a, b) => a > b),
  '>=': comparison((a, b) => a >= b),
  '===': { returns: boolean, safe: () => true, fold: (a, b) => a === b },
  '!==': { returns: boolean, safe: () => true, fold: (a, b) => a !== b },
  '==': { returns: boolean, safe: isSafeLooseEquality, fold: (a, b) => a == b },
  '!=': { returns: boolean, safe: isSafeLooseEquality, fold: (a, b) => a != b },
  in: { returns: boolean, safe: () => false },
  instanceof: { returns: boolean, safe: () => false },
  '|>': { returns: () => ANY, safe: () => false },
};

/** The operator's own result and effects, without those of its operands. */
export function describeBinary(operator: BinaryOperator, left: Type, right: Type, pureGetters = false): Description {
  const row = BINARY[operator];
  const type = row.returns(left, right);
  if (row.safe(left, right)) return { type, effects: NONE };
  if (!row.fold) return { type, effects: UNKNOWN };
  return { type, effects: isSubtype(left | right, PRIMITIVE) ? THROWS : hiddenEffects(pureGetters) };
}

/** The effects of converting a value, which has none if its type is within `safe`. */
export const coercionEffects = (type: Type, safe: Type, pureGetters = false): number =>
  isSubtype(type, safe) ? NONE : isSubtype(type, PRIMITIVE) ? THROWS : hiddenEffects(pureGetters);

export function describeUnary(operator: UnaryOperator, operand: Type, pureGetters = false): Description {
  switch (operator) {
    case '!':
      return { type: BOOLEAN, effects: NONE };
    case 'void':
      return { type: UNDEFINED, effects: NONE };
    case 'typeof':
      return { type: NONEMPTY_STRING, effects: NONE };
    case '+':
      return { type: NUMBER, effects: coercionEffects(operand, NUMBERABLE, pureGetters) };
    case '-':
    case '~':
      return { type: numericResult(operand, operand), effects: coercionEffects(operand, STRINGABLE, pureGetters) };
    case 'delete':
      return { type: BOOLEAN, effects: UNKNOWN };
    case 'throw':
      return { type: NEVER, effects: THROWS };
  }
}

export interface Folded {
  readonly value: Constant;
}

const BIGINT_BITS = 1 << 16;

function growsTooLarge(operator: BinaryOperator, left: Constant, right: Constant): boolean {
  if (typeof left !== 'bigint' || typeof right !== 'bigint') return false;
  const bits = left.toString(16).length * 4;
  if (operator === '**') return bits * Number(right) > BIGINT_BITS;
  if (operator === '<<' || operator === '>>') return bits + Math.abs(Number(right)) > BIGINT_BITS;
  return bits > BIGINT_BITS;
}

/** Engines round powers differently, but agree on these. A square is a multiplication in all of them. */
export const isExactPower = (base: Constant, exponent: Constant, power: Constant): boolean =>
  typeof power === 'bigint' ||
  (exponent === 2 && typeof base === 'number' && power === base * base) ||
  (Number.isInteger(base) && Number.isInteger(exponent) && Number.isSafeInteger(power) && Number(exponent) >= 0);

/** Gives nothing if the operation throws, grows huge or depends on the engine. */
export function foldBinary(operator: BinaryOperator, left: Constant, right: Constant): Folded | undefined {
  const { fold } = BINARY[operator];
  if (!fold || growsTooLarge(operator, left, right)) return undefined;
  try {
    const value = fold(left as number, right as number);
    return operator !== '**' || isExactPower(left, right, value) ? { value } : undefined;
  } catch {
    return undefined;
  }
}

export function foldUnary(operator: UnaryOperator, operand: Constant): Folded | undefined {
  switch (operator) {
    case '!':
      return { value: !operand };
    case 'void':
      return { value: undefined };
    case 'typeof':
      return { value: typeof operand };
    case '+':
      return typeof operand === 'bigint' ? undefined : { value: Number(operand) };
    case '-':
      return { value: -(operand as number) };
    case '~':
      return { value: ~(operand as number) };
    default:
      return undefined;
  }
}
