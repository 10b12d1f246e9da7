// What the built preset adds to a build. Each measurement has a process of its own.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { REAL_FILES, SITES } from './build-cost/inputs';
import { costOf, costsInTurns, type Cost } from './harness/cost';
import type { Settings } from './harness/suite';
import { startTable } from './harness/table';
import { BENCH, writeScratch } from './harness/workloads';

const SITE_COUNTS = [500, 5000] as const;
const [MIN_RUNS, MAX_RUNS] = [3, 40];
/** Small files run more often, until about this much source has gone through. */
const BYTES_PER_MEASUREMENT = 2e6;

const whole = (value: number): string => value.toFixed(0);
const matching = <T>(only: RegExp, table: Record<string, T>) =>
  Object.entries(table).filter(([name]) => only.test(name));

function realFiles(only: RegExp): void {
  const ratios = ['time', 'memory', 'time beside preset-react'];
  const printRow = startTable('against Babel with no plugin', 'kB', 'Babel ms', 'Babel MB', 'sites', ...ratios);
  for (const name of REAL_FILES.filter((file) => only.test(file))) {
    const file = join(BENCH, '../node_modules', name);
    const { size } = statSync(file);
    const runs =
      size > BYTES_PER_MEASUREMENT ? 1 : Math.min(MAX_RUNS, MIN_RUNS + Math.floor(BYTES_PER_MEASUREMENT / size));
    const [bare, ours] = costsInTurns(file, 'none', 'residuum', runs);
    // Another plugin needs Babel's scopes rebuilt and its walk run, which Residuum alone does not.
    const [react, both] = costsInTurns(file, 'react', 'residuum and react', runs);
    const facts = [size / 1000, bare.milliseconds, bare.megabytes, ours.applied].map(whole);
    printRow(
      name,
      ...facts,
      ours.milliseconds / bare.milliseconds,
      ours.megabytes / bare.megabytes,
      both.milliseconds / react.milliseconds,
    );
  }
}

function scaling(only: RegExp): void {
  const printRow = startTable('ten times the sites', ...SITE_COUNTS.map((count) => `${count}: ms`), 'applied', 'ratio');
  for (const [name, { prelude = '', site }] of matching(only, SITES)) {
    const costWith = (count: number): Cost => {
      const source = [prelude, ...Array.from({ length: count }, (_, n) => site(n))].join('\n');
      return costOf(writeScratch('sites.mjs', source), 'residuum', MIN_RUNS);
    };
    const [few, many] = [costWith(SITE_COUNTS[0]), costWith(SITE_COUNTS[1])];
    printRow(
      name,
      ...[few.milliseconds, many.milliseconds, many.applied].map(whole),
      many.milliseconds / few.milliseconds,
    );
  }
}

export default function buildCost({ only }: Settings): void {
  for (const section of [realFiles, scaling]) section(only);
}
