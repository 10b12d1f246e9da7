// npm run bench -- [SUITE…] [--only REGEXP] [--pure-getters]
// A suite is a folder of bench/workloads, or a file bench/NAME.ts whose default export runs it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Argument, Command } from 'commander';
import { compareWorkloads } from './compare';
import type { Settings, Suite } from './suite';
import { BENCH, WORKLOADS } from './workloads';

const folders = readdirSync(WORKLOADS);
const scripts = readdirSync(BENCH).flatMap((file) => /^(.*)\.ts$/.exec(file)?.[1] ?? []);

async function runSuite(name: string, settings: Settings): Promise<void> {
  console.log(`\n${name} (Node ${process.versions.node}${settings.pureGetters ? ', pureGetters' : ''})`);
  if (!scripts.includes(name)) return compareWorkloads(name, settings);
  const script: { default: Suite } = await import(pathToFileURL(join(BENCH, `${name}.ts`)).href);
  await script.default(settings);
}

void new Command('npm run bench --')
  .addArgument(
    new Argument('[suites...]', 'what to measure')
      .choices([...new Set([...folders, ...scripts])].sort())
      .default(['specialize', 'fuse']),
  )
  .option('--only <regexp>', 'measure the rows whose name matches', (text) => new RegExp(text), /(?:)/)
  .option('--pure-getters', "optimise with Babel's pureGetters assumption", false)
  .action(async (suites: string[], settings: Settings) => {
    for (const name of suites) await runSuite(name, settings);
  })
  .parseAsync();
