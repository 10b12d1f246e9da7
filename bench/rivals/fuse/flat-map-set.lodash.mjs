import _ from 'lodash';

export const run = (users) =>
  new Set(
    _(users)
      .flatMap((user) => user.tags)
      .filter((tag) => tag !== 'all')
      .value(),
  );
