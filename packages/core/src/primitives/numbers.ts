import { NONE, THROWS, VARIES } from '../effects';
import { BIGINT, BOOLEAN, NONEMPTY_STRING, NUMBER, NUMBERABLE, STRINGABLE } from '../types';
import { each, type Primitive, type Rows } from './row';

const approximate: Primitive = { rest: NUMBERABLE, returns: NUMBER, effects: NONE, coerces: true };
const exact: Primitive = { ...approximate, folds: true };

export const NUMBER_ROWS: Rows = {
  ...each('Math.', 'abs ceil clz32 floor fround imul max min round sign sqrt trunc', exact),
  ...each('Math.', 'acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot', approximate),
  ...each('Math.', 'log log10 log1p log2 pow sin sinh tan tanh', approximate),
  'Math.random': { returns: NUMBER, effects: VARIES },
  'Date.now': { returns: NUMBER, effects: VARIES },
  Number: { args: [STRINGABLE], returns: NUMBER, effects: NONE, coerces: true, folds: true },
  BigInt: { args: [STRINGABLE], returns: BIGINT, effects: THROWS, coerces: true, folds: true },
  Boolean: { returns: BOOLEAN, effects: NONE, folds: true },
  ...each('Number.', 'isFinite isInteger isNaN isSafeInteger', { returns: BOOLEAN, effects: NONE, folds: true }),
  ...each('', 'isFinite isNaN', { args: [NUMBERABLE], returns: BOOLEAN, effects: NONE, coerces: true, folds: true }),
  ...each('', 'parseFloat parseInt Number.parseFloat Number.parseInt', { ...exact, args: [STRINGABLE] }),
  ...each('Number.prototype.', 'toExponential toFixed toPrecision toString', {
    receiver: NUMBER,
    args: [NUMBERABLE],
    returns: NONEMPTY_STRING,
    effects: THROWS,
    coerces: true,
    folds: true,
  }),
  'BigInt.prototype.toString': {
    receiver: BIGINT,
    args: [NUMBERABLE],
    returns: NONEMPTY_STRING,
    effects: THROWS,
    folds: true,
  },
  'Boolean.prototype.toString': { receiver: BOOLEAN, returns: NONEMPTY_STRING, effects: NONE, folds: true },
};
