// Always read, but either of two reads may be the first.
function weigh(x, y) {
  /* @lazy */ const distance = Math.sqrt(x * x + y * y);
  let weight = 1;
  if (x > y) weight += distance;
  return weight + distance / 2;
}

export const input = (size) => Array.from({ length: size }, (_, i) => ({ x: (i * 37) % 101, y: (i * 53) % 97 }));
export function run(points) {
  let sum = 0;
  for (const { x, y } of points) sum += weigh(x, y);
  return sum;
}
