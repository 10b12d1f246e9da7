import { ALLOCATES, NONE, READS, THROWS, UNKNOWN, WRITES } from '../effects';
import {
  ANY,
  BOOLEAN,
  FRESH_ARRAY,
  FRESH_REGEXP,
  NONEMPTY_STRING,
  NULL,
  NUMBER,
  NUMBERABLE,
  PRIMITIVE,
} from '../types';
import { SHARED_OBJECT, STRING, STRINGABLE, SYMBOL, UNDEFINED } from '../types';
import { each, type Primitive, type Rows } from './row';

const METHOD = 'String.prototype.';
const method: Primitive = { receiver: STRING, returns: STRING, effects: NONE, coerces: true, folds: true };
const indexed: Primitive = { ...method, args: [NUMBERABLE, NUMBERABLE] };
const search: Primitive = { ...method, args: [STRINGABLE, NUMBERABLE] };
const delegating: Primitive = { ...method, coerces: false, returnsOtherwise: ANY };
// A match sets `lastIndex` and the legacy `RegExp.$1`.
const MATCHES = READS | WRITES | ALLOCATES;
const compiles: Primitive = {
  args: [STRINGABLE, STRINGABLE],
  returns: FRESH_REGEXP,
  effects: ALLOCATES | THROWS,
  folds: true,
};

export const STRING_ROWS: Rows = {
  String: { args: [PRIMITIVE], returns: STRING, effects: NONE, coerces: true, folds: true },
  'String.fromCharCode': { rest: NUMBERABLE, returns: STRING, effects: NONE, coerces: true, folds: true },
  'String.fromCodePoint': { rest: NUMBERABLE, returns: STRING, effects: THROWS, coerces: true, folds: true },
  ...each('', 'decodeURI decodeURIComponent encodeURI encodeURIComponent', {
    args: [STRINGABLE],
    returns: STRING,
    effects: THROWS,
    coerces: true,
    folds: true,
  }),
  ...each(METHOD, 'toLowerCase toString toUpperCase trim trimEnd trimLeft trimRight trimStart valueOf', method),
  ...each(METHOD, 'charAt slice substr substring', indexed),
  ...each(METHOD, 'endsWith includes startsWith', { ...search, returns: BOOLEAN }),
  ...each(METHOD, 'indexOf lastIndexOf', { ...search, returns: NUMBER }),
  ...each(METHOD, 'padEnd padStart', { ...method, args: [NUMBERABLE, STRINGABLE], effects: THROWS }),
  ...each(METHOD, 'replace replaceAll', {
    ...delegating,
    args: [STRINGABLE, STRINGABLE],
    overloads: [
      { args: [STRINGABLE, STRINGABLE], returns: STRING, effects: NONE },
      { args: [FRESH_REGEXP, STRINGABLE], returns: STRING, effects: MATCHES | THROWS },
      { args: [STRINGABLE | FRESH_REGEXP], returns: STRING, effects: UNKNOWN },
    ],
  }),
  ...each(METHOD, 'toLocaleLowerCase toLocaleUpperCase', { receiver: STRING, returns: STRING, effects: UNKNOWN }),
  [`${METHOD}localeCompare`]: {
    receiver: STRING,
    args: [STRINGABLE, UNDEFINED, UNDEFINED],
    returns: NUMBER,
    effects: NONE,
  },
  [`${METHOD}at`]: { ...indexed, returns: STRING | UNDEFINED },
  [`${METHOD}charCodeAt`]: { ...indexed, returns: NUMBER },
  [`${METHOD}codePointAt`]: { ...indexed, returns: NUMBER | UNDEFINED },
  [`${METHOD}concat`]: { ...method, rest: STRINGABLE },
  [`${METHOD}normalize`]: { ...method, args: [STRINGABLE], effects: THROWS },
  [`${METHOD}repeat`]: { ...indexed, effects: THROWS },
  [`${METHOD}split`]: {
    ...delegating,
    args: [STRINGABLE, NUMBERABLE],
    returns: FRESH_ARRAY,
    effects: ALLOCATES,
    overloads: [{ args: [FRESH_REGEXP, NUMBERABLE], returns: FRESH_ARRAY, effects: MATCHES }],
  },
  [`${METHOD}match`]: { ...delegating, args: [FRESH_REGEXP], returns: FRESH_ARRAY | NULL, effects: MATCHES },
  [`${METHOD}matchAll`]: { ...delegating, args: [FRESH_REGEXP], returns: SHARED_OBJECT, effects: MATCHES | THROWS },
  [`${METHOD}search`]: { ...delegating, args: [FRESH_REGEXP], returns: NUMBER, effects: MATCHES },
  'String.raw': { returns: STRING, effects: UNKNOWN },
  Symbol: { args: [STRINGABLE], returns: SYMBOL, effects: ALLOCATES, coerces: true },
  'Symbol.for': { args: [STRINGABLE], returns: SYMBOL, effects: NONE, coerces: true },
  'Symbol.keyFor': { args: [SYMBOL], returns: STRING | UNDEFINED, effects: NONE },
  'Symbol.prototype.toString': { receiver: SYMBOL, returns: NONEMPTY_STRING, effects: NONE },
  'new RegExp': compiles,
  RegExp: { ...compiles, returnsOtherwise: ANY }, // It gives back an argument that looks like a RegExp.
  'RegExp.prototype.toString': { receiver: FRESH_REGEXP, returns: NONEMPTY_STRING, effects: READS, folds: true },
  'RegExp.prototype.test': {
    receiver: FRESH_REGEXP,
    args: [STRINGABLE],
    returns: BOOLEAN,
    effects: MATCHES,
    folds: true,
  },
  'RegExp.prototype.exec': {
    receiver: FRESH_REGEXP,
    args: [STRINGABLE],
    returns: FRESH_ARRAY | NULL,
    effects: MATCHES,
    folds: true,
  },
};
