import _ from 'lodash';

export const run = (counts) =>
  _(counts)
    .toPairs()
    .filter(([, count]) => count % 2)
    .map(([key, count]) => [key, count * 2])
    .fromPairs()
    .value();
