// Nested records flattened with their parent, then totalled by a block-bodied reducer.
export const run = (orders) =>
  orders
    .flatMap((order) => order.lines.map((line) => ({ region: order.region, amount: line.price * line.count })))
    .filter(({ amount }) => amount > 0)
    .reduce((totals, { region, amount }) => {
      totals[region] += amount;
      return totals;
    }, [0, 0, 0, 0]);

export const input = (size) =>
  Array.from({ length: Math.ceil(size / 3) }, (_, i) => ({
    region: i % 4,
    lines: Array.from({ length: 2 + (i % 3) }, (_, j) => ({ price: 3 + ((i + j) % 20), count: (i + j) % 4 })),
  }));
