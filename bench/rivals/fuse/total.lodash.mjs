import _ from 'lodash';

export const run = (users) =>
  _(users)
    .filter((user) => user.active)
    .map(({ price, count }) => price * count)
    .reduce((sum, cost) => sum + cost, 0);
