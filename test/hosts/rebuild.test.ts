import { Project } from '../support/project';

/** The schema is two imports away from its caller, behind an alias and a re-export. */
const SOURCES = {
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      target: 'es2022',
      module: 'preserve',
      rootDir: 'src',
      types: [],
      lib: ['es2022'],
      paths: { '@data/*': ['./src/data/*'] },
    },
    include: ['src'],
  }),
  'src/describe.ts': `/* @specialize schema */
export function describe(schema: { unit: string }, amount: number) {
  return amount + ' ' + schema.unit;
}`,
  'src/data/index.ts': `export { length } from './length';`,
  'src/data/length.ts': `export const length = { unit: 'metres' } as const;`,
  'src/main.ts': `import { length } from '@data/index';
import { describe } from './describe';
declare const console: { log(text: string): void };
export const show = (amount: number) => describe(length, amount);
console.log(show(2) + (String(show).includes('describe$') ? ', specialised' : ''));`,
};

const BEFORE = '2 metres, specialised\n';
const AFTER = '2 feet, specialised\n';

/** For scripts that build, edit the schema and build again. `settled` is called after each build of a watcher. */
const PRELUDE = `
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
const data = resolve('src/data');
const run = () => String(execFileSync(process.execPath, ['dist/main.js']));
const edit = () => writeFileSync('src/data/length.ts', readFileSync('src/data/length.ts', 'utf8').replace('metres', 'feet'));
let first;
function settled() {
  const printed = run();
  if (first === undefined) {
    first = printed;
    // Repeated, since a watcher may not be listening yet.
    setInterval(edit, 500);
    setTimeout(() => process.exit(1), 60_000);
  } else if (printed !== first) process.stdout.write(first + printed, () => process.exit());
}
`;

const WEBPACK_CONFIG = `{
  mode: 'none', entry: './src/main.ts', target: 'node', plugins: [residuum()],
  resolve: { extensions: ['.ts'], alias: { '@data': data } },
}`;

const ROLLUP_CONFIG = `
import { babel } from '@rollup/plugin-babel';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import residuum from 'residuum/rollup';
const alias = { name: 'alias', resolveId: (id) => (id === '@data/index' ? data + '/index.ts' : null) };
const extensions = ['.ts'];
const plugins = [alias, nodeResolve({ extensions }), babel({ extensions, babelHelpers: 'bundled', presets: ['@babel/preset-typescript'] }), residuum()];
const config = { input: 'src/main.ts', output: { file: 'dist/main.js', format: 'cjs' }, plugins };`;

const WATCHERS = {
  'webpack with ts-loader': `
    import residuum from 'residuum/webpack';
    import webpack from 'webpack';
    webpack({ ...${WEBPACK_CONFIG}, cache: true, module: { rules: [{ test: /\\.ts$/, loader: 'ts-loader' }] } }).watch({}, settled);`,
  Rspack: `
    import { rspack } from '@rspack/core';
    import residuum from 'residuum/rspack';
    rspack({ ...${WEBPACK_CONFIG}, cache: true, module: { rules: [{ test: /\\.ts$/, loader: 'builtin:swc-loader' }] } }).watch({}, settled);`,
  Rollup: `
    import { watch } from 'rollup';
    ${ROLLUP_CONFIG}
    watch(config).on('event', ({ code }) => code === 'END' && settled());`,
  "Rollup's cache option": `
    import { rollup } from 'rollup';
    ${ROLLUP_CONFIG}
    let cache;
    for (const step of [edit, () => {}]) {
      const bundle = await rollup({ ...config, cache });
      await bundle.write(config.output);
      cache = JSON.parse(JSON.stringify(bundle.cache));
      process.stdout.write(run());
      step();
    }`,
  Rolldown: `
    import residuum from 'residuum/rolldown';
    import { watch } from 'rolldown';
    const config = { input: 'src/main.ts', output: { file: 'dist/main.js', format: 'cjs' }, plugins: [residuum()] };
    watch({ ...config, resolve: { alias: { '@data': data } } }).on('event', ({ code }) => code === 'END' && settled());`,
  esbuild: `
    import { context, stop } from 'esbuild';
    import residuum from 'residuum/esbuild';
    // Left alone, esbuild's own process can outlive this one and hold its output open.
    process.on('exit', stop);
    const plugins = [residuum(), { name: 'settled', setup: (build) => build.onEnd(settled) }];
    await (await context({ entryPoints: ['src/main.ts'], outdir: 'dist', bundle: true, plugins })).watch();`,
  "Vite's dev server": `
    import residuum from 'residuum/vite';
    import { createServer } from 'vite';
    const server = await createServer({ plugins: [residuum()], resolve: { alias: { '@data': data } }, logLevel: 'silent', server: { middlewareMode: true, ws: false } });
    await server.ssrLoadModule('/src/main.ts');
    const editing = setInterval(edit, 500);
    const { moduleGraph } = server.environments.ssr;
    while (moduleGraph.getModuleById(resolve('src/main.ts')).transformResult) await new Promise((next) => setTimeout(next, 50));
    clearInterval(editing);
    await server.ssrLoadModule('/src/main.ts');
    await server.close();`,
};

test.each(Object.entries(WATCHERS))('%s rebuilds a caller when its data changes', async (_host, script) => {
  const project = Project.linked({ ...SOURCES, 'watch.mjs': PRELUDE + script });
  expect((await project.run('node watch.mjs')).stdout).toBe(BEFORE + AFTER);
});

const editSchema = (project: Project) => project.edit('src/data/length.ts', 'metres', 'feet');

test("webpack's persistent cache notices a change of data, and of options", async () => {
  const project = Project.linked({
    ...SOURCES,
    'webpack.config.mjs': `${PRELUDE}
      import plugin from 'residuum/webpack';
      const residuum = () => plugin({ specialize: !process.env.PLAIN });
      const rules = [{ test: /\\.ts$/, loader: 'ts-loader', options: { transpileOnly: true } }];
      export default { ...${WEBPACK_CONFIG}, cache: { type: 'filesystem', cacheDirectory: resolve('cache') }, module: { rules } };`,
  });
  const build = (env = {}) => project.run('webpack --stats errors-only && node dist/main.js', env);
  expect((await build()).stdout).toBe(BEFORE);
  editSchema(project);
  const second = await build();
  expect(second.stdout).toBe(AFTER);
  expect(second.stderr).toContain('in 1 of 2 files');
  expect((await build({ PLAIN: '1' })).stdout).toBe('2 feet\n');
});

test("Jest's cache notices a change of data", async () => {
  const presets = [['@babel/preset-env', { targets: { node: 'current' } }], '@babel/preset-typescript'];
  const project = Project.linked({
    ...SOURCES,
    'tsconfig.json': '{}',
    'jest.config.json': JSON.stringify({
      cacheDirectory: '<rootDir>/cache',
      moduleNameMapper: { '^@data/(.*)$': '<rootDir>/src/data/$1' },
      transform: { '\\.ts$': ['residuum/jest', { babel: { presets } }] },
    }),
    'main.test.ts': `test('main', () => { console.log = (line) => process.stdout.write(line + '\\n'); require('./src/main'); });`,
  });
  expect((await project.run('jest')).stdout).toBe(BEFORE);
  editSchema(project);
  expect((await project.run('jest')).stdout).toBe(AFTER);
});

test('an incremental tsc, which would not rebuild the caller, stays within the file', async () => {
  const project = Project.linked(SOURCES).edit('src/main.ts', '@data/index', './data/index');
  const own = {
    module: 'nodenext',
    outDir: 'dist',
    incremental: true,
    plugins: [{ transform: 'residuum/typescript', after: true }],
  };
  project.write({ 'build.json': JSON.stringify({ extends: './tsconfig.json', compilerOptions: own }) });
  const build = async () => (await project.run('tspc -p build.json && node dist/main.js')).stdout;
  expect(await build()).toBe('2 metres\n');
  project.edit('src/describe.ts', "' '", "'_'");
  expect(await build()).toBe('2_metres\n');
});
