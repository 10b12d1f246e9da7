import { Project } from '../support/project';

/** Each builds src/main.js into dist/main.js with the options in OPTIONS, and prints its warnings. */
const BUNDLERS = {
  rollup: `
    import commonjs from '@rollup/plugin-commonjs';
    import { nodeResolve } from '@rollup/plugin-node-resolve';
    import { rollup } from 'rollup';
    const onwarn = ({ plugin, message }) => plugin && console.error(message);
    const bundle = await rollup({ input: 'src/main.js', plugins: [nodeResolve(), commonjs(), plugin], onwarn, treeshake: false });
    await bundle.write({ file: 'dist/main.js', format: 'cjs' });`,
  webpack: `
    import { promisify } from 'node:util';
    import webpack from 'webpack';
    const stats = await promisify(webpack)({ mode: 'none', entry: './src/main.js', plugins: [plugin] });
    console.error(stats.toString({ all: false, errors: true, warnings: true }));
    process.exitCode = Number(stats.hasErrors());`,
  esbuild: `
    import { build } from 'esbuild';
    await build({ entryPoints: ['src/main.js'], outdir: 'dist', bundle: true, loader: { '.js': 'jsx' }, jsxFactory: 'Array.of', plugins: [plugin] });`,
};

const lazily = (name: string) => `export function ${name}(asked) {
  /* @lazy */ const answer = console.log('${name} ran');
  return asked ? answer : 0;
}`;

describe.each(Object.entries(BUNDLERS))('%s', (name, script) => {
  function projectWith(files: Record<string, string>) {
    const header = `import residuum from 'residuum/${name}';\nconst plugin = residuum(JSON.parse(process.env.OPTIONS));`;
    const project = Project.linked({ ...files, 'build.mjs': header + script });
    return (options = {}) =>
      project.attempt('node build.mjs && node dist/main.js', { OPTIONS: JSON.stringify(options) });
  }

  test('include and exclude choose the files, and node_modules is skipped unless named', async () => {
    const build = projectWith({
      'src/main.js': `import { own } from './own.js'; import { old } from './legacy/old.js'; import { shared } from 'shared';
        own(false); old(false); shared(false);`,
      'src/own.js': lazily('own'),
      'src/legacy/old.js': lazily('old'),
      'node_modules/shared/index.js': lazily('shared'),
    });
    const plain = await build();
    expect(plain.stdout).toBe('shared ran\n');
    expect(plain.stderr).toMatch(/^residuum: rewrote \d+ sites in 2 of 3 files \(lazy 2/m);
    const chosen = await build({
      include: ['src/**', '**/node_modules/shared/**'],
      exclude: 'src/legacy/**',
      quiet: true,
    });
    expect([chosen.stdout, chosen.stderr.trim()]).toEqual(['old ran\n', '']);
  });

  test('an annotation that did nothing warns, and fails a strict build', async () => {
    const build = projectWith({ 'src/main.js': `console.log(\n  /* @specialize */ globalThis.parseInt('12'));` });
    const lenient = await build();
    expect([lenient.status, lenient.stdout]).toEqual([0, '12\n']);
    expect(lenient.stderr.match(/src\/main\.js:2:\d+ {2}not specialised: /g)).toHaveLength(1);
    expect(lenient.stderr).toContain('1 annotation did nothing');
    const strict = await build({ strict: true });
    expect(strict.status).toBe(1);
    expect(strict.stderr).toMatch(/src\/main\.js:2:\d+ {2}not specialised: /);
  });

  test('a misspelled annotation or option fails the build', async () => {
    const build = projectWith({ 'src/main.js': '/* @specialise a */\nexport function f(a) {}' });
    expect(await build()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('src/main.js:1:1  Unknown annotation'),
    });
    expect(await build({ exlude: [] })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Did you mean `exclude`?'),
    });
  });

  test('modules that import each other build', async () => {
    const build = projectWith({
      'src/main.js': `import { even } from './even.js'; console.log(even(4));`,
      'src/even.js': `import { odd } from './odd.js'; export function even(n) { return n === 0 || odd(n - 1); }`,
      'src/odd.js': `import { even } from './even.js'; export function odd(n) { return n !== 0 && even(n - 1); }`,
    });
    expect(await build()).toMatchObject({ status: 0, stdout: 'true\n' });
  });

  if (name === 'esbuild') {
    test("a rewritten file keeps the project's loader", async () => {
      const build = projectWith({ 'src/main.js': `${lazily('own')}\nconsole.log(<b>{own(false)}</b>);` });
      expect((await build()).stdout).toBe("[ 'b', null, 0 ]\n");
    });
  }
});
