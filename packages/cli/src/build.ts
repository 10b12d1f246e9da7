import { existsSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { countOf, displayPath, relativeTo, Summary, warningsFor, type Output } from '@residuum/host';
import { findInputs, isWithin, type Inputs } from './inputs';
import { forEachFile, say, showProgress, UsageError } from './messages';
import { copyWhole, refuseToOverwrite, writeWhole } from './outputs';
import { optimizerFor, readSourceFile, sourcesAmong, type OptimizingFlags } from './project';

interface BuildFlags extends OptimizingFlags {
  readonly outDir: string;
  readonly sourceMaps: boolean;
  readonly quiet?: boolean;
}

/** Tells earlier output from the user's own files, where the output folder is inside an input. */
const MARKER = '.residuum-output';
const REMEDY = 'Choose another --out-dir.';

const realPathOf = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));

/** The inputs apart from what an earlier build wrote among them. */
function withoutEarlierOutput(inputs: Inputs, outDir: string): Inputs {
  if (!existsSync(join(outDir, MARKER))) return inputs;
  const real = realpathSync(outDir);
  if (inputs.folders.some((folder) => isWithin(real, realpathSync(folder)))) return inputs;
  return { ...inputs, files: inputs.files.filter((path) => !isWithin(real, realpathSync(path))) };
}

function writeOutput(source: string, target: string, { code, map }: Output, withMap: boolean): void {
  if (!withMap) return writeWhole(target, code, source);
  const name = basename(target);
  writeWhole(`${target}.map`, JSON.stringify({ ...relativeTo(dirname(target), map), file: name }));
  try {
    writeWhole(target, `${code}//# sourceMappingURL=${encodeURIComponent(name)}.map\n`, source);
  } catch (error) {
    rmSync(`${target}.map`);
    throw error;
  }
}

export function build(paths: string[], flags: BuildFlags): void {
  const outDir = resolve(flags.outDir);
  if (statSync(outDir, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UsageError(`${flags.outDir} is not a folder. ${REMEDY}`);
  const inputs = withoutEarlierOutput(findInputs(paths), outDir);
  const sources = sourcesAmong(inputs, flags);
  const targetOf = (path: string): string => join(outDir, relative(inputs.root, path));
  const targets = [...inputs.files.map(targetOf), ...sources.map((path) => `${targetOf(path)}.map`)];
  refuseToOverwrite(inputs.files, targets, REMEDY);
  if (inputs.folders.some((folder) => isWithin(realpathSync(folder), realPathOf(outDir)))) markAsOutput(outDir);

  const optimize = optimizerFor(flags, false);
  const summary = new Summary();
  const rest = new Set(inputs.files);
  const errors = forEachFile(sources, (path, index) => {
    if (!flags.quiet) showProgress(index + 1, sources.length, displayPath(path));
    rest.delete(path);
    const { output, sites } = optimize(readSourceFile(path, flags));
    for (const warning of warningsFor(sites)) say(`warning: ${warning}`);
    if (!output || !flags.sourceMaps) rmSync(`${targetOf(path)}.map`, { force: true });
    if (!output) copyWhole(path, targetOf(path));
    else {
      writeOutput(path, targetOf(path), output, flags.sourceMaps);
      rest.delete(`${path}.map`);
    }
    summary.add(sites);
  });
  const failures = errors.length + forEachFile([...rest], (path) => copyWhole(path, targetOf(path))).length;
  if (failures > 0) say(`${summary}; ${countOf(failures, 'file')} failed`);
  else if (!flags.quiet) say(`${summary}; wrote ${displayPath(outDir)}`);
}

function markAsOutput(outDir: string): void {
  if (existsSync(join(outDir, MARKER))) return;
  if (existsSync(outDir) && readdirSync(outDir).length > 0)
    throw new UsageError(`${displayPath(outDir)} is part of the input, and already holds files. ${REMEDY}`);
  writeWhole(join(outDir, MARKER), 'This folder is written by `residuum build`, which does not read it as input.\n');
}
