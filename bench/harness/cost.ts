import { inOwnProcess } from './timing';

export interface Cost {
  readonly milliseconds: number;
  /** The peak of the whole process. */
  readonly megabytes: number;
  readonly applied: number;
}

type Setup = 'none' | 'residuum' | 'preset-env' | 'react' | 'residuum and react';

/** What Babel takes for one file, in a process of its own. */
export const costOf = (file: string, setup: Setup, runs: number): Cost =>
  inOwnProcess('transform-cost.mjs', [file, setup, String(runs)], ['--max-old-space-size=8192']);
