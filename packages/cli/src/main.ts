#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import { PASS_NAMES } from '@residuum/core';
import { description, version } from '../../../package.json';
import { build } from './build';
import { census } from './census';
import { explain } from './explain';
import { isUsersFault, say, UsageError } from './messages';

const EXIT_CODES = `
Exit codes:
  0  every file was processed
  1  a file could not be read, parsed or written, or --strict found an annotation that did nothing
  2  the command line was wrong, or a path does not exist`;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const program = new Command('residuum')
  .description(description)
  .version(version, '-v, --version')
  .showHelpAfterError('Run `residuum --help` for usage.')
  .addHelpText('afterAll', EXIT_CODES)
  .exitOverride();

function readingCommand(name: string, summary: string): Command {
  return program
    .command(name)
    .description(summary)
    .argument('<path...>', 'files and folders')
    .option('--include <glob>', 'look only at the files that match (repeatable)', collect)
    .option('--exclude <glob>', 'leave the files that match alone (repeatable)', collect)
    .option('--pure-getters', 'assume that property reads and coercions have no effects')
    .option('--no-scripts', 'no file runs as a classic <script>, so top-level names are private');
}

function optimizingCommand(name: string, summary: string): Command {
  const command = readingCommand(name, summary)
    .option('--strict', 'fail on an annotation that does nothing')
    .option('--no-follow-imports', 'keep every pass within one file');
  for (const pass of PASS_NAMES) command.option(`--no-${pass}`, `turn the ${pass} pass off`);
  return command;
}

optimizingCommand('build', 'write an optimised copy of a tree, with source maps')
  .requiredOption('-d, --out-dir <dir>', 'the folder to write')
  .option('--no-source-maps', 'write no .map files')
  .option('-q, --quiet', 'print only warnings and errors')
  .action(build);

optimizingCommand('explain', 'show what happens at every site, and why')
  .addOption(new Option('--pass <name>', 'show only this pass').choices(PASS_NAMES))
  .addOption(new Option('--status <status>', 'show only these sites').choices(['applied', 'declined', 'failed']))
  .option('--json', 'print JSON')
  .option('--html <file>', 'write a page with source and output side by side')
  .action(explain);

readingCommand('census', 'count the expressions whose values are ignored')
  .option('--json', 'print JSON')
  .action(census);

// The reader went away, as `head` does.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  program.parse();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (!isUsersFault(error)) throw error;
  else {
    say(`error: ${error.message}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
