// A typed array fails the first test of the guard.
export const run = (xs) =>
  xs
    .filter((x) => x % 2 === 0)
    .map((x) => x * x)
    .reduce((sum, x) => sum + x, 0);

export const input = (size) => Float64Array.from({ length: size }, (_, i) => i % 100);
