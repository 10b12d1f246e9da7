import type { Pass } from '@residuum/core';

export type FuseOptions = Record<never, never>;

export const fuse: Pass<FuseOptions> = { name: 'fuse', options: {}, run() {} };
