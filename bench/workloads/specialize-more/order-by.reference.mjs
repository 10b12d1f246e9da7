function byStanding(a, b) {
  let left = a.league, right = b.league;
  if (left < right) return -1;
  if (left > right) return 1;
  left = a.points, right = b.points;
  if (left < right) return 1;
  if (left > right) return -1;
  left = a.goals, right = b.goals;
  if (left < right) return 1;
  if (left > right) return -1;
  left = a.id, right = b.id;
  if (left < right) return -1;
  if (left > right) return 1;
  return 0;
}
export const run = (teams) => teams.toSorted(byStanding);
