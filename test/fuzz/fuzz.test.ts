import { optimize } from '../support/transform';
import { describeFailure, fuzz } from './differential';
import type { GeneratorName } from './programs';

const RUNS = 200;

/** The share of each generator's programs that a pass must rewrite, since agreement without a rewrite proves nothing. */
const REWRITTEN: Record<GeneratorName, Record<string, number>> = {
  specialize: { specialize: 0.6 },
  control: { specialize: 0.9 },
  chains: { fuse: 0.8 },
  general: { narrow: 0.8, strip: 0.8 },
  lazy: { lazy: 0.4 },
  mixed: { specialize: 0.15, fuse: 0.25, narrow: 0.4, strip: 0.4, lazy: 0.03 },
};

test.each(Object.keys(REWRITTEN) as GeneratorName[])('the preset keeps the behaviour of %s programs', (generator) => {
  const { failure, compared, rewritten } = fuzz(generator, ({ source, filename }) => optimize(source, { filename }), {
    seed: 1,
    numRuns: RUNS,
  });
  if (failure) throw new Error(describeFailure(failure));
  expect(compared / RUNS).toBeGreaterThan(0.9);
  const short = Object.entries(REWRITTEN[generator]).filter(
    ([pass, share]) => (rewritten[pass] ?? 0) < share * compared,
  );
  expect({ short, rewritten }).toEqual({ short: [], rewritten });
});
