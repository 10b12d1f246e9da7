// Statistics through a constant that is used once.
export function run(samples) {
  const mean = samples.reduce((sum, sample) => sum + sample, 0) / samples.length;
  const squares = samples.map((sample) => sample - mean).map((deviation) => deviation * deviation);
  return squares.reduce((sum, square) => sum + square, 0) / samples.length;
}

export const input = (size) => Array.from({ length: size }, (_, i) => ((i * 7919) % 1000) / 8 + 0.1);
