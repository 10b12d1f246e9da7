import { chmodSync, copyFileSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { displayPath } from '@residuum/host';
import { UsageError } from './messages';

/** The same for every name of a file, through links and on disks that ignore case. */
function identityOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

export function refuseToOverwrite(inputs: readonly string[], targets: readonly string[], remedy: string): void {
  const identities = new Set(inputs.map(identityOf));
  const clash = targets.find((target) => identityOf(target) && identities.has(identityOf(target)));
  if (clash) throw new UsageError(`Refusing to overwrite the input ${displayPath(clash)}. ${remedy}`);
}

/** The file appears whole, or not at all. */
function replace(path: string, fill: (temporary: string) => void): void {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    fill(temporary);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** `original` lends its permissions, so that a script stays executable. */
export function writeWhole(path: string, text: string, original?: string): void {
  replace(path, (temporary) => {
    writeFileSync(temporary, text);
    if (original) chmodSync(temporary, statSync(original).mode);
  });
}

export const copyWhole = (from: string, to: string): void => replace(to, (temporary) => copyFileSync(from, temporary));
