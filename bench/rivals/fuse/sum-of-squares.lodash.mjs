import _ from 'lodash';

export const run = (xs) =>
  _(xs)
    .filter((x) => x % 2 === 0)
    .map((x) => x * x)
    .reduce((sum, x) => sum + x, 0);
