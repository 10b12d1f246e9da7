import type { Pass } from '@residuum/core';

export type NarrowOptions = Record<never, never>;

export const narrow: Pass<NarrowOptions> = { name: 'narrow', options: {}, run() {} };
