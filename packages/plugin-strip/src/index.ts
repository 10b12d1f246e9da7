import type { Pass } from '@residuum/core';

export type StripOptions = Record<never, never>;

export const strip: Pass<StripOptions> = { name: 'strip', options: {}, run() {} };
