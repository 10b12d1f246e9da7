import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeSite, type Site } from '@residuum/core';
import { behaviourOf } from './run';
import { optimize, type Settings } from './transform';

const ROOT = join(__dirname, '../../fixtures');

/** A fixture's `options.json`. docs/architecture.md describes the fields. */
interface Expectations {
  options?: object;
  assumptions?: Record<string, boolean>;
  /** `applied`, `declined`, or either with `: part of the message`. Empty if the pass finds no site. */
  sites?: string[];
  /** Part of the build error. */
  error?: string;
  /** What the output prints, where an annotation lets that differ from the input. */
  prints?: string;
}

const summarize = (site: Site) => `${site.status}: ${describeSite(site)}`;

function matches(expected: string, site: Site) {
  const [status, ...text] = expected.split(': ');
  return site.status === status && describeSite(site).includes(text.join(': '));
}

function checkSites(expected: string[], sites: Site[]) {
  const missing = expected.filter((entry) => !sites.some((site) => matches(entry, site)));
  const unexpected = sites.filter((site) => !expected.some((entry) => matches(entry, site))).map(summarize);
  expect({ missing, unexpected }).toEqual({ missing: [], unexpected: [] });
  expect(sites.filter((site) => site.status === 'declined' && !(site.reason && site.remedy))).toEqual([]);
}

function checkGolden(path: string, code: string) {
  if (process.env.UPDATE_FIXTURES) writeFileSync(path, `${code}\n`);
  // Babel 8 lays some code out differently, so that run checks behaviour alone.
  if (!process.env.SKIP_GOLDEN)
    expect(`${code}\n`).toBe(existsSync(path) ? readFileSync(path, 'utf8') : 'no golden file');
}

async function checkFixture(folder: string, pass: string | undefined) {
  const filename = readdirSync(folder).find((name) => name.startsWith('input.')) as string;
  const source = readFileSync(join(folder, filename), 'utf8');
  const { options, assumptions, sites, error, prints }: Expectations = JSON.parse(
    readFileSync(join(folder, 'options.json'), 'utf8'),
  );
  const settings: Settings = { filename, pass, options, assumptions };
  if (error) return expect(() => optimize(source, settings)).toThrow(error);

  const alone = optimize(source, settings);
  checkGolden(join(folder, filename.replace('input', 'output')), alone.code);
  checkSites(sites as string[], alone.sites);

  const whole = pass ? optimize(source, { filename, assumptions }) : alone;
  const twice = optimize(whole.code, { filename, assumptions });
  const before = await behaviourOf(source, filename);
  expect(before).not.toMatch(/^(uncaught \w+)?$/);
  expect(await behaviourOf(alone.code, filename)).toBe(prints ?? before);
  // What `prints` pins down may depend on options that only the pass alone was given.
  if (prints && options) return;
  for (const code of new Set([whole.code, twice.code])) {
    if (code !== alone.code) expect(await behaviourOf(code, filename)).toBe(prints ?? before);
  }
}

/** One test for each folder of `fixtures/<group>`, where the group is a pass or `preset`. */
export function testFixtures(group: string) {
  const names = readdirSync(join(ROOT, group));
  test.concurrent.each(names)('%s', (name) =>
    checkFixture(join(ROOT, group, name), group === 'preset' ? undefined : group),
  );
}
