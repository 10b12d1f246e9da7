import _ from 'lodash';

const label = (user) => (user.active ? user.name : null);
export const run = (users) => _(users).map(label).filter(Boolean).value();
