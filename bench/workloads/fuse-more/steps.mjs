// Differences between neighbours, checked with every. The whole series is within the limit, so no loop can stop early.
export const run = (readings) =>
  readings.slice(1).map((reading, i) => Math.abs(reading - readings[i])).every((step) => step <= 12);

export const input = (size) => Array.from({ length: size }, (_, i) => 100 + ((i * 5) % 13));
