import { ALLOCATES, NONE, READS, THROWS, UNKNOWN, WRITES } from '../effects';
import { ANY, ARRAY, BOOLEAN, FRESH_ARRAY, FRESH_MAP, FRESH_OBJECT, FRESH_SET, NULLISH, NUMBER } from '../types';
import { NUMBERABLE, PRIMITIVE, SHARED_OBJECT, STRING, STRINGABLE, UNDEFINED } from '../types';
import { each, type Primitive, type Rows } from './row';

const PLAIN = FRESH_ARRAY | FRESH_OBJECT | (PRIMITIVE & ~NULLISH);
const ERRORS = 'Error EvalError RangeError ReferenceError SyntaxError TypeError URIError';
const onArray: Primitive = { receiver: FRESH_ARRAY, returns: ANY, effects: READS, folds: true };
const callsBack: Primitive = { receiver: FRESH_ARRAY, returns: ANY, effects: UNKNOWN };
const onMap: Primitive = { receiver: FRESH_MAP, returns: ANY, effects: READS, folds: true };
const onSet: Primitive = { ...onMap, receiver: FRESH_SET };

export const OBJECT_ROWS: Rows = {
  'Array.isArray': { returns: BOOLEAN, effects: THROWS, tests: ARRAY, folds: true }, // A revoked Proxy throws.
  'Array.from': { args: [STRING, UNDEFINED], returns: FRESH_ARRAY, effects: ALLOCATES },
  'Array.of': { returns: FRESH_ARRAY, effects: ALLOCATES, folds: true },
  ...each('', 'Array', { returns: FRESH_ARRAY, effects: ALLOCATES | THROWS, folds: true }),
  'new Array': { returns: FRESH_ARRAY, effects: ALLOCATES | THROWS, folds: true },
  'Array.prototype.at': { ...onArray, args: [NUMBERABLE] },
  'Array.prototype.includes': { ...onArray, args: [ANY, NUMBERABLE], returns: BOOLEAN },
  'Array.prototype.slice': {
    ...onArray,
    args: [NUMBERABLE, NUMBERABLE],
    returns: FRESH_ARRAY,
    effects: READS | ALLOCATES,
  },
  'Array.prototype.join': { ...onArray, returns: STRING, effects: UNKNOWN },
  ...each('Array.prototype.', 'indexOf lastIndexOf', { ...onArray, args: [ANY, NUMBERABLE], returns: NUMBER }),
  ...each('Array.prototype.', 'push unshift', { ...onArray, returns: NUMBER, effects: READS | WRITES }),
  ...each('Array.prototype.', 'pop shift', { ...onArray, effects: READS | WRITES }),
  ...each('Array.prototype.', 'concat filter flat flatMap map', { ...callsBack, returns: FRESH_ARRAY }),
  ...each('Array.prototype.', 'every some', { ...callsBack, returns: BOOLEAN }),
  ...each('Object.', 'entries keys values', {
    args: [PLAIN],
    returns: FRESH_ARRAY,
    effects: READS | ALLOCATES,
    folds: true,
  }),
  'Object.fromEntries': { returns: FRESH_OBJECT, effects: UNKNOWN },
  'Object.hasOwn': { args: [PLAIN, PRIMITIVE], returns: BOOLEAN, effects: READS, folds: true },
  'Object.is': { returns: BOOLEAN, effects: NONE, folds: true },
  'JSON.parse': { args: [STRINGABLE, UNDEFINED], returns: ANY, effects: ALLOCATES | THROWS, folds: true },
  'JSON.stringify': { args: [NUMBERABLE, NULLISH, PRIMITIVE], returns: STRING | UNDEFINED, effects: NONE, folds: true },
  'new Map': { args: [NULLISH], returns: FRESH_MAP, effects: ALLOCATES },
  'new Set': { args: [NULLISH | STRING | FRESH_ARRAY], returns: FRESH_SET, effects: READS | ALLOCATES },
  'Map.prototype.get': onMap,
  'Map.prototype.has': { ...onMap, returns: BOOLEAN },
  'Set.prototype.has': { ...onSet, returns: BOOLEAN },
  ...each('new ', ERRORS, { args: [STRINGABLE, PRIMITIVE], returns: SHARED_OBJECT, effects: ALLOCATES }),
};
