import type { Pass } from '@residuum/core';
import { overlapAwaits } from './concurrent/tasks';
import { passArgumentsByNeed } from './parameters';
import { deferValues } from './values/defer';

export type LazyOptions = Record<never, never>;

export const lazy: Pass<LazyOptions> = {
  name: 'lazy',
  options: {},
  run(unit) {
    // The first two add closures and lazy constants, which the last must see.
    passArgumentsByNeed(unit);
    overlapAwaits(unit);
    deferValues(unit);
  },
};
