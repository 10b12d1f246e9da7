const toScreen = ({ x, y }) => ({ x: 2 * x + 0.5 * y + 364, y: -1 * x + -2 * y + 332 });
export const run = (points) => points.map((point) => toScreen(point));
