export const run = (users) =>
  users
    .values()
    .filter((user) => user.active)
    .map((user) => user.name)
    .toArray();
