import { ALLOCATES, NONE, READS, THROWS, VARIES } from '../effects';
import { NONEMPTY_STRING, NUMBER, NUMBERABLE, SHARED_OBJECT, STRINGABLE } from '../types';
import { each, type Rows } from './row';

const METHOD = 'Date.prototype.';
const PARTS = 'Date Day FullYear Hours Milliseconds Minutes Month Seconds';

/** Only `Date.UTC` folds: the rest depend on the clock, the time zone or the engine's parser. */
export const DATE_ROWS: Rows = {
  Date: { returns: NONEMPTY_STRING, effects: VARIES },
  'new Date': { rest: NUMBERABLE, returns: SHARED_OBJECT, effects: ALLOCATES | VARIES, coerces: true },
  'Date.now': { returns: NUMBER, effects: VARIES },
  'Date.parse': { args: [STRINGABLE], returns: NUMBER, effects: READS, coerces: true },
  'Date.UTC': { rest: NUMBERABLE, returns: NUMBER, effects: NONE, coerces: true, folds: true },
  ...each(`${METHOD}get`, `${PARTS} Time TimezoneOffset`, { returns: NUMBER, effects: READS }),
  ...each(`${METHOD}getUTC`, PARTS, { returns: NUMBER, effects: READS }),
  [`${METHOD}valueOf`]: { returns: NUMBER, effects: READS },
  ...each(METHOD, 'toDateString toString toTimeString toUTCString', { returns: NONEMPTY_STRING, effects: READS }),
  [`${METHOD}toISOString`]: { returns: NONEMPTY_STRING, effects: READS | THROWS },
};
