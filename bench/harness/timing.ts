import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export const SIZES = [10, 1000, 100_000];
export const ROUNDS = 3;

/** Runs a script of this folder in a new process, and parses what it prints. */
export function inOwnProcess<Result>(script: string, args: readonly string[], flags: readonly string[] = []): Result {
  return JSON.parse(execFileSync(process.execPath, [...flags, join(__dirname, script), ...args], { encoding: 'utf8' }));
}

/**
 * For each variant, the milliseconds per call of its `run` on the workload's `input`, at each size.
 * The variants take turns and each keeps its best round, since a shared machine has slow spells.
 * Throws unless every variant gives the same results as the workload.
 */
export function timeVariants<const Variants extends readonly string[]>(
  workload: string,
  variants: Variants,
  generatesCode = false,
  rounds = ROUNDS,
): { [Index in keyof Variants]: number[] } {
  const flags = generatesCode ? [] : ['--disallow-code-generation-from-strings'];
  const sizes = SIZES.map(String);
  // The check has a process too, so that it leaves no type feedback behind.
  for (const variant of variants) inOwnProcess('agree.mjs', [workload, variant, ...sizes.slice(0, 2)], flags);
  const best = variants.map(() => SIZES.map(() => Infinity));
  for (let round = 0; round < rounds; round++) {
    variants.forEach((variant, index) => {
      const times = inOwnProcess<number[]>('stopwatch.mjs', [workload, variant, ...sizes], flags);
      best[index] = times.map((time, size) => Math.min(time, best[index]?.[size] ?? NaN));
    });
  }
  return best as { [Index in keyof Variants]: number[] };
}

/** How many times faster the second timing is, size by size. */
export const speedUps = (slow: readonly number[], fast: readonly number[]): number[] =>
  slow.map((time, index) => time / (fast[index] ?? NaN));

export const geometricMean = (values: readonly number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
