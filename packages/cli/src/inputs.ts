import { statSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { UsageError } from './messages';

export interface Inputs {
  /** Every file under the given paths: absolute, and in the same order on every system. */
  readonly files: readonly string[];
  /** Those of the given paths that are folders. */
  readonly folders: readonly string[];
  /** The deepest folder that holds them all. */
  readonly root: string;
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function commonFolder([first = '', ...rest]: readonly string[]): string {
  let root = first;
  while (root !== dirname(root) && !rest.every((folder) => isWithin(root, folder))) root = dirname(root);
  return root;
}

const filesIn = (folder: string): string[] =>
  globSync('**', { cwd: folder, dot: true, ignore: ['**/node_modules/**', '**/.git/**'] }).map((name) =>
    resolve(folder, name),
  );

export function findInputs(paths: readonly string[]): Inputs {
  const given = paths.map((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new UsageError(`${path} does not exist.`);
    if (!stats.isDirectory() && !stats.isFile()) throw new UsageError(`${path} is neither a file nor a folder.`);
    return { path: resolve(path), isFolder: stats.isDirectory() };
  });
  return {
    files: [...new Set(given.flatMap(({ path, isFolder }) => (isFolder ? filesIn(path) : [path])))].sort(),
    folders: given.filter(({ isFolder }) => isFolder).map(({ path }) => path),
    root: commonFolder(given.map(({ path, isFolder }) => (isFolder ? path : dirname(path)))),
  };
}
