function predict(sample) {
  let score = 0.5;
  score += sample.months < 12 ? (sample.tickets < 3 ? 0.125 : 0.5) : sample.spend < 40 ? -0.125 : -0.375;
  score += sample.logins < 5 ? 0.25 : sample.months < 30 ? (sample.spend < 15 ? 0.1875 : 0.0625) : -0.25;
  score += sample.tickets < 1 ? -0.0625 : sample.logins < 20 ? 0.125 : -0.1875;
  return score;
}
export function run(customers) {
  let total = 0;
  for (const customer of customers) total += predict(customer);
  return total;
}
