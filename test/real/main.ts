// npm run test:real -- [--specialize] [PACKAGE…]
import { Argument, Command } from 'commander';
import { PASS_NAMES } from '@residuum/core';
import { startTable } from '../../bench/harness/table';
import { builtPreset } from '../support/built';
import { compareRealPackage } from './compare';
import { PACKAGES } from './packages';

function compareAll(names: string[], { specialize }: { specialize?: boolean }) {
  const printRow = startTable('sites rewritten', 'files', ...PASS_NAMES, 'results', 'differing');
  for (const name of names) {
    const { files, sites, results, differences } = compareRealPackage(name, {
      preset: builtPreset,
      marksCalls: specialize,
    });
    const applied = sites.filter(({ status }) => status === 'applied');
    const counts = PASS_NAMES.map((pass) => applied.filter((site) => site.pass === pass).length);
    printRow(name, ...[files, ...counts, results, differences.length].map(String));
    for (const label of differences.slice(0, 5)) console.error(`  differs: ${label}`);
    if (applied.length === 0) console.error('  Nothing was rewritten, so this proves nothing.');
    if (differences.length > 0 || applied.length === 0) process.exitCode = 1;
  }
}

new Command('npm run test:real --')
  .addArgument(new Argument('[packages...]').choices(Object.keys(PACKAGES)).default(Object.keys(PACKAGES)))
  .option('--specialize', 'mark every call that has a literal argument')
  .action(compareAll)
  .parse();
