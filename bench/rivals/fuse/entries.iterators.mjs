export const run = (counts) =>
  Object.fromEntries(
    Object.entries(counts)
      .values()
      .filter(([, count]) => count % 2)
      .map(([key, count]) => [key, count * 2]),
  );
