import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import { packages } from '../../package-lock.json';
import { testHostsOfManual } from '../support/manual';
import { Project, ROOT, scratchFolder } from '../support/project';

const INSTALL = 'npm install --no-audit --no-fund --prefer-offline';
const INSTALL_TIME = 600_000;

/** What the manual's configurations need, at the versions that the other tests use. */
const TOOLS = `@babel/core @babel/preset-env @babel/preset-typescript @rollup/plugin-babel @rollup/plugin-node-resolve
  @rspack/cli @rspack/core @types/jest @types/node babel-jest esbuild jest rolldown rollup ts-jest ts-loader ts-patch
  typescript vite webpack webpack-cli`
  .split(/\s+/)
  .map((name) => `${name}@${packages[`node_modules/${name}`].version}`);

describe('from the packed tarball', () => {
  const installed = new Project(scratchFolder()).write({ 'package.json': '{}' });

  beforeAll(async () => {
    await installed.run(`npm pack "${ROOT}" --ignore-scripts`);
    await installed.run(`${INSTALL} --ignore-scripts ./residuum-${version}.tgz ${TOOLS.join(' ')}`);
  }, INSTALL_TIME);

  test('publint finds nothing', async () => {
    const publint = join(ROOT, 'node_modules/.bin/publint');
    expect((await installed.run(`"${publint}" residuum-${version}.tgz --strict`)).stdout).toContain('All good');
  });

  testHostsOfManual((host) => new Project(installed.path(host)));
});

test(
  'from a git URL, with nothing else installed',
  async () => {
    const project = new Project(scratchFolder()).withExample('typescript');
    await project.run(`${INSTALL} "git+${pathToFileURL(ROOT).href}"`);
    expect((await project.run('residuum build src --out-dir optimized')).stderr).toContain('(specialize 1, fuse 1');
    expect((await project.run(`node -p "typeof require('residuum/babel')"`)).stdout).toBe('function\n');
  },
  INSTALL_TIME,
);
