// npm run fuzz -- [--runs N] [--seed S] [--generator G] [--file PATH]
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { PASS_NAMES } from '@residuum/core';
import { builtPreset } from '../support/built';
import { optimize } from '../support/transform';
import { describeFailure, fuzz, judge, type Optimizer, type Summary } from './differential';
import { GENERATORS, type GeneratorName, type Program } from './programs';

const BATCH = 500;

const optimizerWith =
  (options: object): Optimizer =>
  ({ source, filename }) =>
    optimize(source, { filename, options, preset: builtPreset });
const optimizer = optimizerWith({});

function wholeNumber(text: string) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

/** The passes without which the fault goes away. */
const suspects = (program: Program) =>
  PASS_NAMES.filter((pass) => !judge(program, optimizerWith({ [pass]: false })).fault);

function report(failure: NonNullable<Summary['failure']>, origin: string) {
  console.log(`\n==== ${origin}; needs ${suspects(failure.program).join(', ') || 'no one pass'}`);
  console.log(describeFailure(failure));
  process.exitCode = 1;
}

function checkFile(path: string) {
  const program = { source: readFileSync(path, 'utf8'), filename: basename(path) };
  const verdict = judge(program, optimizer);
  if (verdict.fault) report({ program, verdict }, path);
  else console.log(verdict.skipped ? `Not compared: ${verdict.skipped}` : `${verdict.code}\n\nNo difference.`);
}

function runGenerator(generator: GeneratorName, runs: number, firstSeed: number, maxFaults: number) {
  const total = { compared: 0, skipped: 0, faults: 0 };
  const rewritten = new Map(PASS_NAMES.map((pass) => [pass, 0]));
  for (let seed = firstSeed, left = runs; left > 0 && total.faults < maxFaults; seed++) {
    const summary = fuzz(generator, optimizer, { seed, numRuns: Math.min(BATCH, left) });
    left -= summary.compared + summary.skipped;
    total.compared += summary.compared;
    total.skipped += summary.skipped;
    for (const [pass, count] of rewritten) rewritten.set(pass, count + (summary.rewritten[pass] ?? 0));
    if (!summary.failure) continue;
    total.faults++;
    report(summary.failure, `--generator ${generator} --seed ${seed}`);
  }
  const counts = [...rewritten].map(([pass, count]) => `${pass} ${count}`).join(', ');
  console.log(`${generator}: ${total.compared} compared, ${total.skipped} skipped, ${total.faults} faults`);
  console.log(`  programs rewritten by ${counts}`);
}

// The plugin warns of an internal error each time shrinking meets it. The report shows it once.
console.warn = () => {};
// Mapping every stack trace that Babel captures would take a fifth of the run.
process.setSourceMapsEnabled(false);

new Command('npm run fuzz --')
  .option('--runs <count>', 'programs in all', wholeNumber, 10_000)
  .option('--seed <number>', 'the first seed', wholeNumber, Date.now() % 1e9)
  .addOption(new Option('--generator <name>', 'use this one alone').choices(Object.keys(GENERATORS)))
  .option('--faults <count>', 'stop a generator after this many faults', wholeNumber, 1)
  .option('--file <path>', 'compare this one program instead')
  .action(({ runs, seed, generator, faults, file }) => {
    if (file) return checkFile(file);
    const generators = generator ? [generator] : Object.keys(GENERATORS);
    console.log(`seed ${seed}`);
    for (const name of generators) runGenerator(name, Math.ceil(runs / generators.length), seed, faults);
  })
  .parse();
