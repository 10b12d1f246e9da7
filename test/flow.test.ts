import { parseSync } from '@babel/core';
import { ANY, FRESH_ARRAY, isSubtype, NULL, NUMBER, SHARED_ARRAY, STRING, UNDEFINED, Unit, ZERO } from '@residuum/core';
import { optimize } from './support/transform';

/** The type of the variable that is passed to `see`. */
function typeSeenIn(body: string) {
  const file: any = parseSync(`export function f(x, y) { ${body} }`, { babelrc: false, configFile: false });
  const unit = new Unit(file, { filename: 'input.mjs' });
  const call: any = unit.scopes.calls.find(({ callee }: any) => callee.name === 'see');
  return unit.flow.typeAt(unit.scopes.referenceOf(call.arguments[0]) as any);
}

test.each([
  ['see(x);', ANY],
  ['if (x == null) see(x);', NULL | UNDEFINED],
  ["if (typeof x === 'string') return () => see(x);", STRING],
  ["if (typeof x === 'string') { g(() => { x = y; }); see(x); }", ANY],
  ['let n = 0; while (y()) { for (const v of x) n += +v; } see(n);', NUMBER],
  ['let n = 0; while (y()) { see(n); n = null; }', NULL | ZERO],
  ['const list = [x]; see(list);', FRESH_ARRAY],
  ['const list = [x]; y(list); see(list);', SHARED_ARRAY],
  ['const list = [x]; see(list, y(list));', SHARED_ARRAY],
  ['const list = [x]; while (y()) see(list);', SHARED_ARRAY],
  ['const list = [x]; return () => see(list);', SHARED_ARRAY],
  ['const list = (y.list = [x]); see(list);', SHARED_ARRAY],
])('%s', (body, type) => expect(typeSeenIn(body)).toBe(type));

test('a type reaches through loops nested too deep for a fixpoint in each', () => {
  const loops = Array.from({ length: 60 }, (_, i) => `for (let i${i} = 0; i${i} < 2; i${i}++) { n += i${i};`);
  expect(isSubtype(typeSeenIn(`let n = 0; ${loops.join('')} see(n); ${'}'.repeat(60)}`), NUMBER)).toBe(true);
});

test('every one of thousands of guards in one loop is used', () => {
  const guards = Array.from({ length: 5000 }, (_, i) => `const v${i} = g(); if (!v${i}) continue; g(v${i}?.key);`);
  const { code, sites } = optimize(`for (const g of all) { ${guards.join('\n')} }`, { pass: 'narrow' });
  expect(sites).toHaveLength(5000);
  expect(code).not.toContain('?.');
});
