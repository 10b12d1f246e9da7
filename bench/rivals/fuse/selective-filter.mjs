// The chain is cut, and its filter keeps one element in fifty, so the loops save almost no work.
export function run(orders) {
  const late = [0, 0, 0];
  orders
    .filter((order) => order.isLate)
    .forEach((order) => {
      late[order.depot] += 1;
    });
  return late;
}

export const input = (size) => Array.from({ length: size }, (_, i) => ({ isLate: i % 50 === 7, depot: i % 3 }));
