export const run = (users) =>
  users
    .values()
    .filter((user) => user.active)
    .map(({ price, count }) => price * count)
    .reduce((sum, cost) => sum + cost, 0);
