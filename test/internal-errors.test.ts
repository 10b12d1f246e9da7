import { parseSync, transformFromAstSync, transformSync } from '@babel/core';
import { Unit, type PassName, type Site } from '@residuum/core';
import { Optimizer, warningsFor } from '@residuum/host';
import fuse from '../packages/plugin-fuse/src/plugin';
import lazy from '../packages/plugin-lazy/src/plugin';
import narrow from '../packages/plugin-narrow/src/plugin';
import strip from '../packages/plugin-strip/src/plugin';
import preset from '../packages/preset/src/babel';
import { behaviourOf } from './support/run';
import { optimize } from './support/transform';

const SOURCE = `const log = (value) => (console.log(value), value);
export function run(items, asked) {
  /* @lazy */ const first = items.join('first');
  /* @lazy */ const second = items.join('second');
  log(items.filter((item) => item > 1).map((item) => item * 2));
  log(items.filter((item) => item > 2).map((item) => item * 3));
  if (typeof asked === 'number') log(typeof asked === 'number' ? 'number' : 'impossible');
  ['ignored', log('kept')];
  return asked ? first + first + second : second;
}
log(run([1, 2, 3], 1));`;
const PRINTS = '[ 4, 6 ]\n[ 9 ]\nnumber\nkept\n1first2first31first2first31second2second3\n';

/** For each pass, a line where it rewrites something, and code that the rewrite takes away. */
const SITES: [PassName, number, string][] = [
  ['lazy', 4, "const second = items.join('second');"],
  ['fuse', 6, 'log(items.filter(item => item > 2).map(item => item * 3));'],
  ['narrow', 7, "'impossible'"],
  ['strip', 8, "['ignored', log('kept')];"],
];

/** Makes a pass fail at its worst moment: when it has begun to edit the tree. */
function breakAt(pass: PassName, line: number) {
  const { applied } = Unit.prototype;
  jest.spyOn(Unit.prototype, 'applied').mockImplementation(function (this: Unit, place, outcome) {
    if (place.pass !== pass || place.node.loc?.start.line !== line) return applied.call(this, place, outcome);
    this.program.body.pop();
    throw new TypeError('planted');
  });
}

const SETTINGS = { filename: '/project/input.mjs', babelrc: false, configFile: false };

function inBabel(transform: () => any) {
  const warn = jest.spyOn(console, 'warn').mockImplementation();
  const { code, metadata } = transform();
  return { code, sites: metadata.residuum, warnings: warn.mock.calls.flat() };
}

const HOSTS: Record<string, () => { code: string; sites: readonly Site[]; warnings: string[] }> = {
  'the preset': () => inBabel(() => transformSync(SOURCE, { ...SETTINGS, presets: [preset] })),
  'plugins listed one by one': () =>
    inBabel(() => transformSync(SOURCE, { ...SETTINGS, plugins: [lazy, fuse, narrow, strip] })),
  'a tree handed to Babel': () =>
    inBabel(() => transformFromAstSync(parseSync(SOURCE, SETTINGS) as any, '', { ...SETTINGS, presets: [preset] })),
  'the other hosts': () => {
    const { output, sites } = new Optimizer({}).optimize({ path: SETTINGS.filename, source: SOURCE });
    return { code: output?.code as string, sites, warnings: warningsFor(sites) };
  },
};

afterEach(() => jest.restoreAllMocks());

describe.each(Object.keys(HOSTS))('in %s', (host) => {
  test.each(SITES)('an error in %s leaves the site as written, and warns', async (pass, line, written) => {
    breakAt(pass, line);
    const { code, sites, warnings } = HOSTS[host]();
    expect(await behaviourOf(code)).toBe(PRINTS);
    expect(SITES.map((site) => site[2]).filter((text) => code.includes(text))).toEqual([written]);
    expect(sites.filter(({ status }) => status === 'failed')).toMatchObject([{ pass }]);
    expect(warnings).toEqual([
      expect.stringMatching(
        /input\.mjs:\d+:\d+ .*internal error: TypeError: planted\n +at [^]*plugin-[^]*Please report/,
      ),
    ]);
  });
});

test('the other sites of the same pass are still rewritten', () => {
  breakAt('fuse', 6);
  expect(HOSTS['the preset']().sites.filter(({ pass }) => pass === 'fuse')).toMatchObject([
    { line: 5, status: 'applied' },
    { line: 6, status: 'failed' },
  ]);
});

test('the tests take an internal error for a failure', () => {
  breakAt('strip', 8);
  jest.spyOn(console, 'warn').mockImplementation();
  expect(() => optimize(SOURCE)).toThrow('planted');
});
