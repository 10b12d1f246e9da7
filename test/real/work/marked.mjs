import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Marked } from 'marked';
import { ownFiles, record, ROOT } from './corpus.mjs';

// The dependencies' own pages use far more of Markdown than the manual does.
const installed = readdirSync(join(ROOT, 'node_modules'))
  .filter((name) => !name.startsWith('.'))
  .flatMap((name) =>
    readdirSync(join(ROOT, 'node_modules', name))
      .filter((file) => /^readme\.md$/i.test(file))
      .map((file) => join('node_modules', name, file)),
  )
  .map((path) => ({ path, text: readFileSync(join(ROOT, path), 'utf8') }));

for (const { path, text } of [...ownFiles(/\.md$/), ...installed]) {
  await record(`tokens of ${path}`, () => new Marked().lexer(text));
  for (const options of [{ gfm: true }, { breaks: true }, { gfm: false, pedantic: true }]) {
    await record(`${path} with ${JSON.stringify(options)}`, () => new Marked(options).parse(text));
  }
}
