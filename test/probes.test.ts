import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { optimize } from './support/transform';

const FOLDER = join(__dirname, '../fixtures/probes');

/** The text MARK stands in code that can go, or in a look-alike that must stay. */
interface Probe {
  name: string;
  source: string;
  expect: 'gone' | 'kept';
  /** Why the marker stays today although it could go. */
  missed?: string;
}

function tracesOf(sources: string[]): string[][] {
  const args = ['--experimental-vm-modules', '--no-warnings', join(__dirname, 'support/probe-trace.mjs')];
  const options = { input: JSON.stringify(sources), encoding: 'utf8', maxBuffer: Infinity } as const;
  return JSON.parse(execFileSync(process.execPath, args, options));
}

describe.each(readdirSync(FOLDER))('%s', (file) => {
  const probes: Probe[] = JSON.parse(readFileSync(join(FOLDER, file), 'utf8'));
  let outputs: string[], before: string[][], after: string[][];

  beforeAll(() => {
    outputs = probes.map(({ source }) => optimize(source).code);
    [before, after] = [probes.map(({ source }) => source), outputs].map(tracesOf);
  });

  test.each(probes.map((probe, index) => ({ ...probe, index })))('$name', ({ source, missed, index, ...probe }) => {
    if (!missed) expect(outputs[index].includes('MARK') ? 'kept' : 'gone').toBe(probe.expect);
    // A call marked as pure goes on its author's word, whatever it does.
    const isTrusted = probe.expect === 'gone' && /__(PURE|NO_SIDE_EFFECTS)__/.test(source);
    if (!isTrusted) expect(after[index]).toEqual(before[index]);
  });
});
