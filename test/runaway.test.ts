import { RUNAWAY_PROGRAMS } from '../bench/runaway/programs';
import { optimize } from './support/transform';

test.each(RUNAWAY_PROGRAMS)('$name meets a bound, and stays as run-time code or is declined', ({ source }) => {
  const { code, sites } = optimize(source, { pass: 'specialize', options: { maxSteps: 100_000 } });
  expect(sites).toHaveLength(1);
  if (sites[0].status === 'declined') expect(sites[0].remedy).toMatch(/`max\w+` option/);
  else expect(code).toMatch(/function f\$1/);
  expect(code.length).toBeLessThan(50_000);
});
