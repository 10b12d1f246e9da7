import _ from 'lodash';

export const run = (users) =>
  _(users)
    .map((user) => `${user.id}:${user.name}`)
    .join(', ');
