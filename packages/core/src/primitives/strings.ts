import { ALLOCATES, NONE, READS, THROWS, WRITES } from '../effects';
import { ANY, BOOLEAN, FRESH_ARRAY, FRESH_REGEXP, NULL, NUMBER, NUMBERABLE, PRIMITIVE } from '../types';
import { SHARED_OBJECT, STRING, STRINGABLE, UNDEFINED } from '../types';
import { each, type Primitive, type Rows } from './row';

const METHOD = 'String.prototype.';
const method: Primitive = { receiver: STRING, returns: STRING, effects: NONE, coerces: true, folds: true };
const indexed: Primitive = { ...method, args: [NUMBERABLE, NUMBERABLE] };
const search: Primitive = { ...method, args: [STRINGABLE, NUMBERABLE] };
const delegating: Primitive = { ...method, coerces: false, returnsOtherwise: ANY };
// A match sets `lastIndex` and the legacy `RegExp.$1`.
const MATCHES = READS | WRITES | ALLOCATES;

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
  ...each(METHOD, 'toLowerCase toString toUpperCase trim trimEnd trimStart valueOf', method),
  ...each(METHOD, 'charAt slice substr substring', indexed),
  ...each(METHOD, 'endsWith includes startsWith', { ...search, returns: BOOLEAN }),
  ...each(METHOD, 'indexOf lastIndexOf', { ...search, returns: NUMBER }),
  ...each(METHOD, 'padEnd padStart', { ...method, args: [NUMBERABLE, STRINGABLE], effects: THROWS }),
  ...each(METHOD, 'replace replaceAll', { ...delegating, args: [STRINGABLE, STRINGABLE] }),
  [`${METHOD}at`]: { ...indexed, returns: STRING | UNDEFINED },
  [`${METHOD}charCodeAt`]: { ...indexed, returns: NUMBER },
  [`${METHOD}codePointAt`]: { ...indexed, returns: NUMBER | UNDEFINED },
  [`${METHOD}concat`]: { ...method, rest: STRINGABLE },
  [`${METHOD}normalize`]: { ...method, args: [STRINGABLE], effects: THROWS },
  [`${METHOD}repeat`]: { ...indexed, effects: THROWS },
  [`${METHOD}split`]: { ...delegating, args: [STRINGABLE, NUMBERABLE], returns: FRESH_ARRAY, effects: ALLOCATES },
  [`${METHOD}match`]: { ...delegating, args: [FRESH_REGEXP], returns: FRESH_ARRAY | NULL, effects: MATCHES },
  [`${METHOD}matchAll`]: { ...delegating, args: [FRESH_REGEXP], returns: SHARED_OBJECT, effects: MATCHES | THROWS },
  [`${METHOD}search`]: { ...delegating, args: [FRESH_REGEXP], returns: NUMBER, effects: MATCHES },
  'new RegExp': { args: [STRINGABLE, STRINGABLE], returns: FRESH_REGEXP, effects: ALLOCATES | THROWS, folds: true },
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
