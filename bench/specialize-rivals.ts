// Libraries that get their speed from `new Function`, beside the specialised interpreter for the same job.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from './harness/suite';
import { startTable } from './harness/table';
import { geometricMean, SIZES, speedUps, timeVariants } from './harness/timing';
import { BENCH, workloadsIn, writeOptimized } from './harness/workloads';

/** Holds WORKLOAD.RIVAL.mjs. */
const RIVALS = join(BENCH, 'rivals/specialize');

export default function specializeRivals({ only, pureGetters }: Settings): void {
  const printRow = startTable('our speed-up over the rival', ...SIZES.map((size) => `n=${size}`), 'mean');
  for (const { name, source } of workloadsIn('specialize', only)) {
    const rivals = readdirSync(RIVALS).filter((file) => file.startsWith(`${name}.`));
    for (const file of rivals) {
      const gains = speedUps(...timeVariants(source, [join(RIVALS, file), writeOptimized(source, pureGetters)], true));
      printRow(`${name}: ${file.split('.')[1]}`, ...gains, geometricMean(gains));
    }
  }
}
