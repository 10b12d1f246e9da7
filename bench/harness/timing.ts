import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export const SIZES = [10, 1000, 100_000];

export interface TimingOptions {
  readonly sizes?: readonly number[];
  /** Lets the variant use `eval` or `new Function`. Otherwise it runs as under a Content Security Policy. */
  readonly generatesCode?: boolean;
}

/** Runs a script of this folder in a new process, and parses what it prints. */
export function inOwnProcess<Result>(script: string, args: readonly string[], flags: readonly string[] = []): Result {
  return JSON.parse(execFileSync(process.execPath, [...flags, join(__dirname, script), ...args], { encoding: 'utf8' }));
}

/**
 * Milliseconds per call of the variant's `run` on the workload's `input`, for each size.
 * Throws unless the variant gives the same results as the workload.
 */
export function timeVariant(workload: string, variant: string, options: TimingOptions = {}): number[] {
  const { sizes = SIZES, generatesCode = false } = options;
  const flags = generatesCode ? [] : ['--disallow-code-generation-from-strings'];
  // The check has a process too, so that it leaves no type feedback behind.
  if (variant !== workload) inOwnProcess('agree.mjs', [workload, variant, ...sizes.slice(0, 2).map(String)], flags);
  return inOwnProcess('stopwatch.mjs', [workload, variant, ...sizes.map(String)], flags);
}

/** How many times faster the second timing is, size by size. */
export const speedUps = (slow: readonly number[], fast: readonly number[]): number[] =>
  slow.map((time, index) => time / (fast[index] ?? NaN));

export const geometricMean = (values: readonly number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
