import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PASS_NAMES, type PassName } from '@residuum/core';
import { displayPath, isSourcePath, nodeResolver, Optimizer, patternFilter, readSource } from '@residuum/host';
import type { Result, SourceFile } from '@residuum/host';
import type { Inputs } from './inputs';
import { UsageError } from './messages';

export interface ReadingFlags {
  readonly include?: string[];
  readonly exclude?: string[];
  readonly pureGetters?: boolean;
  readonly scripts: boolean;
}

export interface OptimizingFlags extends ReadingFlags, Readonly<Record<PassName, boolean>> {
  readonly strict?: boolean;
  readonly followImports: boolean;
}

/** The inputs to look at. One in node_modules is there only because it was asked for. */
export function sourcesAmong({ files, root }: Inputs, { include, exclude }: ReadingFlags): string[] {
  const matches = patternFilter(include, exclude);
  const sources = files.filter((path) => isSourcePath(path) && matches(path));
  if (sources.length === 0) throw new UsageError(`Found no JavaScript or TypeScript file in ${displayPath(root)}.`);
  return sources;
}

function isInModulePackage(folder: string): boolean {
  const manifest = join(folder, 'package.json');
  if (existsSync(manifest)) return /"type"\s*:\s*"module"/.test(readFileSync(manifest, 'utf8'));
  return folder !== dirname(folder) && isInModulePackage(dirname(folder));
}

export function readSourceFile(path: string, { scripts }: ReadingFlags): SourceFile {
  return { path, source: readSource(path), mayBeScript: scripts && !isInModulePackage(dirname(path)) };
}

export function optimizerFor(flags: OptimizingFlags, sizes: boolean): (file: SourceFile) => Result {
  const { strict, followImports, pureGetters } = flags;
  const passes = Object.fromEntries(PASS_NAMES.map((pass) => [pass, flags[pass]]));
  const options = { ...passes, strict, followImports, sizes, assumptions: { pureGetters } };
  const optimizer = new Optimizer(options, { followSourceMap: true, silenceTypeChecker: true });
  const resolve = nodeResolver();
  return (file) => optimizer.optimize(file, resolve);
}
