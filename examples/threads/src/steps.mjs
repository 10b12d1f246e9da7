// CPU-bound steps. Each runs on one of the pool's threads.

export function primesBelow(limit) {
  const composite = new Uint8Array(limit);
  const primes = [];
  for (let n = 2; n < limit; n++) {
    if (composite[n]) continue;
    primes.push(n);
    for (let multiple = n * n; multiple < limit; multiple += n) composite[multiple] = 1;
  }
  return primes;
}

export function widestGap(primes) {
  return primes.reduce((widest, prime, i) => Math.max(widest, prime - (primes[i - 1] ?? prime)), 0);
}

export function longestCollatzStart(limit) {
  let best = { start: 1, length: 0 };
  for (let start = 1; start < limit; start++) {
    let length = 0;
    for (let n = start; n > 1; n = n % 2 === 0 ? n / 2 : 3 * n + 1) length++;
    if (length > best.length) best = { start, length };
  }
  return best.start;
}
