import dlv from 'dlv';

export const input = (size) =>
  Array.from({ length: size }, (_, i) => ({ account: i % 10 ? { limits: { daily: i % 500 } } : null }));

export function run(rows) {
  let total = 0;
  for (const row of rows) total += /* @specialize */ dlv(row, 'account.limits.daily', 1);
  return total;
}
