import { memoize } from './memoize.mjs';

function weigh(x, y) {
  const distance = memoize(() => Math.sqrt(x * x + y * y));
  if (x < 0) return 0;
  return distance() / (1 + distance());
}

export function run(points) {
  let sum = 0;
  for (const { x, y } of points) sum += weigh(x, y);
  return sum;
}
