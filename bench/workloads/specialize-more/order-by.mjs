// A comparator made from an ORDER BY clause: a factory whose closure does the work.
/* @specialize clause */
function orderBy(clause) {
  const terms = clause.split(',').map((term) => {
    const [field, direction = 'asc'] = term.trim().split(/\s+/);
    return { field, sign: direction.toLowerCase() === 'desc' ? -1 : 1 };
  });
  return (a, b) => {
    for (const { field, sign } of terms) {
      const left = a[field];
      const right = b[field];
      if (left < right) return -sign;
      if (left > right) return sign;
    }
    return 0;
  };
}

const byStanding = orderBy('league, points DESC, goals DESC, id');

export const input = (size) =>
  Array.from({ length: Math.min(size, 20000) }, (_, i) => ({ id: i, league: i % 3, points: (i * 31) % 17, goals: (i * 13) % 29 }));
export const run = (teams) => teams.toSorted(byStanding);
