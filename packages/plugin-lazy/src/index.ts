import type { Pass } from '@residuum/core';

export type LazyOptions = Record<never, never>;

export const lazy: Pass<LazyOptions> = { name: 'lazy', options: {}, run() {} };
