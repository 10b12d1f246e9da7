const range = (n) => Array(n).keys();
export const run = (n) =>
  range(n)
    .flatMap((i) => range(i).map((j) => i * j))
    .filter((x) => x % 3 === 0)
    .reduce((sum, x) => sum + x, 0);
