import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { PASS_NAMES } from '@residuum/core';
import { Project, ROOT } from '../support/project';

/** Constant work whose result depends on where it runs, so that folding any of it shows. */
const LOCAL = `/* @specialize when, word */
function local(when, word, rest) {
  const date = new Date(when);
  const sorted = ['ç', 'd', 'ı', 'i'].sort((a, b) => a.localeCompare(b));
  return [date.getHours(), String(date), Date.parse('2020-01-01T00:00'), when.toLocaleString(), word.toLocaleUpperCase(), sorted, rest];
}
console.log(local(1234567.5, 'iki', process.pid), 'i'.toLocaleUpperCase() === 'I', new Date(0).getHours() === 0);
`;

const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
const isMeantToFail = (file: string) => 'error' in JSON.parse(read(file.replace(/input\.\w+$/, 'options.json')));
const inputs = globSync(['fixtures/*/*/input.*'], { cwd: ROOT }).filter((file) => !isMeantToFail(file));
const SOURCES = [...inputs.map((file) => [file, read(file)]), ['local.mjs', LOCAL]];

/** Builds every fixture, and gives the summary and each rewritten file with its map. */
async function build(save: (source: string) => string, name: string, env: NodeJS.ProcessEnv) {
  const files = Object.fromEntries(SOURCES.map(([file, source]) => [`src/${file}`, save(source)]));
  const project = Project.linked(files, name);
  const { stderr } = await project.run('residuum build src --out-dir dist', env);
  const rewritten = globSync('dist/**/*.map', { cwd: project.folder }).flatMap((map) => [map.slice(0, -4), map]);
  return { stderr, files: Object.fromEntries(rewritten.map((file) => [file, project.read(file)])) };
}

const asItIs = (source: string) => source;
const HERE = { TZ: 'UTC', LC_ALL: 'en_US.UTF-8' };
let clean: Awaited<ReturnType<typeof build>>;

beforeAll(async () => {
  clean = await build(asItIs, 'project', HERE);
}, 300_000);

test('every pass takes part', () => {
  for (const pass of PASS_NAMES) expect(clean.stderr).toMatch(new RegExp(`^residuum: rewrote .*${pass} \\d`, 'm'));
});

test('another run, folder, time zone and locale give the same bytes', async () => {
  expect(await build(asItIs, 'mon été (copie) #2', { TZ: 'Asia/Kathmandu', LC_ALL: 'tr_TR.UTF-8' })).toEqual(clean);
}, 300_000);

test('CRLF and a byte order mark give the same bytes', async () => {
  const onWindows = (source: string) => `\ufeff${source.replace(/^\ufeff/, '').replace(/\r?\n/g, '\r\n')}`;
  expect(await build(onWindows, 'project', HERE)).toEqual(clean);
}, 300_000);

test('a hashbang adds its line and changes no code', async () => {
  const HASHBANG = '#!/usr/bin/env node\n';
  const { files } = await build((source) => HASHBANG + source.replace(/^#!.*\n/, ''), 'project', HERE);
  // Babel ties the first comment to the hashbang too, which may keep it above new code.
  const code = (all: typeof files) =>
    Object.entries(all)
      .filter(([file]) => !file.endsWith('.map'))
      .map(([file, text]) => [file, text.replace(/^(\/\/.*|\/\*[^]*?\*\/)?\s/gm, '')]);
  const expected = code(clean.files).map(([file, text]) => [file, HASHBANG + text.replace(/^#!.*\n/, '')]);
  expect(Object.fromEntries(code(files))).toEqual(Object.fromEntries(expected));
}, 300_000);
