// A small boosted model: a loop walks each tree, and the path depends on the sample.
/* @specialize model */
function predict(model, sample) {
  let score = model.bias;
  for (const tree of model.trees) {
    let node = tree;
    while (node.feature !== undefined) node = sample[node.feature] < node.threshold ? node.left : node.right;
    score += model.rate * node.value;
  }
  return score;
}

const leaf = (value) => ({ value });
const split = (feature, threshold, left, right) => ({ feature, threshold, left, right });
const CHURN = {
  bias: 0.5,
  rate: 0.25,
  trees: [
    split('months', 12, split('tickets', 3, leaf(0.5), leaf(2)), split('spend', 40, leaf(-0.5), leaf(-1.5))),
    split('logins', 5, leaf(1), split('months', 30, split('spend', 15, leaf(0.75), leaf(0.25)), leaf(-1))),
    split('tickets', 1, leaf(-0.25), split('logins', 20, leaf(0.5), leaf(-0.75))),
  ],
};

export const input = (size) => Array.from({ length: size }, (_, i) => ({ months: (i * 7) % 48, tickets: i % 5, spend: (i * 13) % 90, logins: (i * 3) % 31 }));
export function run(customers) {
  let total = 0;
  for (const customer of customers) total += predict(CHURN, customer);
  return total;
}
