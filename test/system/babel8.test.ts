import { cpSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { PASS_NAMES } from '@residuum/core';
import { EXAMPLE_PRINTS, sectionsOf } from '../support/manual';
import { Project, ROOT } from '../support/project';

/** Babel 8 needs a newer Node than this package does. */
const NODE = process.env.NEWER_NODE ?? process.execPath;

/** Babel 8 is an ES module, which Jest's sandbox cannot require. So Node's own runner stands in for Jest. */
const RUNNER = `
const { describe, it } = require('node:test');
const each = (names) => (_title, check) =>
  describe('fixtures', { concurrency: 2 }, () => names.forEach((name) => it(name, () => check(name))));
Object.assign(globalThis, { expect: require('expect').expect, test: { concurrent: { each } } });
require('./test/support/fixtures.ts').testFixtures(process.argv[2]);
`;

const project = Project.linked({ 'runner.cjs': RUNNER });
const env = { PATH: [dirname(NODE), project.env.PATH].join(delimiter), SKIP_GOLDEN: '1' };

beforeAll(async () => {
  const { stdout } = await project.run('node -p process.versions.node', env);
  if (parseInt(stdout) < 22) throw new Error('Babel 8 needs Node 22 or later. Name one in NEWER_NODE.');
  const babel = ['core', 'preset-react', 'preset-typescript'].map((name) => `@babel/${name}@8`).join(' ');
  await project.run(`rm -r node_modules && npm install --no-audit --no-fund --prefer-offline ${babel}`, env);
  // Copied, since a link would lead back to Babel 7.
  for (const name of ['packages', 'fixtures', 'test/support', 'tsconfig.json'])
    cpSync(join(ROOT, name), project.path(name), { recursive: true });
  for (const name of ['dist', 'package.json'])
    cpSync(join(ROOT, name), project.path(`node_modules/residuum/${name}`), { recursive: true });
  expect((await project.run(`node -p "require('@babel/core').version"`, env)).stdout).toMatch(/^8\./);
}, 600_000);

test.each([...PASS_NAMES, 'preset'])(
  'the %s fixtures pass on Babel 8',
  async (group) => {
    const { stdout } = await project.run(`node --import tsx --test-reporter=spec runner.cjs ${group}`, env);
    expect(stdout).toContain(`pass ${readdirSync(join(ROOT, 'fixtures', group)).length}\n`);
  },
  600_000,
);

test('a host builds the example on Babel 8', async () => {
  const { files, commands } = sectionsOf('hosts.md').esbuild;
  const example = new Project(project.path('example')).withExample('typescript').write(files);
  const { stdout, stderr } = await example.run(`${commands[0]} && node dist/main.js`, env);
  expect(stderr).toContain('(specialize 1, fuse 1');
  expect(stdout).toBe(EXAMPLE_PRINTS);
});
