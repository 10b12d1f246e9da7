import { memoize } from './memoize.mjs';

function weigh(x, y) {
  const distance = memoize(() => Math.sqrt(x * x + y * y));
  let weight = 1;
  if (x > y) weight += distance();
  return weight + distance() / 2;
}

export function run(points) {
  let sum = 0;
  for (const { x, y } of points) sum += weigh(x, y);
  return sum;
}
