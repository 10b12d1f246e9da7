import _ from 'lodash';
import { outcomeOf, ownFiles, record } from './corpus.mjs';

/** These depend on chance or the clock, start timers, or change lodash itself. */
const SKIPPED = /^(random|sample|sampleSize|shuffle|now|defer|delay|debounce|throttle|mixin|runInContext|noConflict)$/;

const users = () => [
  { id: 2, name: 'Åsa', tags: ['a', 'b'], home: { city: 'Lund' } },
  { id: 1, name: 'bo b', tags: [] },
];

const ARGUMENTS = [
  () => undefined,
  () => null,
  () => 2,
  () => -1.5,
  () => 'home.city',
  () => ' Foo-barÉ <b>&amp; ',
  () => [3, 1, NaN, [2, [1]], 0, 1],
  () => ({ id: 1, a: { b: [1, 2] } }),
  () => (value) => (typeof value === 'number' ? value % 2 : Boolean(value)),
  () => new Map([['a', 1]]),
  () => Uint8Array.of(2, 1),
  users,
];

/** A function is judged by what it returns, and an argument by what became of it. */
function call(name, makers) {
  const args = makers.map((make) => make());
  const result = _[name](...args);
  return [typeof result === 'function' ? result(users()[0], 1) : result, args];
}

for (const name of _.functions(_).filter((name) => !SKIPPED.test(name))) {
  await record(`_.${name}`, async () => {
    const results = [];
    for (const first of ARGUMENTS) {
      for (const second of ARGUMENTS) {
        for (const makers of [
          [first, second],
          [users, first, second],
        ]) {
          results.push(await outcomeOf(() => JSON.stringify(call(name, makers))));
        }
      }
    }
    return results;
  });
}

for (const { path, text } of ownFiles(/\.ts$/, 50)) {
  await record(`words of ${path}`, () =>
    _(_.words(text)).map(_.toLower).filter('3').countBy().toPairs().orderBy([1, 0], ['desc']).take(40).value(),
  );
}
