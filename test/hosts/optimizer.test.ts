import { ModuleCache, nodeResolver, Optimizer, RecordingLoader, UnreadableFile } from '@residuum/host';
import { Project } from '../support/project';

const LAZY =
  'function pick(asked) {\n  /* @lazy */ const answer = work();\n  return asked && answer;\n}\npick(ask());\n';
const optimize = (name: string, source: string) => new Optimizer({}).optimize({ path: `/project/${name}`, source });

test('a file with nothing to rewrite has no output', () => {
  expect(optimize('plain.ts', 'export   const a : number = f( )')).toEqual({
    sites: [],
    dependencies: [],
    output: undefined,
  });
});

test.each([
  ['jsx.js', 'export const view = <b>{text}</b>;'],
  ['generic.tsx', 'export const view = <T,>(item: T) => <b>{item}</b>;'],
  ['cast.ts', 'export const count = <number> value;'],
  ['legacy.ts', '@Component({}) export class A { constructor(@Inject(B) private b: B) {} }'],
  ['standard.ts', 'export @sealed class A { @observed accessor size = 1; }'],
  ['sloppy.cjs', 'if (!module.parent) return;'],
  ['common.cts', "import fs = require('node:fs'); export = fs;"],
  ['awaiting.js', 'await ready();'],
  ['attributes.mjs', "import data from './data.json' with { type: 'json' }; use(data);"],
  ['typed.js', '// @flow\nexport const id = (x: ?string): mixed => x;'],
])('%s keeps its syntax', (name, source) => {
  const squeeze = (code = '') => code.replace(/[\s,]/g, '');
  expect(squeeze(optimize(name, `${source}\n${LAZY}`).output?.code)).toContain(squeeze(source));
});

test('brackets and chains are taken up to the limits, and refused beyond them', () => {
  const nested = (levels: number) => `use(${'{ a: '.repeat(levels - 1)}1${' }'.repeat(levels - 1)});\n${LAZY}`;
  const chained = (terms: number) => `use(${Array(terms).fill('a').join(' + ')});\n${LAZY}`;
  for (const source of [nested(200), chained(990)])
    expect(new Set(optimize('deep.ts', source).sites.map(({ status }) => status))).toEqual(new Set(['applied']));
  for (const source of [nested(201), nested(100_000), chained(1000)])
    expect(() => optimize('deep.ts', source)).toThrow(/nested beyond the limit of 200 levels of brackets, or 1000/);
  expect(() => optimize('big.js', ' '.repeat(20_000_001))).toThrow(UnreadableFile);
});

describe('the module loader', () => {
  const project = Project.linked({
    'tsconfig.json': '{ "compilerOptions": { "paths": { "~/*": ["./src/*"] } }, /* a comment */ }',
    'src/a.ts': 'export const a = 1;',
    'src/broken.ts': 'export const = ;',
    'src/data.json': '\ufeff{ "__proto__": 1 }',
    'src/style.css': '',
    'node_modules/dual/package.json': '{ "exports": { "import": "./index.mjs", "require": "./index.cjs" } }',
    'node_modules/dual/index.mjs': '',
    'node_modules/dual/index.cjs': '',
  });
  const cache = new ModuleCache();
  const load = (specifier: string, kind: any = 'import', reach: any = 'project') =>
    new RecordingLoader(cache, nodeResolver()).load(specifier, project.path('src/main.ts'), kind, reach);

  test.each(['./a', './a.js', '~/a'])('finds %s', (specifier) => {
    expect(load(specifier)?.path).toBe(project.path('src/a.ts'));
  });

  test.each(['./missing', './style.css', './a?raw', 'node:fs', 'dual'])('gives nothing for %s', (specifier) => {
    expect(load(specifier)).toBeUndefined();
  });

  test('enters a package on request, by the kind of import', () => {
    expect(load('dual', 'import', 'packages')?.path).toBe(project.path('node_modules/dual/index.mjs'));
    expect(load('dual', 'require', 'packages')?.path).toBe(project.path('node_modules/dual/index.cjs'));
  });

  test('gives the same module until its text changes', () => {
    const first = load('./a');
    project.write({ 'src/a.ts': 'export const a = 1;' });
    expect(load('./a')).toBe(first);
    project.write({ 'src/a.ts': 'export const a = 22;' });
    expect(load('./a')?.source).toBe('export const a = 22;');
  });

  test('parses only when asked, and declines what does not parse', () => {
    const broken = load('./broken');
    expect(broken?.source).toBe('export const = ;');
    expect(() => broken?.ast).toThrow(expect.objectContaining({ remedy: expect.stringContaining('Syntax error') }));
  });

  test("keeps JSON's __proto__ an own property", () => {
    const { declaration }: any = load('./data.json')?.ast.program.body[0] ?? {};
    expect(declaration.properties).toMatchObject([{ computed: true, key: { value: '__proto__' } }]);
  });
});
