import { memoize } from './memoize.mjs';

function weigh(x, y) {
  const distance = memoize(() => Math.sqrt(x * x + y * y));
  let weight = 0;
  for (let ring = 1; ring <= 3; ring++) weight += distance() / ring;
  return weight;
}

export function run(points) {
  let sum = 0;
  for (const { x, y } of points) sum += weigh(x, y);
  return sum;
}
