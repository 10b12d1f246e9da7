// A sort in the middle, and an index after a slice.
export const run = (players) =>
  players
    .filter((player) => player.games >= 9)
    .map((player) => ({ name: player.name, average: player.points / player.games }))
    .sort((a, b) => b.average - a.average)
    .slice(0, 10)
    .map(({ name }, index) => `${index + 1}. ${name}`);

export const input = (size) => Array.from({ length: size }, (_, i) => ({ name: `player ${i}`, games: (i * 7) % 11, points: (i * 131) % 997 }));
export const buildsText = true;
