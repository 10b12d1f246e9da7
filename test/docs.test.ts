import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { behaviourOf } from './support/run';
import { optimize } from './support/transform';

const ROOT = join(__dirname, '..');
const FENCE = /^( *)```(.*)\n([^]*?)^\1```$/gm;
const FILENAMES = { js: 'input.mjs', cjs: 'input.cjs', jsx: 'input.jsx', ts: 'input.ts', tsx: 'input.tsx' };

/** The blocks tagged `run`, each with the block tagged `output` that follows it, if one does. */
function examplesIn(page: string) {
  const text = readFileSync(join(ROOT, page), 'utf8');
  const blocks = [...text.matchAll(FENCE)].map(({ 2: info, 3: code, index }) => {
    const [language, role] = info.trim().split(/\s+/);
    return { place: `${page}:${text.slice(0, index).split('\n').length}`, language, role, code };
  });
  const strays = blocks.filter(({ role }, index) => role === 'output' && blocks[index - 1]?.role !== 'run');
  const examples = blocks
    .map((block, index) => ({ ...block, output: blocks[index + 1]?.role === 'output' ? blocks[index + 1].code : '' }))
    .filter(({ role }) => role === 'run');
  return { examples, strays };
}

/** Drops comments, white space, trailing commas and quote style. An excerpt need not parse, so this works on text. */
const normalize = (code: string) =>
  code
    .replace(/("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[^]*?\*\//g, '$1')
    .replace(/\\?['"]/g, '"')
    .replace(/\s+/g, '')
    .replace(/,(?=[)\]}])/g, '');

const docs = existsSync(join(ROOT, 'docs')) ? readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`) : [];
const pages = ['README.md', ...docs].filter((page) => page.endsWith('.md') && existsSync(join(ROOT, page)));
const found = pages.map(examplesIn);

test('every block tagged output follows one tagged run', () => {
  expect(found.flatMap(({ strays }) => strays.map(({ place }) => place))).toEqual([]);
});

for (const { place, language, code, output } of found.flatMap(({ examples }) => examples)) {
  test.concurrent(`the example at ${place}`, async () => {
    const filename = FILENAMES[language];
    const optimized = optimize(code, { filename });
    const before = await behaviourOf(code, filename);
    expect(before).not.toMatch(/^$|uncaught \w+$/);
    expect(await behaviourOf(optimized.code, filename)).toBe(before);
    expect(optimized.sites.map(({ status }) => status)).toContain('applied');
    // Compared as written on failure, since that is what the page needs.
    if (!normalize(optimized.code).includes(normalize(output))) expect(optimized.code).toBe(output);
  });
}
