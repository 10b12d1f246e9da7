export function run(users) {
  const stock = [0, 0, 0, 0, 0];
  users
    .values()
    .filter((user) => user.active)
    .forEach((user) => {
      stock[user.count] += 1;
    });
  return stock;
}
