import { inspect } from 'node:util';
import fc from 'fast-check';
import * as core from '@residuum/core';

const { ALLOCATES, THROWS, UNKNOWN, VARIES, WRITES, callOnHost, isSubtype } = core;

/** Counts every touch of a shared object or function: each is code that the compiler cannot see. */
let touches = 0;
const watched = (target: object) => new Proxy(target, new Proxy({}, { get: () => void touches++ }));

const make = (type: number, ...makers: (() => unknown)[]) => makers.map((value) => ({ type, value }));
const CONSTANTS = [
  undefined,
  null,
  true,
  false,
  0,
  -0,
  NaN,
  1,
  2,
  -1,
  1.5,
  37,
  Infinity,
  0n,
  3n,
  '',
  'a',
  ' b,a ',
  '12',
  '%',
  '(',
  'g',
  '[1]',
  '\ud800',
  Symbol.iterator,
];
const SAMPLES = [
  ...CONSTANTS.flatMap((value) => make(core.typeOfConstant(value), () => value)),
  ...make(core.FUNCTION, () => watched(() => 1)),
  ...make(core.SHARED_ARRAY, () => watched([1])),
  ...make(
    core.SHARED_OBJECT,
    () => watched({}),
    () => watched({ [Symbol.replace]: () => 1, [Symbol.split]: () => 1, [Symbol.match]: () => 1 }),
  ),
  ...make(
    core.FRESH_ARRAY,
    () => [],
    () => [2, 1],
    () => [watched({}), [watched([])]],
    () => new Array(2),
  ),
  ...make(
    core.FRESH_OBJECT,
    () => ({}),
    () => ({ a: watched({}), toString: watched(() => 'a') }),
  ),
  ...make(core.FRESH_MAP, () => new Map([[1, watched({})]])),
  ...make(core.FRESH_SET, () => new Set([1, watched({})])),
  ...make(
    core.FRESH_REGEXP,
    () => /a/,
    () => /(a)/g,
  ),
];

const within = (type: number) => fc.constantFrom(...SAMPLES.filter((sample) => isSubtype(sample.type, type)));
const snapshot = (value: unknown) => inspect(value, { showProxy: true, showHidden: true, depth: 3 });

function hasType(value: any, type: number) {
  if (Object(value) !== value) return isSubtype(core.typeOfConstant(value), type);
  if (typeof value === 'function') return (type & core.FUNCTION) !== 0;
  if (type & (Array.isArray(value) ? core.SHARED_ARRAY : core.SHARED_OBJECT)) return true;
  const fresh = {
    Array: core.FRESH_ARRAY,
    Object: core.FRESH_OBJECT,
    Map: core.FRESH_MAP,
    Set: core.FRESH_SET,
    RegExp: core.FRESH_REGEXP,
  };
  return (type & fresh[Object.getPrototypeOf(value).constructor.name]) !== 0;
}

/** The arguments of one of the row's signatures, or any at all. */
function argumentsFor(row: core.Primitive) {
  const signatures = [row, ...(row.overloads ?? []), {}].map(
    ({ args = [], rest = core.ANY }: Partial<core.Signature>) =>
      fc.tuple(fc.tuple(...args.map(within)), fc.array(within(rest), { maxLength: 2 })).map((parts) => parts.flat()),
  );
  return fc.oneof(...signatures);
}

function receiversFor(name: string, { receiver }: core.Primitive) {
  const [, constructor] = /^(\w+)\.prototype\.\w+$/.exec(name) ?? [];
  if (receiver !== undefined) return within(receiver);
  return fc.constant({
    value: () => constructor && callOnHost(`new ${constructor}`, undefined, constructor === 'Date' ? [0] : []),
  });
}

function observe(name: string, receiver: { value(): unknown }, samples: { value(): unknown }[]) {
  const [self, args] = [receiver.value(), samples.map((sample) => sample.value())];
  const before = snapshot([self, args]);
  touches = 0;
  let result: unknown;
  let threw = false;
  try {
    result = callOnHost(name, self, args);
  } catch {
    threw = true;
  }
  return { result, threw, ranCode: touches > 0, wrote: snapshot([self, args]) !== before, args };
}

test.each([...core.PRIMITIVES])('%s does what its row says', (name, row) => {
  const property = fc.property(receiversFor(name, row), argumentsFor(row), (receiver, samples) => {
    const { type, effects } = core.describePrimitive(
      row,
      samples.map((sample) => sample.type),
    );
    const { result, threw, ranCode, wrote, args } = observe(name, receiver, samples);
    if (!threw) expect(hasType(result, type)).toBe(true);
    if (!threw && row.tests !== undefined) expect(result).toBe(hasType(args[0], row.tests));
    if (effects === UNKNOWN) return;
    expect({ threw: threw && !(effects & THROWS), wrote: wrote && !(effects & WRITES), ranCode }).toEqual({
      threw: false,
      wrote: false,
      ranCode: false,
    });
    if (wrote && !name.includes('RegExp') && !name.startsWith('String')) expect(row.mutates).toBe(true);
    const again = observe(name, receiver, samples).result;
    if (row.folds) expect(snapshot(again)).toBe(snapshot(result));
    if (!(effects & (ALLOCATES | VARIES)) && Object(result) !== result) expect(again).toBe(result);
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
});

test('nothing that depends on the locale, the clock or an approximation folds', () => {
  const risky = /locale|^(new )?Date($|\.(?!UTC))|random|Math\.(a?(sin|cos|tan)|exp|log|cbrt|hypot)/i;
  expect([...core.PRIMITIVES].filter(([name, row]) => row.folds && risky.test(name))).toEqual([]);
});

test('Math.pow folds only where the power is exact', () => {
  const folds = (...args: unknown[]) => core.PRIMITIVES.get('Math.pow')?.foldsFor?.(undefined, args);
  expect([folds(2, 10), folds(1.5, 2), folds(2, 0.5), folds(10, -1), folds(3, 40)]).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test.each([...core.BUILTIN_VALUES])('%s has its type', (path, type) => {
  const value = path.split('.').reduce((object: any, key) => object[key], globalThis);
  expect(hasType(value, type)).toBe(true);
});
