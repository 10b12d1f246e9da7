// The project's own files are the work. Each script prints one line for each result.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = process.argv[2];

const FOLDERS = ['packages', 'bench', 'docs', 'examples', 'fixtures', 'test'];

/** At most `limit` of the files whose path matches, evenly spread. */
export function ownFiles(pattern, limit = Infinity) {
  const paths = FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)),
  )
    .filter((path) => pattern.test(path) && !/\b(node_modules|dist)\b/.test(path))
    .sort();
  const stride = Math.max(1, Math.ceil(paths.length / limit));
  return paths
    .filter((_, index) => index % stride === 0)
    .map((path) => ({ path, text: readFileSync(join(ROOT, path), 'utf8') }));
}

const encode = (_, value) => {
  if (value instanceof Map || value instanceof Set) return [...value];
  return ['bigint', 'undefined', 'symbol', 'function'].includes(typeof value) ? typeof value : value;
};

/** Prints a digest of what some work gives. A failure ends the script. */
export async function record(label, work) {
  const result = JSON.stringify(await work(), encode);
  console.log(`${label}\t${createHash('sha256').update(result).digest('hex')}`);
}

/** For work on bad input, where an error is a result too. The engine's own wording is outside the promise. */
export async function outcomeOf(work) {
  try {
    return await work();
  } catch (error) {
    return error instanceof TypeError || error instanceof RangeError ? error.name : error.message;
  }
}

export const firstHalf = (text) => text.slice(0, text.length / 2);
