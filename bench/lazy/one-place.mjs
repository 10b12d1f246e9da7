// Always read, and one read comes before the other.
function weigh(x, y) {
  /* @lazy */ const distance = Math.sqrt(x * x + y * y);
  if (x < 0) return 0;
  return distance / (1 + distance);
}

export const input = (size) => Array.from({ length: size }, (_, i) => ({ x: (i * 37) % 101, y: (i * 53) % 97 }));
export function run(points) {
  let sum = 0;
  for (const { x, y } of points) sum += weigh(x, y);
  return sum;
}
