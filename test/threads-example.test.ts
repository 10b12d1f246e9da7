import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { optimize } from './support/transform';

const SOURCE = join(__dirname, '../examples/threads/src');
const SCRATCH = join(__dirname, '../.scratch');

const linesOf = (folder: string) =>
  execFileSync(process.execPath, [join(folder, 'main.mjs'), '1000'], { encoding: 'utf8' })
    .trim()
    .split('\n');

test('the threads example starts independent steps together, and gives the same result', () => {
  const { code, sites } = optimize(readFileSync(join(SOURCE, 'main.mjs'), 'utf8'));
  expect(sites.map(({ result }) => result)).toContain('awaits overlap: primes; gap ← primes; collatz');
  mkdirSync(SCRATCH, { recursive: true });
  const built = mkdtempSync(join(SCRATCH, 'threads-'));
  try {
    cpSync(SOURCE, built, { recursive: true });
    writeFileSync(join(built, 'main.mjs'), code);
    const [before, after] = [linesOf(SOURCE), linesOf(built)];
    expect(before.slice(0, 2)).toEqual(['start primesBelow', 'end primesBelow']);
    expect(after.slice(0, 2)).toEqual(['start primesBelow', 'start longestCollatzStart']);
    expect(after.indexOf('start widestGap')).toBeGreaterThan(after.indexOf('end primesBelow'));
    expect(after.at(-1)).toBe('Below 1000: 168 primes, widest gap 20, longest Collatz sequence from 871.');
    expect(after.toSorted()).toEqual(before.toSorted());
  } finally {
    rmSync(built, { recursive: true });
  }
});
