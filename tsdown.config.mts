import { defineConfig } from 'tsdown';

const PASSES = ['specialize', 'fuse', 'narrow', 'strip', 'lazy'];
const BUNDLERS = ['vite', 'webpack', 'rollup', 'rolldown', 'esbuild', 'rspack'];

const entry = {
  babel: 'packages/preset/src/babel.ts',
  ...Object.fromEntries(PASSES.map((pass) => [`plugin-${pass}`, `packages/plugin-${pass}/src/plugin.ts`])),
  ...Object.fromEntries(BUNDLERS.map((bundler) => [bundler, `packages/bundlers/src/${bundler}.ts`])),
  typescript: 'packages/typescript/src/index.ts',
  jest: 'packages/jest/src/index.ts',
};

/** The user's own tools. Each entry names only the one that it plugs into, and all but TypeScript only in types. */
const HOSTS = ['vite', 'webpack', 'rollup', 'rolldown', 'esbuild', '@rspack/core', 'typescript', '@jest/transform'];

export default defineConfig({
  entry,
  platform: 'node',
  target: 'node20',
  dts: true,
  logLevel: 'warn',
  deps: { neverBundle: HOSTS },
  format: {
    esm: { entry: { ...entry, cli: 'packages/cli/src/main.ts' } },
    cjs: {
      // `require` gives the default export itself, and code that asks it for `.default` gets the same.
      outputOptions: {
        // Left in a host's chunk, the bundler's helpers would make core require that host, which requires core.
        codeSplitting: { groups: [{ name: 'interop', test: /rolldown.runtime/ }] },
        footer: ({ isEntry, fileName }) =>
          isEntry && !fileName.includes('.d.') ? 'module.exports.default = module.exports;' : '',
      },
    },
  },
});
