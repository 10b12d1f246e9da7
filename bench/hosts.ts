// The time that each host's plugin adds to a cold build of a generated TypeScript project.
import { execSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Suite } from './harness/suite';
import { startTable } from './harness/table';
import { BENCH, scratchFolder } from './harness/workloads';

const ROOT = join(BENCH, '..');
const FILES = Number(process.env['FILES'] ?? 1000);
const RUNS = 3;

const SHARED = `export const clamp = (value: number, limit: number): number => Math.min(Math.max(value, 0), limit);

/* @specialize fields */
export function format(fields: readonly string[], record: Record<string, unknown>): string {
  let text = '';
  for (const field of fields) text += field + '=' + String(record[field]) + ' ';
  return text;
}
`;

/** About 1 kB that calls its imports. Every fifth has a chain to fuse, and every twentieth a call to specialise. */
function feature(index: number): string {
  const total =
    index % 5 === 0
      ? 'return this.items.filter((item) => item.count > 0).map((item) => item.price * item.count).reduce((a, b) => a + b, 0);'
      : 'let sum = 0;\n    for (const item of this.items) sum += item.price * item.count;\n    return sum;';
  const label = index % 20 === 0 ? "format(['name', 'price'], { ...item })" : '`${item.name} at ${item.price}`';
  return `import { clamp${index % 20 === 0 ? ', format' : ''} } from './shared';

export interface Item {
  name: string;
  price: number;
  count: number;
}

export class Basket${index} {
  private readonly items: Item[] = [];

  add(name: string, price: number, count = 1): this {
    const known = this.items.find((item) => item.name === name);
    if (known) known.count = clamp(known.count + count, ${index + 10});
    else this.items.push({ name, price, count });
    return this;
  }

  total(): number {
    ${total}
  }

  describe(position: number): string {
    const item = this.items[position];
    if (item === undefined) throw new RangeError(\`basket ${index} has no item \${position}\`);
    return ${label};
  }
}
`;
}

/** Build scripts. PLUGINS holds the plugin or nothing. */
const BUNDLED = "mode: 'none', entry: './src/main.ts', resolve: { extensions: ['.ts'] }, plugins: PLUGINS";
const SCRIPTS = {
  vite: `(await import('vite')).build({ logLevel: 'error', plugins: PLUGINS, build: { ssr: 'src/main.ts' } });`,
  webpack: `const rules = [{ test: /\\.ts$/, loader: 'ts-loader', options: { transpileOnly: true } }];
    (await import('webpack')).default({ ${BUNDLED}, module: { rules } }, check);`,
  rspack: `const rules = [{ test: /\\.ts$/, loader: 'builtin:swc-loader' }];
    (await import('@rspack/core')).rspack({ ${BUNDLED}, module: { rules } }, check);`,
  rollup: `const extensions = ['.ts'];
    const resolve = (await import('@rollup/plugin-node-resolve')).nodeResolve({ extensions });
    const babel = (await import('@rollup/plugin-babel')).babel({ extensions, babelHelpers: 'bundled', presets: ['@babel/preset-typescript'] });
    (await (await import('rollup')).rollup({ input: 'src/main.ts', plugins: [...PLUGINS, resolve, babel] })).write({ dir: 'dist' });`,
  rolldown: `(await import('rolldown')).build({ input: 'src/main.ts', plugins: PLUGINS });`,
  esbuild: `(await import('esbuild')).build({ entryPoints: ['src/main.ts'], outdir: 'dist', bundle: true, plugins: PLUGINS });`,
};

const TSCONFIG = { target: 'es2022', module: 'preserve', types: [], lib: ['es2022'], rootDir: 'src', outDir: 'dist' };
const PRESETS = [['@babel/preset-env', { targets: { node: 'current' } }], '@babel/preset-typescript'];

function projectFiles(): Record<string, string> {
  const indexes = Array.from({ length: FILES - 2 }, (_, index) => index);
  const tsconfig = (plugins: object[]) =>
    JSON.stringify({ compilerOptions: { ...TSCONFIG, plugins }, include: ['src'] });
  const jestConfig = (transformer: unknown) => JSON.stringify({ transform: { '\\.ts$': transformer } });
  const scripts = Object.entries(SCRIPTS).map(([host, script]) => [
    `${host}.mjs`,
    `const PLUGINS = process.argv[2] ? [(await import('residuum/${host}')).default()] : [];
    const check = (error, stats) => { if (error || stats.hasErrors()) throw error ?? new Error(stats.toString()); };
    ${script}`,
  ]);
  return {
    'package.json': '{}',
    'tsconfig.json': tsconfig([]),
    'tsconfig.residuum.json': tsconfig([{ transform: 'residuum/typescript', after: true }]),
    'jest.plain.json': jestConfig(['babel-jest', { presets: PRESETS }]),
    'jest.residuum.json': jestConfig(['residuum/jest', { babel: { presets: PRESETS } }]),
    'main.test.js': "test('loads', () => expect(require('./src/main').Basket0).toBeDefined());",
    'src/shared.ts': SHARED,
    'src/main.ts': indexes.map((index) => `export { Basket${index} } from './basket${index}';\n`).join(''),
    ...Object.fromEntries(indexes.map((index) => [`src/basket${index}.ts`, feature(index)])),
    ...Object.fromEntries(scripts),
  };
}

/** Each host's command without Residuum, and with it. */
const COMMANDS: (readonly [host: string, plain: string | undefined, optimized: string])[] = [
  ...Object.keys(SCRIPTS).map((host) => [host, `node ${host}.mjs`, `node ${host}.mjs residuum`] as const),
  ['ts-patch', 'tspc', 'tspc -p tsconfig.residuum.json'],
  ['jest', 'jest --no-cache -c jest.plain.json', 'jest --no-cache -c jest.residuum.json'],
  ['residuum build', undefined, 'node node_modules/residuum/dist/cli.mjs build src --out-dir dist'],
];

const hosts: Suite = ({ only }) => {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(projectFiles())) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/residuum'), 'junction');
  const env = { ...process.env, PATH: [join(ROOT, 'node_modules/.bin'), process.env['PATH']].join(delimiter) };

  const secondsOnce = (command: string): number => {
    rmSync(join(folder, 'dist'), { recursive: true, force: true });
    const start = performance.now();
    execSync(command, { cwd: folder, env, stdio: 'pipe' });
    return (performance.now() - start) / 1000;
  };
  const seconds = (command: string): number => Math.min(...Array.from({ length: RUNS }, () => secondsOnce(command)));

  const printRow = startTable(`${FILES} files, seconds`, 'without', 'with', 'added');
  for (const [host, plain, optimized] of COMMANDS.filter(([name]) => only.test(name))) {
    const [before, after] = [plain ? seconds(plain) : 0, seconds(optimized)];
    printRow(host, plain ? before : '', after, after - before);
  }
};

export default hosts;
