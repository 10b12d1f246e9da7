import { Project } from '../support/project';

const SOURCES = {
  'src/other.ts': `export const enum Level { Low = 1, High = 2 }
export interface Shape { size: number }
export default class Logger { name = 'logger'; }
export let counter = 0;
export const bump = () => counter++;`,
  'src/main.ts': `#!/usr/bin/env node
/*! Licence */
import Logger, { bump, counter, Level, Shape } from './other';
declare const console: { log(...values: unknown[]): void };

export enum Colour { Red, Green = 'green' }
export namespace Units { export const metre = 1_000; }
const traced = (value: any, _context: unknown) => value;
export class Box implements Shape {
  constructor(public size: number) {}
  @traced grow() { return this.size++; }
}
export const load = () => import(/* webpackChunkName: "other" */ './other.js');
const shared = /* #__PURE__ */ new Box(1);

/** Picks. */
export function pick(asked: boolean) {
  /* @lazy */ const answer = (console.log('worked'), Level.High);
  return asked ? answer : Level.Low; // The usual case.
}
bump();
const { size, ...rest } = { ...shared, text: \`é\\n\${1}\${'\\u{1F600}'}\`, pattern: /[/]\\d/u.source };
console.log(pick(false), Colour.Green, Units.metre, shared.grow(), counter, new Logger().name, size, rest, 1..toFixed(1));
/*! The end */`,
};

function configFor(compilerOptions: object, plugins: object[]) {
  const common = {
    module: 'nodenext',
    target: 'es2017',
    strict: true,
    types: [],
    lib: ['es2022'],
    declaration: true,
    rootDir: 'src',
  };
  return JSON.stringify({ compilerOptions: { ...common, ...compilerOptions, plugins }, include: ['src'] });
}

const RESIDUUM = { transform: 'residuum/typescript', after: true };

/** A project with plain.json and optimized.json, which build into folders of those names. */
const projectWith = (files: object, options: object = {}, plugins: object[] = [RESIDUUM]) =>
  Project.linked({
    ...files,
    'plain.json': configFor({ ...options, outDir: 'plain' }, []),
    'optimized.json': configFor({ ...options, outDir: 'optimized' }, plugins),
  });

test.each([
  ['a whole program', {}],
  ['isolated modules', { isolatedModules: true }],
])('in %s, only the optimised code changes', async (_name, options) => {
  const project = projectWith(SOURCES, options);
  const [plain, optimized] = await Promise.all(
    ['plain', 'optimized'].map((name) => project.run(`tspc -p ${name}.json && node ${name}/main.js`)),
  );
  expect(`worked\n${optimized.stdout}`).toBe(plain.stdout);
  for (const name of ['main.d.ts', 'other.d.ts', 'other.js'])
    expect(project.read(`optimized/${name}`)).toBe(project.read(`plain/${name}`));
  const code = project.read('optimized/main.js');
  expect(code).toMatch(/^#!\/usr\/bin\/env node\n"use strict";/);
  const once = [
    '/*! Licence */',
    '/*! The end */',
    '/** Picks. */',
    '// The usual case.',
    'var __rest =',
    'var __esDecorate =',
  ];
  for (const text of [...once, 'import(/* webpackChunkName: "other" */', '/* #__PURE__ */ new Box'])
    expect([text, code.split(text).length - 1]).toEqual([text, 1]);
});

test('preserved JSX stays JSX', async () => {
  const view = `export function View(asked: boolean) {
  /* @lazy */ const answer = String(asked);
  return asked && <p title="a &amp; b" {...{ id: 1 }}>See a//b {answer} or é<br /></p>;
}`;
  const project = projectWith({ 'src/view.tsx': view }, { jsx: 'preserve', noImplicitAny: false, declaration: false });
  expect((await project.run('tspc -p optimized.json')).stderr).toContain('(lazy 1');
  expect(project.read('optimized/view.jsx')).toMatch(/<p title="a &amp; b" [^]*>See a\/\/b \{.*\} or é<br \/><\/p>/);
});

test('diagnostics stay as they were', async () => {
  const project = projectWith(SOURCES).edit('src/main.ts', 'asked: boolean', 'asked: string');
  const [plain, optimized] = await Promise.all(
    ['plain', 'optimized'].map((name) => project.attempt(`tspc -p ${name}.json`)),
  );
  expect(plain.stdout).toContain('error TS2345');
  expect([optimized.status, optimized.stdout]).toEqual([plain.status, plain.stdout]);
});

test('a misplaced annotation is a diagnostic', async () => {
  const { status, stdout } = await projectWith({ 'src/main.ts': 'export {};\n/* @lazy */ if (Date) {}' }).attempt(
    'tspc -p optimized.json',
  );
  expect(status).not.toBe(0);
  expect(stdout).toMatch(/^src\/main\.ts\(2,1\): error TS0: residuum: @lazy is misplaced/);
});

test("ts-patch's other transformers still apply to a rewritten file", async () => {
  const shout = `module.exports = (_program, _options, { ts }) => (context) => (file) => {
    const visit = (node) => ts.isStringLiteral(node) && node.text === 'green' ? ts.factory.createStringLiteral('GREEN') : ts.visitEachChild(node, visit, context);
    return visit(file);
  };`;
  const files = { ...SOURCES, 'shout.js': shout, 'src/main.ts': `${SOURCES['src/main.ts']}\nconsole.log('green');` };
  const project = projectWith(files, {}, [{ transform: './shout.js' }, RESIDUUM]);
  expect((await project.run('tspc -p optimized.json && node optimized/main.js')).stdout).toMatch(/^1 [^]*\nGREEN\n$/);
});

test('an entry without `after` is refused', async () => {
  const project = projectWith(SOURCES, {}, [{ transform: 'residuum/typescript' }]);
  expect((await project.attempt('tspc -p optimized.json')).stderr).toContain('add `"after": true`');
});

const MOCKING_TEST = `import { name } from './name';
jest.mock('./name', () => ({ name: 'mocked' }));
function pick(asked: boolean) {
  /* @lazy */ const answer = JSON.parse('not JSON');
  return asked ? answer : name;
}
test('pick', () => {
  expect(pick(name === '')).toMatchInlineSnapshot();
});`;

test.each([
  [
    'ts-jest',
    {
      tsconfig: { types: ['jest'], isolatedModules: true, esModuleInterop: true },
      astTransformers: { after: [{ path: 'residuum/typescript', options: {} }] },
    },
  ],
  [
    'residuum/jest',
    { babel: { presets: [['@babel/preset-env', { targets: { node: 'current' } }], '@babel/preset-typescript'] } },
  ],
])(
  'under %s, a rewritten test still hoists its mocks and writes its inline snapshots',
  async (transformer, options) => {
    const project = Project.linked({
      'jest.config.json': JSON.stringify({
        cacheDirectory: '<rootDir>/cache',
        prettierPath: null,
        transform: { '\\.ts$': [transformer, options] },
      }),
      'name.ts': `export const name: string = 'real';`,
      'pick.test.ts': MOCKING_TEST,
    });
    expect((await project.run('jest')).stderr).not.toMatch(/warn/i);
    expect(project.read('pick.test.ts')).toContain('toMatchInlineSnapshot(`"mocked"`)');
  },
);
