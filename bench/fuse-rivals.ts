// Other ways to speed up a chain, beside ours, and what is left when a guard or a check fails.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { transformSync } from '@babel/core';
import type { Settings } from './harness/suite';
import { startTable, type Cell } from './harness/table';
import { geometricMean, SIZES, speedUps, timeVariants } from './harness/timing';
import { BENCH, workloadsIn, writeOptimized, writeScratch } from './harness/workloads';

/** Holds WORKLOAD.RIVAL.mjs, and the workloads that miss the fast path or gain least on it. */
const RIVALS = join(BENCH, 'rivals/fuse');
const MISSES = ['typed-array', 'subclass', 'failed-check', 'selective-filter'];
const HAS_ITERATOR_HELPERS = 'toArray' in [].values();

function writeWithPlugin(filename: string, plugin: string): string {
  const options = { filename, plugins: [require.resolve(plugin)], babelrc: false, configFile: false };
  return writeScratch(basename(filename), transformSync(readFileSync(filename, 'utf8'), options)?.code ?? '');
}

/** A rival may fail to compile a workload, or change its result. */
function orFailure(measure: () => number): Cell {
  try {
    return measure();
  } catch {
    return 'fails';
  }
}

function compareRivals({ only, pureGetters }: Settings): void {
  const printRow = startTable(
    'mean speed-up over the source',
    'residuum',
    'faster.js',
    'loop-optimizer',
    'lodash',
    'iterators',
  );
  for (const { name, source } of workloadsIn('fuse', only)) {
    const gain = (variant: string, generatesCode = false): number =>
      geometricMean(speedUps(...timeVariants(source, [source, variant], generatesCode)));
    printRow(
      name,
      gain(writeOptimized(source, pureGetters)),
      orFailure(() => gain(writeWithPlugin(source, 'faster.js'))),
      orFailure(() => gain(writeWithPlugin(source, 'babel-plugin-loop-optimizer'))),
      gain(join(RIVALS, `${name}.lodash.mjs`), true),
      HAS_ITERATOR_HELPERS ? gain(join(RIVALS, `${name}.iterators.mjs`)) : 'absent',
    );
  }
}

/** These differences are smaller than the noise of a few rounds. */
const CLOSE_ROUNDS = 12;

function timeMisses({ only, pureGetters }: Settings): void {
  const printRow = startTable('speed-up in the worst cases', ...SIZES.map((size) => `n=${size}`), 'mean');
  for (const name of MISSES.filter((miss) => only.test(miss))) {
    const source = join(RIVALS, `${name}.mjs`);
    const gains = speedUps(...timeVariants(source, [source, writeOptimized(source, pureGetters)], false, CLOSE_ROUNDS));
    printRow(name, ...gains, geometricMean(gains));
  }
}

export default function fuseRivals(settings: Settings): void {
  compareRivals(settings);
  timeMisses(settings);
}
