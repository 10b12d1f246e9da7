import _ from 'lodash';

export function run(users) {
  const stock = [0, 0, 0, 0, 0];
  _(users)
    .filter((user) => user.active)
    .forEach((user) => {
      stock[user.count] += 1;
    });
  return stock;
}
