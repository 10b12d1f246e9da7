import js from '@eslint/js';
import { ESLint, Linter } from 'eslint';
import { builtinRules } from 'eslint/use-at-your-own-risk';
import { firstHalf, ownFiles, record, ROOT } from './corpus.mjs';

// Every rule, the deprecated layout rules too, since those have the most fixes.
const rules = Object.fromEntries([...builtinRules.keys()].map((name) => [name, 'warn']));
const linter = new Linter();

for (const { path, text } of ownFiles(/\.[cm]?js$/, 80)) {
  await record(`lint ${path}`, () => linter.verify(text, { rules }, path));
  await record(`fix ${path}`, () => linter.verifyAndFix(text, js.configs.all, path));
  await record(`lint half of ${path}`, () => linter.verify(firstHalf(text), { rules }, path));
}

const eslint = new ESLint({ cwd: ROOT, overrideConfigFile: true, overrideConfig: js.configs.all });
const results = await eslint.lintFiles(['bench/workloads']);
for (const name of ['stylish', 'json']) {
  await record(`report as ${name}`, async () => (await eslint.loadFormatter(name)).format(results));
}
