import { WRITES } from '../effects';
import type { Primitive } from '../primitives/row';
import { callOnHost, describePrimitive, PRIMITIVES } from '../primitives/table';
import { FRESH_ARRAY, FRESH_MAP, FRESH_OBJECT, FRESH_REGEXP, FRESH_SET, STRING, type Constant } from '../types';
import { LONGEST_STRING } from './expressions';
import { MODELS } from './models';
import { arrayOf, collectionOf, contentsOf, define, shuffle, toPrimitive } from './objects';
import { Stop, type Rehearsal } from './rehearsal';
import { ANY_VALUE, join, known, typeOf, unknown, VOID, type Value } from './values';

const GIVES_RECEIVER = /\.(add|copyWithin|fill|reverse|set)$/;
const GIVES_ELEMENT = /\.prototype\.(at|get|pop|shift)$/;
const GIVES_STRINGS = /^(String\.prototype\.split|Object\.keys|Object\.getOwnPropertyNames)$/;
const SIZED_BY_NUMBER = /Array$|Buffer$|\.(repeat|padStart|padEnd|asIntN|asUintN)$/;

export function callBuiltin(run: Rehearsal, name: string, receiver: Value, args: readonly Value[]): Value {
  const row = PRIMITIVES.get(name);
  if (!row || !run.unit.builtins.isIntact(name)) throw new Stop('calls');
  if ([receiver, ...args].some(({ kind }) => kind === 'heap')) run.needPlainPrototypes();
  return (
    MODELS[name]?.(run, receiver, args) ??
    fold(run, name, row, receiver, args) ??
    byTypes(run, name, row, receiver, args)
  );
}

function fold(
  run: Rehearsal,
  name: string,
  row: Primitive,
  receiver: Value,
  args: readonly Value[],
): Value | undefined {
  const constants = [receiver, ...args].flatMap((value) => (value.kind === 'known' ? [value.value] : []));
  if (constants.length <= args.length || row.mutates) return undefined;
  const [self, ...passed] = constants;
  const sizeOf = (value: Constant): number => (typeof value === 'string' ? value.length : 1);
  const size = SIZED_BY_NUMBER.test(name) ? Number(passed[0]) * sizeOf(self) : 0;
  const isBuffer = /^new \w+Array$|Buffer$/.test(name);
  if (!(row.folds || isBuffer) || size > LONGEST_STRING || row.foldsFor?.(self, passed) === false) return undefined;
  // A string given as a pattern makes a match, which sets `RegExp.$1`.
  if (/\.(match|matchAll|search)$/.test(name)) return undefined;
  run.step(constants.reduce<number>((steps, value) => steps + (sizeOf(value) >> 6), 0));
  let result: unknown;
  try {
    result = callOnHost(name, self, passed);
  } catch {
    return undefined;
  }
  return isBuffer ? unknown(row.returns) : fromHost(run, result, row);
}

function fromHost(run: Rehearsal, value: unknown, row: Primitive): Value {
  if (typeof value === 'string' && value.length > LONGEST_STRING) throw new Stop('loops');
  if (typeof value !== 'object' || value === null) return known(value as Constant);
  if (Array.isArray(value)) {
    if (Object.keys(value).length < value.length) return collectionOf(run, FRESH_ARRAY, VOID);
    return arrayOf(
      run,
      value.map((element) => fromHost(run, element, row)),
    );
  }
  if (row.returns === FRESH_REGEXP) return run.allocate(FRESH_REGEXP);
  if (row.returns === FRESH_MAP || row.returns === FRESH_SET) return collectionOf(run, row.returns, unknown(STRING));
  const object = run.allocate(FRESH_OBJECT);
  for (const [key, field] of Object.entries(value)) define(run, object, key, fromHost(run, field, row));
  return object;
}

/** What the row says of a call with arguments of these types. */
function byTypes(run: Rehearsal, name: string, row: Primitive, receiver: Value, args: readonly Value[]): Value {
  const types = args.map((value) => typeOf(row.coerces ? toPrimitive(run, value) : value));
  const { type, effects } = describePrimitive(row, types, run.unit.pureGetters);
  const ownsChange = row.mutates && receiver.kind === 'heap' && effects === row.effects;
  // Nothing that is rehearsed can be a revoked Proxy.
  if (row.tests === undefined || args[0]?.kind !== 'heap') run.allow(ownsChange ? effects & ~WRITES : effects, 'calls');
  const held = receiver.kind === 'heap' ? contentsOf(run, receiver) : undefined;
  if (ownsChange) shuffle(run, receiver, args);
  if (ownsChange && GIVES_RECEIVER.test(name)) return receiver;
  if (held && GIVES_ELEMENT.test(name)) return join(held, VOID);
  if (type !== FRESH_ARRAY) return unknown(type);
  if (GIVES_STRINGS.test(name)) return collectionOf(run, type, unknown(STRING));
  const given = args.flatMap((value) => (value.kind === 'heap' ? [value, contentsOf(run, value)] : [value]));
  return collectionOf(run, type, held ? (/\.slice$/.test(name) ? [] : given).reduce(join, held) : ANY_VALUE);
}
