import { ALLOCATES, READS, THROWS, UNKNOWN, WRITES } from '../effects';
import { ANY, ARRAY, BOOLEAN, FRESH_ARRAY, FRESH_MAP, FRESH_SET, NUMBER, NUMBERABLE, PRIMITIVE } from '../types';
import { SHARED_OBJECT, STRING, UNDEFINED } from '../types';
import { each, type Primitive, type Rows } from './row';

const METHOD = 'Array.prototype.';
const RANGE = [NUMBERABLE, NUMBERABLE];
const reads: Primitive = { receiver: FRESH_ARRAY, returns: ANY, effects: READS, folds: true };
const copies: Primitive = { ...reads, returns: FRESH_ARRAY, effects: READS | ALLOCATES };
const changes: Primitive = { ...reads, effects: READS | WRITES, mutates: true };
const callsBack: Primitive = { receiver: FRESH_ARRAY, returns: ANY, effects: UNKNOWN };
/** The elements may be anything, and these convert them or look inside them. */
const inspects: Primitive = { ...callsBack, folds: true };

export const ARRAY_ROWS: Rows = {
  'Array.isArray': { returns: BOOLEAN, effects: THROWS, tests: ARRAY, folds: true }, // A revoked Proxy throws.
  'Array.from': {
    args: [STRING | FRESH_ARRAY | FRESH_MAP | FRESH_SET, UNDEFINED],
    returns: FRESH_ARRAY,
    effects: READS | ALLOCATES,
    folds: true,
  },
  'Array.of': { returns: FRESH_ARRAY, effects: ALLOCATES, folds: true },
  Array: { returns: FRESH_ARRAY, effects: ALLOCATES | THROWS, folds: true },
  'new Array': { returns: FRESH_ARRAY, effects: ALLOCATES | THROWS, folds: true },
  [`${METHOD}at`]: { ...reads, args: [NUMBERABLE] },
  [`${METHOD}includes`]: { ...reads, args: [ANY, NUMBERABLE], returns: BOOLEAN },
  ...each(METHOD, 'indexOf lastIndexOf', { ...reads, args: [ANY, NUMBERABLE], returns: NUMBER }),
  ...each(METHOD, 'slice toSpliced', { ...copies, args: RANGE }),
  [`${METHOD}toReversed`]: copies,
  [`${METHOD}with`]: { ...copies, args: [NUMBERABLE], effects: READS | ALLOCATES | THROWS },
  [`${METHOD}concat`]: { ...copies, rest: PRIMITIVE | FRESH_ARRAY },
  ...each(METHOD, 'entries keys values', { receiver: FRESH_ARRAY, returns: SHARED_OBJECT, effects: ALLOCATES }),
  [`${METHOD}join`]: { ...inspects, returns: STRING },
  ...each(METHOD, 'flat toSorted', { ...inspects, returns: FRESH_ARRAY }),
  [`${METHOD}sort`]: { ...inspects, returns: FRESH_ARRAY, mutates: true },
  ...each(METHOD, 'push unshift', { ...changes, returns: NUMBER }),
  ...each(METHOD, 'pop shift', changes),
  [`${METHOD}reverse`]: { ...changes, returns: FRESH_ARRAY },
  [`${METHOD}fill`]: { ...changes, args: [ANY, ...RANGE], returns: FRESH_ARRAY },
  [`${METHOD}copyWithin`]: { ...changes, args: [NUMBERABLE, ...RANGE], returns: FRESH_ARRAY },
  [`${METHOD}splice`]: { ...changes, args: RANGE, returns: FRESH_ARRAY, effects: READS | WRITES | ALLOCATES },
  ...each(METHOD, 'filter flatMap map', { ...callsBack, returns: FRESH_ARRAY }),
  ...each(METHOD, 'every some', { ...callsBack, returns: BOOLEAN }),
  ...each(METHOD, 'findIndex findLastIndex', { ...callsBack, returns: NUMBER }),
  ...each(METHOD, 'find findLast reduce reduceRight', callsBack),
  [`${METHOD}forEach`]: { ...callsBack, returns: UNDEFINED },
};
