import type { Pass } from '@residuum/core';
import { declarePredicates, PREDICATES_RULE, type Predicates } from './declared';
import { Folder } from './folder';
import { planInlining } from './inline';
import { foldInside } from './walk';

export type { Predicates };

export interface NarrowOptions {
  /** What functions of other modules test, by module and export name. */
  readonly predicates?: Predicates;
}

export const narrow: Pass<NarrowOptions> = {
  name: 'narrow',
  options: { predicates: PREDICATES_RULE },
  editsAreLocal: true,
  run(unit, { predicates }) {
    if (predicates) declarePredicates(unit, predicates);
    const folder = new Folder(unit);
    planInlining(folder);
    foldInside(folder, unit.program);
    folder.commit();
  },
};
