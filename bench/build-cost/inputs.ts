/** Files of node_modules, from 25 kB to 9 MB. */
export const REAL_FILES = [
  'mustache/mustache.js',
  'commander/lib/command.js',
  'immutable/dist/immutable.js',
  'lodash/lodash.js',
  'prettier/index.mjs',
  'terser/dist/bundle.min.js',
  'typescript/lib/typescript.js',
];

const POWER = '/* @specialize n */ function power(x, n) { return n === 0 ? 1 : x * power(x, n - 1); }';

/** For each pass, what a file needs once, and the code of its nth site. */
export const SITES: Record<string, { prelude?: string; site: (n: number) => string }> = {
  specialize: { prelude: POWER, site: (n) => `export const f${n} = (x) => power(x, ${n % 7}) + ${n};` },
  'specialize, all different': {
    prelude: '/* @specialize key */ function pick(row, key) { return row[key.toUpperCase()]; }',
    site: (n) => `export const f${n} = (row) => pick(row, 'key${n}');`,
  },
  fuse: { site: (n) => `export const f${n} = (rows) => rows.filter((row) => row.a > ${n}).map((row) => row.b);` },
  narrow: {
    site: (n) =>
      `export function f${n}(x) { if (typeof x !== 'string') return ${n}; return typeof x === 'string' ? x : 0; }`,
  },
  strip: { site: (n) => `export function f${n}(x) { const unused = [x, ${n}]; [g(x), ${n}]; return x; }` },
  lazy: { site: (n) => `export function f${n}(x) { /* @lazy */ const y = g(x, ${n}); return x ? y : 0; }` },
};
