import _ from 'lodash';

export const run = (users) =>
  _(users)
    .filter((user) => user.active)
    .map((user) => user.name)
    .value();
