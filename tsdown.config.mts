import { defineConfig } from 'tsdown';

const PASSES = ['specialize', 'fuse', 'narrow', 'strip', 'lazy'];

export default defineConfig({
  entry: {
    babel: 'packages/preset/src/babel.ts',
    ...Object.fromEntries(PASSES.map((pass) => [`plugin-${pass}`, `packages/plugin-${pass}/src/plugin.ts`])),
  },
  format: ['esm', 'cjs'],
  platform: 'node',
  target: 'node20',
  dts: true,
  logLevel: 'warn',
});
