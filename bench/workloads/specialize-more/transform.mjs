// Points through a list of 2D transforms: matrix products on static numbers, then one product with the point.
const MATRICES = {
  translate: (x, y) => [[1, 0, x], [0, 1, y], [0, 0, 1]],
  scale: (x, y = x) => [[x, 0, 0], [0, y, 0], [0, 0, 1]],
  shear: (x, y) => [[1, x, 0], [y, 1, 0], [0, 0, 1]],
};

const dot = (xs, ys) => xs.reduce((sum, x, i) => sum + x * ys[i], 0);
const multiply = (a, b) => a.map((row) => b[0].map((_, column) => dot(row, b.map((other) => other[column]))));

/* @specialize steps */
function transform(steps, { x, y }) {
  const matrix = steps.map(([name, ...amounts]) => MATRICES[name](...amounts)).reduce(multiply);
  const [left, top] = matrix.slice(0, 2).map((row) => dot(row, [x, y, 1]));
  return { x: left, y: top };
}

const TO_SCREEN = [['translate', 400, 300], ['scale', 2, -2], ['shear', 0.25, 0.5], ['translate', -16, -8]];

export const input = (size) => Array.from({ length: size }, (_, i) => ({ x: (i % 97) / 4, y: (i % 61) / 8 }));
export const run = (points) => points.map((point) => transform(TO_SCREEN, point));
