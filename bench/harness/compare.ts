import type { Settings } from './suite';
import { startTable } from './table';
import { geometricMean, SIZES, speedUps, timeVariants } from './timing';
import { workloadsIn, writeOptimized } from './workloads';

/** Times each workload of a folder as written, as optimised and as rewritten by hand. */
export function compareWorkloads(folder: string, { only, pureGetters }: Settings): void {
  const workloads = workloadsIn(folder, only);
  if (workloads.length === 0) return console.log(`No workload matches ${only}.`);
  const sizes = SIZES.map((size) => `n=${size}`);
  const printRow = startTable('speed-up over the source', ...sizes, 'mean', 'by hand', 'share');
  const rows = workloads.map(({ name, source, reference }) => {
    const [before, ours, rewritten] = timeVariants(source, [source, writeOptimized(source, pureGetters), reference]);
    const gains = speedUps(before, ours);
    const gain = geometricMean(gains);
    const byHand = geometricMean(speedUps(before, rewritten));
    // Beating one reference does not make up for missing another.
    const share = Math.min(1, gain / byHand);
    printRow(name, ...gains, gain, byHand, share);
    return [...gains, gain, byHand, share];
  });
  const columns = rows[0]?.map((_, column) => rows.map((row) => row[column] ?? NaN)) ?? [];
  printRow('geometric mean', ...columns.map(geometricMean));
}
