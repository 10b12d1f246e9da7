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

const specializing = (body: string, argument = '1'): string =>
  `/* @specialize n */ function work(n, x) { ${body} }\nexport const run = (x) => work(${argument}, x);`;

/** Programs whose static work does not end, or would fill the memory. */
export const RUNAWAYS: Record<string, string> = {
  'endless loop': specializing('while (n > 0) n++; return x;'),
  'endless recursion': specializing('return work(n + 1, x) + x;'),
  'endless unrolling': specializing('for (let i = n; ; i++) if (x(i)) return i;'),
  'branching recursion': specializing('return n === 0 ? x() : work(n - 1, x) + work(n - 1, x);', '60'),
  'growing state': specializing('return x() ? work([n, n], x) : n;'),
  'doubling string': specializing("let text = 'ab'; for (let i = 0; i < n; i++) text += text; return text + x;", '60'),
  'huge string': specializing("return 'ab'.repeat(n).split('').length + x;", '2e8'),
  'huge array': specializing('return new Array(n).fill(0).length + x;', '1e9'),
  'doubling array': specializing('let all = [1]; while (n--) all = all.concat(all); return all.length + x;', '60'),
  'huge BigInt': specializing('let big = 3n; while (n--) big *= big; return big > x;', '60'),
  'backtracking pattern': specializing('return /^(a+)+$/.test(n) || x;', `'${'a'.repeat(60)}!'`),
};
