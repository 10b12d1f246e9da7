export function run(players) {
  const ranked = [];
  for (let i = 0; i < players.length; i++) {
    const player = players[i];
    if (player.games >= 9) ranked.push({ name: player.name, average: player.points / player.games });
  }
  ranked.sort((a, b) => b.average - a.average);
  const lines = [];
  for (let i = 0; i < ranked.length && i < 10; i++) lines.push(`${i + 1}. ${ranked[i].name}`);
  return lines;
}
