// What the preset takes to build each specialised workload once warm, and to give up on a runaway input when cold.
import { costOf } from './harness/cost';
import type { Settings } from './harness/suite';
import { startTable } from './harness/table';
import { workloadsIn, writeScratch } from './harness/workloads';
import { RUNAWAY_PROGRAMS } from './runaway/programs';

const WARM_RUNS = 9;

export default function specializeCost({ only }: Settings): void {
  const printRow = startTable('whole transform', 'ms', 'peak MB');
  const measure = (name: string, file: string, runs: number): void => {
    const cost = costOf(file, 'residuum', runs);
    printRow(name, cost.milliseconds.toFixed(0), cost.megabytes.toFixed(0));
  };
  for (const { name, source } of ['specialize', 'specialize-more'].flatMap((folder) => workloadsIn(folder, only)))
    measure(name, source, WARM_RUNS);
  for (const { name, source } of RUNAWAY_PROGRAMS)
    if (only.test(name)) measure(name, writeScratch('runaway.mjs', source), 1);
}
