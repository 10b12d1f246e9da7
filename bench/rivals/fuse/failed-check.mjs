// A plain array whose first element fails the typeof check, so that every element takes the slow path.
export const run = (xs) =>
  xs
    .filter((x) => x % 2 === 0)
    .map((x) => x * x)
    .reduce((sum, x) => sum + x, 0);

export const input = (size) => Array.from({ length: size }, (_, i) => (i === 0 ? null : i % 100));
