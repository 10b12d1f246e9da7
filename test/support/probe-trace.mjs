// Reads a JSON list of modules from standard input, runs each on ordinary and on observant values,
// and prints what each did. A module may import `use` and `unknown`, and its export `f` is called.
import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { SourceTextModule, SyntheticModule } from 'node:vm';

function spy(note) {
  const answers = new Map([
    [Symbol.toPrimitive, () => 1],
    [Symbol.iterator, () => [].values()],
    ['then', undefined],
  ]);
  const traps = ['set', 'has', 'ownKeys'].map((trap) => [
    trap,
    (...args) => (note(trap, args[1]), Reflect[trap](...args)),
  ]);
  const get = (target, key) => (
    note('get', key),
    answers.has(key) ? answers.get(key) : (target[key] ?? function () {})
  );
  return new Proxy(function () {}, { ...Object.fromEntries(traps), get });
}

const samples = (note) => [
  ...[undefined, null, 0, -0, 7, NaN, 1n, false, '', 'text', [2], {}],
  Object.assign([2], { map: () => 0 }),
  {
    calls: 0,
    get value() {
      return this.calls++ === 0 ? 'first' : 0;
    },
  },
  spy(note),
];

const show = (value) =>
  typeof value === 'function' ? 'function' : inspect(value).replace(/\[(Function|class)[^\]]*\]/g, 'function');

async function load(source, value, note) {
  const outside = new SyntheticModule(['use', 'unknown'], () => {
    outside.setExport('unknown', value);
    outside.setExport('use', (...args) => {
      note('use', ...args);
      if (args[0] === 'rebind') outside.setExport('unknown', 0);
      if (typeof args[0] === 'function' && !String(args[0]).startsWith('class')) args[0]();
      return value;
    });
  });
  const module = new SourceTextModule(source);
  await module.link(() => outside);
  await module.evaluate();
  return module.namespace;
}

async function trace(source) {
  const events = [];
  const note = (...values) => void events.push(values.map(show).join(' '));
  for (const index of samples(note).keys()) {
    const sample = () => samples(note)[index];
    for (const second of [sample(), 'text']) {
      try {
        const { f } = await load(source, sample(), note);
        note('gave', await f?.(sample(), second));
      } catch (error) {
        note('threw', error.name);
      }
    }
  }
  return events;
}

const traces = [];
for (const source of JSON.parse(readFileSync(0, 'utf8'))) traces.push(await trace(source));
console.log(JSON.stringify(traces));
