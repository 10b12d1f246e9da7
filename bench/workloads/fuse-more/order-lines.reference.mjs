export function run(orders) {
  const totals = [0, 0, 0, 0];
  for (let i = 0; i < orders.length; i++) {
    const order = orders[i];
    const lines = order.lines;
    for (let j = 0; j < lines.length; j++) {
      const line = lines[j];
      const region = order.region, amount = line.price * line.count;
      if (amount > 0) totals[region] += amount;
    }
  }
  return totals;
}
