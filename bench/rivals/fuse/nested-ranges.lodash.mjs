import _ from 'lodash';

export const run = (n) =>
  _(_.range(n))
    .flatMap((i) => _.range(i).map((j) => i * j))
    .filter((x) => x % 3 === 0)
    .reduce((sum, x) => sum + x, 0);
