import _ from 'lodash';

export const run = ({ before, after }) =>
  _(before)
    .concat(after)
    .slice(1)
    .map((x) => x + 1)
    .some((x) => x > 2000);
