import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const PLUGINS = ['specialize', 'fuse', 'narrow', 'strip', 'lazy'].map((pass) => `plugin-${pass}`);

/** Imports run one way: hosts → host → preset → plugins → core. */
const mayImport = (packages, allowed) => ({
  files: packages.map((name) => `packages/${name}/**`),
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          { group: ['@residuum/*', ...allowed.map((name) => `!@residuum/${name}`)], message: 'Imports run one way.' },
          { regex: '^\\.\\./.*/src(/|$)', message: 'Import another package by its name.' },
        ],
      },
    ],
  },
});

export default defineConfig(
  { ignores: ['**/dist', '.scratch', 'fixtures', 'bench/workloads'] },
  js.configs.recommended,
  ts.configs.strict,
  {
    languageOptions: { globals: { ...globals.node } },
    rules: { '@typescript-eslint/no-invalid-void-type': 'off' },
  },
  { files: ['**/*.js', '**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['test/**'],
    languageOptions: { globals: globals.jest },
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-require-imports': 'off' },
  },
  mayImport(['core'], []),
  mayImport(PLUGINS, ['core']),
  mayImport(['preset'], ['core', ...PLUGINS]),
  mayImport(['host'], ['core', 'preset']),
  mayImport(['bundlers', 'typescript', 'jest', 'cli'], ['core', 'preset', 'host']),
);
