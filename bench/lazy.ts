import { deepStrictEqual } from 'node:assert';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Suite } from './harness/suite';
import { startTable } from './harness/table';
import { geometricMean, speedUps, timeVariants } from './harness/timing';
import { BENCH, writeOptimized } from './harness/workloads';

const VALUES = ['one-place', 'branches', 'in-a-loop'];
const AWAIT_RUNS = 5;

interface Awaits {
  readonly DELAYS: number[];
  run(): Promise<unknown>;
}

const pathOf = (name: string): string => join(BENCH, 'lazy', `${name}.mjs`);
const load = (path: string): Promise<Awaits> => import(pathToFileURL(path).href);

/** The source as written is the eager code, since the annotation is only a comment. */
function compareValues(names: readonly string[], pureGetters: boolean): void {
  const printRow = startTable('a value that is always read', 'lazy / eager', 'closure / lazy');
  for (const name of names) {
    const source = pathOf(name);
    const [eager, lazy, closure] = timeVariants(source, [
      source,
      writeOptimized(source, pureGetters),
      pathOf(`${name}.closure`),
    ]);
    printRow(name, geometricMean(speedUps(lazy, eager)), geometricMean(speedUps(closure, lazy)));
  }
}

async function fastestRun({ run }: Awaits): Promise<number> {
  let fastest = Infinity;
  for (let count = 0; count < AWAIT_RUNS; count++) {
    const start = performance.now();
    await run();
    fastest = Math.min(fastest, performance.now() - start);
  }
  return fastest;
}

async function compareAwaits(): Promise<void> {
  const source = pathOf('awaits');
  const [written, optimized] = [await load(source), await load(writeOptimized(source))];
  deepStrictEqual(await optimized.run(), await written.run());
  const printRow = startTable('milliseconds', 'as written', '@concurrent', 'slowest await');
  printRow('three awaits', await fastestRun(written), await fastestRun(optimized), Math.max(...written.DELAYS));
}

const suite: Suite = async ({ only, pureGetters }) => {
  const names = VALUES.filter((name) => only.test(name));
  if (names.length > 0) compareValues(names, pureGetters);
  if (only.test('three awaits')) await compareAwaits();
};

export default suite;
