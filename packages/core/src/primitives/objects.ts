import { ALLOCATES, NONE, READS, THROWS, UNKNOWN, WRITES } from '../effects';
import { ANY, BOOLEAN, FRESH, FRESH_ARRAY, FRESH_OBJECT, FUNCTION, NONEMPTY_STRING, NULL, NULLISH } from '../types';
import { NUMBERABLE, OBJECT, PRIMITIVE, SHARED_OBJECT, STRING, STRINGABLE, UNDEFINED } from '../types';
import { each, type Primitive, type Rows } from './row';

const PLAIN = FRESH_ARRAY | FRESH_OBJECT | (PRIMITIVE & ~NULLISH);
const REFERENCE = OBJECT | FUNCTION;
const ERRORS = 'Error EvalError RangeError ReferenceError SyntaxError TypeError URIError';
const error: Primitive = { args: [STRINGABLE, PRIMITIVE], returns: SHARED_OBJECT, effects: ALLOCATES };
const lists: Primitive = { args: [PLAIN], returns: FRESH_ARRAY, effects: READS | ALLOCATES, folds: true };
const asksForKey: Primitive = { args: [PLAIN, PRIMITIVE], returns: BOOLEAN, effects: READS, folds: true };

export const OBJECT_ROWS: Rows = {
  ...each('Object.', 'entries getOwnPropertyNames keys values', lists),
  'Object.getOwnPropertySymbols': lists,
  'Reflect.ownKeys': { ...lists, args: [FRESH] },
  'Object.hasOwn': asksForKey,
  // An object can have its own `hasOwnProperty`, so these are known only when borrowed.
  ...each('Object.prototype.', 'hasOwnProperty.call propertyIsEnumerable.call', asksForKey),
  'Object.prototype.toString.call': {
    args: [PRIMITIVE | FRESH],
    returns: NONEMPTY_STRING,
    effects: READS,
    folds: true,
  },
  'Object.is': { returns: BOOLEAN, effects: NONE, folds: true },
  'Object.fromEntries': { returns: FRESH_OBJECT, effects: UNKNOWN, folds: true },
  'Object.assign': { returns: REFERENCE, effects: UNKNOWN, mutates: true, folds: true },
  // What these give or ask about is not plain data, so they do not fold.
  'Object.create': { args: [REFERENCE | NULL, UNDEFINED], returns: SHARED_OBJECT, effects: ALLOCATES },
  ...each('Object.', 'freeze preventExtensions seal', {
    args: [PRIMITIVE | FRESH],
    returns: ANY,
    effects: WRITES,
    mutates: true,
  }),
  ...each('Object.', 'isExtensible isFrozen isSealed', { args: [PRIMITIVE | FRESH], returns: BOOLEAN, effects: READS }),
  ...each('Object.', 'defineProperties defineProperty', { returns: REFERENCE, effects: UNKNOWN, mutates: true }),
  'Object.getPrototypeOf': { args: [PLAIN], returns: REFERENCE | NULL, effects: READS },
  'Object.getOwnPropertyDescriptor': {
    args: [PLAIN, PRIMITIVE],
    returns: FRESH_OBJECT | UNDEFINED,
    effects: READS | ALLOCATES,
  },
  'new Object': { args: [NULLISH], returns: FRESH_OBJECT, returnsOtherwise: REFERENCE, effects: ALLOCATES },
  Object: { returns: REFERENCE, effects: ALLOCATES },
  'JSON.parse': { args: [STRINGABLE, UNDEFINED], returns: ANY, effects: ALLOCATES | THROWS, folds: true },
  'JSON.stringify': { args: [NUMBERABLE, NULLISH, PRIMITIVE], returns: STRING | UNDEFINED, effects: NONE, folds: true },
  'Promise.resolve': { args: [PRIMITIVE], returns: SHARED_OBJECT, returnsOtherwise: REFERENCE, effects: ALLOCATES },
  ...each('', ERRORS, error),
  ...each('new ', ERRORS, error),
};
