import { inOwnProcess, ROUNDS } from './timing';

export interface Cost {
  readonly milliseconds: number;
  /** The peak of the whole process. */
  readonly megabytes: number;
  readonly applied: number;
}

type Setup = 'none' | 'residuum' | 'react' | 'residuum and react';

/** What Babel takes for one file, in a process of its own. */
export const costOf = (file: string, setup: Setup, runs: number): Cost =>
  inOwnProcess('transform-cost.mjs', [file, setup, String(runs)], ['--max-old-space-size=8192']);

/** The fastest round of each of two setups. */
export function costsInTurns(file: string, first: Setup, second: Setup, runs: number): [Cost, Cost] {
  const rounds = Array.from({ length: ROUNDS }, () => [costOf(file, first, runs), costOf(file, second, runs)] as const);
  const fastest = (index: 0 | 1): Cost =>
    rounds.map((round) => round[index]).reduce((best, cost) => (cost.milliseconds < best.milliseconds ? cost : best));
  return [fastest(0), fastest(1)];
}
