import { NONE, THROWS, UNKNOWN, VARIES } from '../effects';
import { BIGINT, BOOLEAN, NONEMPTY_STRING, NUMBER, NUMBERABLE, STRINGABLE, UNDEFINED } from '../types';
import { isExactPower } from './operators';
import { each, type Primitive, type Rows, type Signature } from './row';

const approximate: Primitive = { rest: NUMBERABLE, returns: NUMBER, effects: NONE, coerces: true };
const exact: Primitive = { ...approximate, folds: true };
const format: Primitive = {
  receiver: NUMBER,
  args: [NUMBERABLE],
  returns: NONEMPTY_STRING,
  effects: THROWS,
  coerces: true,
  folds: true,
};
const WITHOUT_ARGUMENT: Signature = { args: [UNDEFINED], returns: NONEMPTY_STRING, effects: NONE };

export const NUMBER_ROWS: Rows = {
  ...each('Math.', 'abs ceil clz32 floor fround imul max min round sign sqrt trunc', exact),
  ...each('Math.', 'acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot', approximate),
  ...each('Math.', 'log log10 log1p log2 sin sinh tan tanh', approximate),
  'Math.pow': {
    ...exact,
    foldsFor: (_, [a, b]) => typeof a === 'number' && typeof b === 'number' && isExactPower(a, b, a ** b),
  },
  'Math.random': { returns: NUMBER, effects: VARIES },
  Number: { args: [STRINGABLE], returns: NUMBER, effects: NONE, coerces: true, folds: true },
  BigInt: { args: [STRINGABLE], returns: BIGINT, effects: THROWS, coerces: true, folds: true },
  Boolean: { returns: BOOLEAN, effects: NONE, folds: true },
  ...each('Number.', 'isFinite isInteger isNaN isSafeInteger', { returns: BOOLEAN, effects: NONE, folds: true }),
  ...each('', 'isFinite isNaN', { args: [NUMBERABLE], returns: BOOLEAN, effects: NONE, coerces: true, folds: true }),
  ...each('', 'parseFloat Number.parseFloat', { ...exact, args: [STRINGABLE] }),
  ...each('', 'parseInt Number.parseInt', {
    ...exact,
    args: [STRINGABLE],
    // Engines may round long numerals differently.
    foldsFor: (_, [text]) => typeof text !== 'string' || !/[\da-z]{21}/i.test(text),
  }),
  ...each('Number.prototype.', 'toExponential toFixed toPrecision', { ...format, overloads: [WITHOUT_ARGUMENT] }),
  'Number.prototype.toString': {
    ...format,
    overloads: [WITHOUT_ARGUMENT],
    foldsFor: (value, [radix = 10]) => radix === 10 || Number.isSafeInteger(value),
  },
  'Number.prototype.valueOf': { receiver: NUMBER, returns: NUMBER, effects: NONE, folds: true },
  'Number.prototype.toLocaleString': { receiver: NUMBER, returns: NONEMPTY_STRING, effects: UNKNOWN },
  ...each('BigInt.', 'asIntN asUintN', { args: [NUMBERABLE, BIGINT], returns: BIGINT, effects: THROWS, folds: true }),
  'BigInt.prototype.toString': { ...format, receiver: BIGINT, overloads: [WITHOUT_ARGUMENT] },
  'Boolean.prototype.toString': { receiver: BOOLEAN, returns: NONEMPTY_STRING, effects: NONE, folds: true },
  'Boolean.prototype.valueOf': { receiver: BOOLEAN, returns: BOOLEAN, effects: NONE, folds: true },
};
