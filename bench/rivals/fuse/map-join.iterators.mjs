export const run = (users) =>
  users
    .values()
    .map((user) => `${user.id}:${user.name}`)
    .toArray()
    .join(', ');
