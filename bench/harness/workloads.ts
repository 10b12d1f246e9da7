import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { transformSync } from '@babel/core';
import type { Options } from '@residuum/preset';
import preset from '../../packages/preset/src/babel';

export const BENCH = join(__dirname, '..');
export const WORKLOADS = join(BENCH, 'workloads');

/** A module that exports `input(size)` and `run(input)`, and `buildsText` if `run` returns strings that it built. */
export interface Workload {
  readonly name: string;
  readonly source: string;
  /** The same job rewritten by hand. It exports `run`. */
  readonly reference: string;
}

export function workloadsIn(folder: string, only: RegExp): Workload[] {
  return readdirSync(join(WORKLOADS, folder))
    .flatMap((file) => /^([^.]+)\.mjs$/.exec(file)?.[1] ?? [])
    .filter((name) => only.test(name))
    .map((name) => ({
      name,
      source: join(WORKLOADS, folder, `${name}.mjs`),
      reference: join(WORKLOADS, folder, `${name}.reference.mjs`),
    }));
}

/** A new folder that goes when the process ends. Files in it can import the project's dependencies. */
export function scratchFolder(): string {
  const parent = join(BENCH, '../.scratch');
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, 'bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  return folder;
}

let scratch: string | undefined;

/** Writes a module to a scratch folder, and returns its path. */
export function writeScratch(name: string, code: string): string {
  const path = join(mkdtempSync(join((scratch ??= scratchFolder()), 'variant-')), name);
  writeFileSync(path, code);
  return path;
}

/** Puts a file through the preset, and returns the path of the result. */
export function writeOptimized(filename: string, pureGetters = false, options: Options = {}): string {
  const result = transformSync(readFileSync(filename, 'utf8'), {
    filename,
    presets: [[preset, options]],
    assumptions: { pureGetters },
    babelrc: false,
    configFile: false,
  });
  return writeScratch(basename(filename), result?.code ?? '');
}
