import { chmodSync, existsSync, readdirSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { version } from '../../package.json';
import { EXAMPLE_PRINTS, sectionsOf } from '../support/manual';
import { Project } from '../support/project';

const PICK = `/**
 * Größe.
 */
export function pick(asked) {
  /* @lazy */ const größe = JSON.parse(\`{
}\`).missing.size;
  return asked ? größe : 'not asked';
}
console.log(pick(process.argv.length > 2));
`;
const IDLE = 'export const n = /* @specialize */ globalThis.parse(text);\n';

const listing = (project: Project, folder: string) => readdirSync(project.path(folder), { recursive: true }).sort();
const NO_STACK = expect.not.stringMatching(/^\s+at /m);

test("the manual's commands run on the example", async () => {
  const project = Project.linked().withExample('typescript');
  const { build, explain, census } = sectionsOf('cli.md');
  for (const command of [build, explain, census].flatMap(({ commands }) => commands.join('\n').split('\n')))
    await project.run(command);
  expect((await project.run('node dist/main.js')).stdout).toBe(EXAMPLE_PRINTS);
  expect(project.read('dist/checkout.js')).toMatch(/problems = validate\$\w+\(order\)/);
});

describe('usage', () => {
  const project = Project.linked({ 'src/a.mjs': PICK, 'empty/notes.txt': '' });

  test('--version and --help', async () => {
    expect((await project.run('residuum --version')).stdout).toBe(`${version}\n`);
    expect((await project.run('residuum --help')).stdout).toMatch(/build[^]*explain[^]*census[^]*Exit codes/);
  });

  test.each([
    ['', 'Usage: residuum'],
    ['biuld src', 'Did you mean build?'],
    ['build src', "required option '-d, --out-dir <dir>'"],
    ['explain src --pass fuze', 'Allowed choices are'],
    ['explain missing', 'error: missing does not exist.'],
    ['explain empty', 'Found no JavaScript or TypeScript file in empty.'],
    ['build src -d package.json', 'package.json is not a folder.'],
  ])('`residuum %s` is refused', async (command, message) => {
    expect(await project.attempt(`residuum ${command}`)).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

describe('build', () => {
  test('writes the tree, with a map for each rewritten file', async () => {
    const plain = '\ufeffexport   const a = 1\r\n';
    const project = Project.linked({
      'src/deep/pick.mjs': PICK,
      'src/plain.mjs': plain,
      'src/logo.svg': '<svg/>',
      'src/node_modules/x.js': '',
    });
    const { stdout, stderr } = await project.run('residuum build src --out-dir dist');
    expect(stdout).toBe('');
    expect(stderr).toMatch(
      /^\[1\/2\] src\/deep\/pick.mjs\n\[2\/2\] src\/plain.mjs\nresiduum: rewrote .* in 1 of 2 files .*; wrote dist\n$/,
    );
    expect(listing(project, 'dist')).toEqual(['deep', 'deep/pick.mjs', 'deep/pick.mjs.map', 'logo.svg', 'plain.mjs']);
    expect(project.read('dist/plain.mjs')).toBe(plain);
    expect((await project.run('node dist/deep/pick.mjs')).stdout).toBe('not asked\n');
    expect((await project.attempt('node --enable-source-maps dist/deep/pick.mjs ask')).stderr).toMatch(
      /^ +at .*src\/deep\/pick\.mjs:6:/m,
    );

    await project.run('residuum build src --out-dir dist --no-lazy --no-narrow --no-strip');
    expect(project.read('dist/deep/pick.mjs')).toBe(PICK);
    expect(existsSync(project.path('dist/deep/pick.mjs.map'))).toBe(false);
  });

  test("maps through a compiled file's own map", async () => {
    const project = Project.linked({ 'src/pick.mts': `type A = {\n  a: 1;\n};\n${PICK}` });
    await project.run('tsc src/pick.mts --noCheck --sourceMap --outDir lib && residuum build lib --out-dir dist');
    expect((await project.attempt('node --enable-source-maps dist/pick.mjs ask')).stderr).toMatch(
      /^ +at .*project\/src\/pick\.mts:9:/m,
    );
  });

  test.each(['src', 'link', '.', 'src/lib'])('never overwrites its input through --out-dir %s', async (outDir) => {
    const project = Project.linked({ 'src/a.mjs': PICK, 'src/src/a.mjs': '', 'src/lib/b.mjs': '' });
    symlinkSync('src', project.path('link'));
    const before = listing(project, 'src');
    expect(await project.attempt(`residuum build src --out-dir ${outDir}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('another --out-dir'),
    });
    expect([project.read('src/a.mjs'), listing(project, 'src')]).toEqual([PICK, before]);
  });

  test('does not read its own earlier output', async () => {
    const project = Project.linked({ 'a.mjs': PICK });
    await project.run('residuum build . --out-dir dist && residuum build . --out-dir dist');
    expect(listing(project, 'dist')).toEqual(['.residuum-output', 'a.mjs', 'a.mjs.map', 'package.json']);
  });

  test('reports each bad file briefly, writes nothing for it, and builds the rest', async () => {
    const project = Project.linked({
      'src/annotation.js': '/* @lazy */ if (a) {}',
      'src/deep.js': '['.repeat(100_000),
      'src/good.mjs': PICK,
      'src/huge.js': '',
      'src/latin1.js': Buffer.from('use("é")', 'latin1'),
      'src/syntax.ts': 'const a = 1;\nconst = 2;',
    });
    truncateSync(project.path('src/huge.js'), 20_000_001);
    const { status, stderr } = await project.attempt('residuum build src --out-dir dist --quiet');
    expect([status, stderr]).toEqual([1, NO_STACK]);
    expect(stderr.match(/^error: .*/gm)).toEqual(
      [
        'src/annotation.js:1:1  @lazy is misplaced',
        'src/deep.js  The code is nested beyond the limit',
        'src/huge.js  The file is larger than the limit of 20 MB',
        'src/latin1.js  The file is not valid UTF-8',
        'src/syntax.ts:2:7  Syntax error: Unexpected token.',
      ].map((message) => expect.stringContaining(message)),
    );
    expect(stderr).toContain('> 2 | const = 2;');
    expect(stderr).toContain('5 files failed');
    expect(listing(project, 'dist')).toEqual(['good.mjs', 'good.mjs.map']);
  });

  test('warns of an annotation that did nothing, and fails on it with --strict', async () => {
    const project = Project.linked({ 'idle.mjs': IDLE });
    expect((await project.run('residuum build idle.mjs -d a')).stderr).toMatch(
      /^warning: idle\.mjs:1:\d+ {2}not specialised/m,
    );
    expect((await project.attempt('residuum build idle.mjs -d b --strict')).status).toBe(1);
    expect(existsSync(project.path('b'))).toBe(false);
  });

  test('keeps a script executable, under a name with spaces and accents', async () => {
    const project = Project.linked({ 'bin/é [1].mjs': `#!/usr/bin/env node\n${PICK}` });
    chmodSync(project.path('bin/é [1].mjs'), 0o755);
    await project.run('residuum build bin --out-dir dist');
    expect(statSync(project.path('dist/é [1].mjs')).mode & 0o777).toBe(0o755);
    expect((await project.run('"dist/é [1].mjs"')).stdout).toBe('not asked\n');
    expect(project.read('dist/é [1].mjs')).toContain('sourceMappingURL=%C3%A9%20%5B1%5D.mjs.map');
  });
});

describe('explain', () => {
  const project = Project.linked({ 'src/idle.mjs': IDLE, 'src/pick.mjs': PICK, 'bad/bad.js': '(' });

  test('shows each site with a code frame, and the result or the remedy', async () => {
    const { stdout } = await project.run('residuum explain src');
    expect(stdout).toMatch(
      /^src\/idle\.mjs:1:\d+ {2}specialize: declined\n {2}not specialised: .*\n {2}\S.*\n> 1 \| export const n/,
    );
    expect(stdout).toMatch(
      /^src\/pick\.mjs:5:\d+ {2}lazy: applied, [+-]\d+ bytes?\n.*\n {2}4 \| export function pick.*\n> 5 \|/m,
    );
    expect(stdout).toMatch(/\nresiduum: rewrote .*; 1 annotation did nothing\n$/);
  });

  test('--json holds the chosen sites, and the errors', async () => {
    const { status, stdout } = await project.attempt('residuum explain src bad --json --pass lazy');
    const site = {
      pass: 'lazy',
      status: 'applied',
      file: 'src/pick.mjs',
      line: 5,
      annotated: true,
      bytesAdded: expect.any(Number),
    };
    expect([status, JSON.parse(stdout)]).toMatchObject([
      1,
      { files: 2, sites: [site], errors: [{ file: 'bad/bad.js' }] },
    ]);
  });

  test('--html refuses to overwrite an input', async () => {
    expect((await project.attempt('residuum explain src --html src/pick.mjs')).status).toBe(2);
    expect(project.read('src/pick.mjs')).toBe(PICK);
  });
});

test('census counts ignored expressions', async () => {
  const project = Project.linked({ 'a.mjs': 'run();\nrun();\n[1, run()];\n' });
  const { files, rows, entries } = JSON.parse((await project.run('residuum census a.mjs --json')).stdout);
  expect(files).toBe(1);
  expect(rows[0]).toMatchObject({ kind: 'call', position: 'direct', removable: false, count: 2 });
  expect(entries[0]).toMatchObject({ file: 'a.mjs', line: 1, column: 1 });
  expect((await project.run('residuum census a.mjs')).stdout).toMatch(/^ +2 {2}call +direct +kept: \S/m);
});
