import generator from '@babel/generator';
import { parse } from '@babel/parser';
import { firstHalf, outcomeOf, ownFiles, record } from './corpus.mjs';

for (const { path, text } of ownFiles(/\.([cm]?[jt]s|[jt]sx)$/, 400)) {
  const plugins = [...(/tsx?$/.test(path) ? ['typescript'] : []), ...(path.endsWith('x') ? ['jsx'] : [])];
  const options = { sourceType: 'unambiguous', plugins, errorRecovery: true, tokens: true };
  const tree = await outcomeOf(() => parse(text, options));
  await record(`parse ${path}`, () => tree);
  await record(`parse half of ${path}`, () => outcomeOf(() => parse(firstHalf(text), options).errors.map(String)));
  if (typeof tree === 'string') continue;
  for (const style of [{ sourceMaps: true, sourceFileName: path }, { minified: true }, { retainLines: true }]) {
    await record(`print ${path} with ${Object.keys(style)[0]}`, () => {
      const { code, map } = generator.default(tree, style, text);
      return [code, map];
    });
  }
}
