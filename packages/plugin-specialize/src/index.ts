import type { Pass } from '@residuum/core';

export type SpecializeOptions = Record<never, never>;

export const specialize: Pass<SpecializeOptions> = { name: 'specialize', options: {}, run() {} };
