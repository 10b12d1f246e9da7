// However code gets hold of a constant's object, a specialised call must see what that code writes.
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { optimize } from './support/transform';

/** Each gives back `$`, by a way that the analysis has to follow or give up on. */
const DETOURS = [
  '[$][zero]',
  '({ a: $ }).a',
  '({ a: $, get b() { return this.a; } }).b',
  '({ a: $, b() { return this.a; } }).b()',
  '({ ...{ a: $ } }).a',
  '[...[$]].pop()',
  '[[$]].flat()[zero]',
  '[0].concat($ && [$])[1]',
  '[0].map(() => $)[zero]',
  '[0].flatMap(() => [$])[zero]',
  '[$].find(Boolean)',
  '[$].filter((x) => x).at(-1)',
  '[$].slice().reverse().shift()',
  '[$].sort()[zero]',
  '[$].reduce((_, x) => x, null)',
  '[0].reduce((x) => x, $)',
  '[$].map((_, i, all) => all)[0][zero]',
  '[$].entries().next().value[1]',
  '[0].fill($)[zero]',
  'Array.of($)[zero]',
  'Array.from([$])[zero]',
  'Array.from([0], () => $)[zero]',
  'Object.values({ a: $ })[zero]',
  'Object.entries({ a: $ })[zero][1]',
  'Object.fromEntries([["a", $]]).a',
  'Object.assign({}, { a: $ }).a',
  'Object.getPrototypeOf(Object.create($))',
  'Object.getPrototypeOf({ __proto__: $ })',
  '({ __proto__: $ }).__proto__',
  'Object($)',
  '$.valueOf()',
  'new Map([[0, $]]).get(zero)',
  '[...new Set([$])][zero]',
  '[...new Map([[$, 0]]).keys()][zero]',
  'new Map().set(0, $).get(zero)',
  '(zero ? null : $)',
  '(zero || $)',
  '(zero, $)',
  'same($)',
  'same(...[$])',
  'same.call(null, $)',
  'same.bind(null, $)()',
  'second(0, $)',
  '((x = $) => x)()',
  '(({ a }) => a)({ a: $ })',
  '(([, ...rest]) => rest[0])([0, $])',
  '(({ b, ...rest }) => rest.a)({ a: $ })',
  '(function () { return arguments[0]; })($)',
  '(function () { return this; }).call($)',
  '(function* () { yield $; })().next().value',
  '(() => { try { throw $; } catch (x) { return x; } })()',
  '(() => { for (const x of [$]) return x; })()',
  '(() => { let x; [x] = [$]; return x; })()',
  '(() => { let x; return (x ??= $); })()',
  '(() => { let y; [$].forEach((x) => { y = x; }); return y; })()',
  '(() => { const box = []; box.push($); return box[0]; })()',
  'new Box($).item',
  'new (class { item = $; })().item',
  '((_, x) => x)`${$}`',
  '(() => { let y; JSON.stringify([$], (_, x) => ((y ??= x), 0)); return y[0]; })()',
];

/** Ways to the first item of `DATA.items`. */
const STARTS = [
  'DATA.items[0]',
  'DATA[`items`][zero]',
  'Object.values(DATA)[zero][zero]',
  'DATA.items.find((item) => item)',
  '[...DATA.items][zero]',
  'DATA.items.toReversed()[zero]',
  'DATA.items.values().next().value',
  '({ ...DATA }).items[zero]',
  'first(DATA, zero)',
  'ALIAS',
  'KEEPER()',
];

const WRITES = [
  '$.size++',
  '$.size = 7',
  'delete $.size',
  '[$.size] = [8]',
  'Object.assign($, { size: 9 })',
  'grow($)',
];

const programOf = (change: string) => `
  const zero = process.argv.length * 0;
  const same = (x) => x;
  function second(...all) { return all[1]; }
  function grow(item) { item.size += 5; }
  class Box { constructor(item) { this.item = item; } }
  const DATA = { items: [{ size: 1 }] };
  ${change.includes('ALIAS') ? 'const ALIAS = DATA.items[0];' : ''}
  ${change.includes('KEEPER') ? 'const KEEPER = ((item) => () => item)(DATA.items[0]);' : ''}
  /* @specialize data */
  const first = (data, index) => data.items[index];
  /* @specialize data */
  const size = (data, scale) => data.items[0].size * scale;
  const change = () => { ${change}; };
  console.log(size(DATA, zero + 1));
  change();
  console.log(size(DATA, zero + 1));`;

const fill = (pattern: string, inner: string) => pattern.replace(/\$(?!\{)/g, () => `(${inner})`);

function printedBy(code: string) {
  const printed: unknown[] = [];
  runInNewContext(code, { process, console: { log: (value) => printed.push(value) } });
  return printed;
}

function check(start: string, detours: string[], write: string) {
  const source = programOf(
    fill(
      write,
      detours.reduce((inner, detour) => fill(detour, inner), start),
    ),
  );
  const before = printedBy(source);
  expect(before[1]).not.toBe(before[0]);
  expect({ source, printed: printedBy(optimize(source, { pass: 'specialize' }).code) }).toEqual({
    source,
    printed: before,
  });
}

test('data that nothing changes is static', () => {
  expect(optimize(programOf('DATA.items.map((item) => item.size)'), { pass: 'specialize' }).code).toContain(
    'return 1 * scale',
  );
});

test.each(DETOURS)('a write through %s is seen', (detour) => check('DATA.items[0]', [detour], '$.size++'));
test.each(STARTS)('a write to %s is seen', (start) => check(start, [], '$.size++'));

test(
  'writes through several detours are seen',
  () =>
    fc.assert(
      fc.property(
        fc.constantFrom(...STARTS),
        fc.array(fc.constantFrom(...DETOURS), { maxLength: 3 }),
        fc.constantFrom(...WRITES),
        check,
      ),
      { seed: 1, numRuns: 300 },
    ),
  120_000,
);
