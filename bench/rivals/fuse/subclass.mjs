// An Array subclass passes the first test of the guard and fails the second.
class Scores extends Array {}
export const run = (scores) =>
  scores
    .filter((x) => x % 2 === 0)
    .map((x) => x * x)
    .reduce((sum, x) => sum + x, 0);

export const input = (size) => Scores.from({ length: size }, (_, i) => i % 100);
