import { format } from 'prettier';
import { firstHalf, outcomeOf, ownFiles, record } from './corpus.mjs';

const STYLES = [{}, { printWidth: 50, semi: false, useTabs: true, proseWrap: 'always', quoteProps: 'consistent' }];

const files = [/\.tsx?$/, /\.([cm]?js|jsx)$/, /\.(json|md)$/].flatMap((pattern) => ownFiles(pattern, 60));

for (const { path: filepath, text } of files) {
  for (const [index, style] of STYLES.entries()) {
    await record(`${filepath} in style ${index}`, () => outcomeOf(() => format(text, { filepath, ...style })));
  }
  await record(`half of ${filepath}`, () => outcomeOf(() => format(firstHalf(text), { filepath })));
}
