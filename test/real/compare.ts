import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Site } from '@residuum/core';
import { optimize } from '../support/transform';
import { markCalls } from './marks';
import { PACKAGES } from './packages';

const ROOT = join(__dirname, '../..');
const WORK = join(__dirname, 'work');

export interface Setup {
  readonly preset?: object;
  /** Real code has no annotations, so only this gives the specialiser work. */
  readonly marksCalls?: boolean;
}

export interface Comparison {
  readonly files: number;
  readonly sites: Site[];
  /** How many results the work gave. */
  readonly results: number;
  /** The labels of those that the optimised copy got wrong. */
  readonly differences: string[];
}

/** Copies a package and optimises the copy. Returns the sites of each file. */
function installOptimized(name: string, selected: RegExp, folder: string, { preset, marksCalls }: Setup): Site[][] {
  const copy = join(folder, 'node_modules', name);
  cpSync(join(ROOT, 'node_modules', name), copy, { recursive: true });
  const { type } = JSON.parse(readFileSync(join(copy, 'package.json'), 'utf8'));
  const files = readdirSync(copy, { recursive: true, encoding: 'utf8' }).map((file) => file.replaceAll(sep, '/'));
  return files
    .filter((file) => selected.test(file))
    .map((file) => {
      const filename = `${name}/${type === 'module' ? file : file.replace(/\.js$/, '.cjs')}`;
      const source = readFileSync(join(copy, file), 'utf8');
      const { code, sites } = optimize(marksCalls ? markCalls(source) : source, { filename, preset });
      writeFileSync(join(copy, file), code);
      return sites;
    });
}

function resultsOf(script: string): string[] {
  const printed = execFileSync(process.execPath, [script, ROOT], { encoding: 'utf8', maxBuffer: Infinity });
  return printed.trimEnd().split('\n');
}

/** Gives a package and its optimised copy the same work. The copy stays in .scratch if they differ. */
export function compareRealPackage(name: string, setup: Setup = {}): Comparison {
  mkdirSync(join(ROOT, '.scratch'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, '.scratch', `real-${name}-`));
  const perFile = Object.entries(PACKAGES[name].files).flatMap(([installed, selected]) =>
    installOptimized(installed, selected, folder, setup),
  );
  // Beside the copies, the same script imports them instead of the originals.
  cpSync(WORK, folder, { recursive: true });
  const [before, after] = [WORK, folder].map((home) => resultsOf(join(home, `${name}.mjs`)));
  const differences = [...before, 'the end']
    .filter((line, index) => line !== (after[index] ?? 'the end'))
    .map((line) => line.split('\t')[0]);
  if (differences.length === 0) rmSync(folder, { recursive: true });
  return { files: perFile.length, sites: perFile.flat(), results: before.length, differences };
}
