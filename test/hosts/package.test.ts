import { exports } from '../../package.json';
import { Project, ROOT } from '../support/project';

const ENTRIES = Object.keys(exports)
  .filter((name) => name !== './package.json')
  .map((name) => name.replace('.', 'residuum'));

test.each(ENTRIES)('%s loads silently from import and from require', async (name) => {
  const project = Project.linked({
    'load.cjs': `const required = require('${name}');
      import('${name}').then((imported) =>
        console.log([imported.default, required, required.default].map((form) => typeof (form.createTransformer ?? form)).join()));`,
  });
  expect(await project.run('node load.cjs')).toMatchObject({ stdout: 'function,function,function\n', stderr: '' });
});

test('every entry has types, which fit its host and refuse an unknown option', async () => {
  const uses = `
    const plugins: [import('vite').PluginOption, import('rollup').Plugin, import('rolldown').Plugin, import('esbuild').Plugin] =
      [vite({ fuse: false }), rollup(), rolldown({ include: [/src/] }), esbuild({ strict: true })];
    const configs: [import('webpack').Configuration, import('@rspack/core').Configuration] = [{ plugins: [webpack()] }, { plugins: [rspack()] }];
    const transformers = (program: import('typescript').Program): import('typescript').CustomTransformers => ({ after: [typescript(program)] });
    // @ts-expect-error
    vite({ fuze: false });`;
  const nameOf = (entry: string) => entry.replace(/.*\W/, '');
  const compilerOptions = { module: 'nodenext', strict: true, noEmit: true, skipLibCheck: true, types: [] };
  const project = Project.linked({
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'imports.mts': ENTRIES.map((entry) => `import ${nameOf(entry)} from '${entry}';`).join('\n') + uses,
    'requires.cts': ENTRIES.map((entry) => `import ${nameOf(entry)} = require('${entry}');`).join('\n') + uses,
  });
  expect((await project.attempt('tsc')).stdout).toBe('');
});

test('publint finds nothing', async () => {
  expect((await Project.linked().run(`publint "${ROOT}" --strict --pack false`)).stdout).toContain('All good');
});
