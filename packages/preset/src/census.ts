import { Unit, type t, type UnitSettings } from '@residuum/core';
import { census, type CensusEntry, type StripOptions } from '@residuum/plugin-strip';

export { tallyCensus, type CensusEntry, type CensusRow } from '@residuum/plugin-strip';

/** The ignored expressions of a parsed file. */
export const takeCensus = (file: t.File, { pure, ...settings }: UnitSettings & StripOptions = {}): CensusEntry[] =>
  census(new Unit(file, settings), pure);
