// Unmodified packages from npm, called with `/* @specialize */` and built by the command line.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import manifest from '../package.json';
import type { Settings } from './harness/suite';
import { startTable } from './harness/table';
import { geometricMean, SIZES, speedUps, timeVariants } from './harness/timing';
import { BENCH, scratchFolder } from './harness/workloads';

const CALLERS = join(BENCH, 'libraries');
const COMMAND = join(BENCH, '..', manifest.bin.residuum);

export default function libraries({ only }: Settings): void {
  const built = scratchFolder();
  execFileSync(process.execPath, [COMMAND, 'build', CALLERS, '--out-dir', built], { stdio: 'inherit' });
  const printRow = startTable('speed-up over the plain call', ...SIZES.map((size) => `n=${size}`), 'mean');
  for (const file of readdirSync(CALLERS).filter((name) => only.test(name))) {
    const source = join(CALLERS, file);
    const gains = speedUps(...timeVariants(source, [source, join(built, file)]));
    printRow(parse(file).name, ...gains, geometricMean(gains));
  }
}
