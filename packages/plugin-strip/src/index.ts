import type { Pass } from '@residuum/core';
import { Marker } from './marking';
import { PURE_RULE, type PureFunctions } from './pure-calls';
import { sweep } from './sweep';

export { census, tallyCensus, type CensusEntry, type CensusRow } from './census';

export interface StripOptions {
  /** Exports whose calls may be dropped when the result is unused, by module: `{ './math.js': ['clamp'] }`. */
  readonly pure?: PureFunctions;
}

/** Marks what the program needs, starting from its effects, and then sweeps away the rest. */
export const strip: Pass<StripOptions> = {
  name: 'strip',
  options: { pure: PURE_RULE },
  run(unit, { pure = {} }) {
    sweep(unit, new Marker(unit, pure).markProgram());
  },
};
