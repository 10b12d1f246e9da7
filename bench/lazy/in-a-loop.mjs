// Always read, first in some pass of a loop.
function weigh(x, y) {
  /* @lazy */ const distance = Math.sqrt(x * x + y * y);
  let weight = 0;
  for (let ring = 1; ring <= 3; ring++) weight += distance / ring;
  return weight;
}

export const input = (size) => Array.from({ length: size }, (_, i) => ({ x: (i * 37) % 101, y: (i * 53) % 97 }));
export function run(points) {
  let sum = 0;
  for (const { x, y } of points) sum += weigh(x, y);
  return sum;
}
