export const run = (users) =>
  new Set(
    users
      .values()
      .flatMap((user) => user.tags)
      .filter((tag) => tag !== 'all'),
  );
