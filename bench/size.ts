import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { transformSync } from '@babel/core';
import { minify } from 'terser';
import type { Suite } from './harness/suite';
import { startTable } from './harness/table';

const ROOT = join(__dirname, '..');

/** The unminified build that each package ships. */
const FILES: Readonly<Record<string, string>> = {
  '@babel/parser': 'lib/index.js',
  immutable: 'dist/immutable.es.js',
  lodash: 'lodash.js',
  mobx: 'dist/mobx.esm.js',
  '@vue/runtime-core': 'dist/runtime-core.cjs.js',
};

async function sizesOf(source: string, isModule: boolean, passes: boolean): Promise<[number, number]> {
  const options = { narrow: passes, strip: passes, specialize: false, fuse: false, lazy: false };
  const compiled = transformSync(source, {
    filename: isModule ? 'index.mjs' : 'index.cjs',
    sourceType: isModule ? 'module' : 'script',
    presets: [[join(ROOT, 'dist/babel.cjs'), options]],
    babelrc: false,
    configFile: false,
    compact: false,
  });
  const { code = '' } = await minify(compiled?.code ?? '', { module: isModule, toplevel: true });
  return [Buffer.byteLength(code), gzipSync(code, { level: 9 }).length];
}

/** Bytes after terser, without and with Narrow and Strip before it. */
const size: Suite = async ({ only }) => {
  const printRow = startTable(
    'bytes after terser',
    'minified',
    'with both',
    'change',
    'gzipped',
    'with both',
    'change',
  );
  for (const [name, file] of Object.entries(FILES).filter(([name]) => only.test(name))) {
    const source = readFileSync(join(ROOT, 'node_modules', name, file), 'utf8');
    const isModule = /\.esm?\.js$/.test(file);
    const [minified, gzipped] = await sizesOf(source, isModule, false);
    const [minifiedAfter, gzippedAfter] = await sizesOf(source, isModule, true);
    const cells = [minified, minifiedAfter, minifiedAfter - minified, gzipped, gzippedAfter, gzippedAfter - gzipped];
    printRow(name, ...cells.map(String));
    // Shorter code can repeat itself less, so gzip may move a byte either way.
    if (minifiedAfter > minified) process.exitCode = 1;
  }
};

export default size;
