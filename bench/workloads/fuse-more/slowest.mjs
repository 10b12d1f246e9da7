// The largest of a derived value, through a spread.
export const run = (requests) =>
  Math.max(0, ...requests.filter(({ status }) => status < 400).map(({ start, end }) => end - start));

export const input = (size) =>
  Array.from({ length: Math.min(size, 50000) }, (_, i) => ({ status: i % 9 ? 200 : 500, start: i * 10, end: i * 10 + ((i * 37) % 450) }));
