import { Piscina } from 'piscina';

const pool = new Piscina({ filename: new URL('steps.mjs', import.meta.url).href });

async function onThread(name, argument) {
  console.log(`start ${name}`);
  const result = await pool.run(argument, { name });
  console.log(`end ${name}`);
  return result;
}

/* @concurrent */
async function survey(limit) {
  const primes = await onThread('primesBelow', limit);
  const gap = await onThread('widestGap', primes);
  const collatz = await onThread('longestCollatzStart', limit);
  return `Below ${limit}: ${primes.length} primes, widest gap ${gap}, longest Collatz sequence from ${collatz}.`;
}

console.log(await survey(Number(process.argv[2] ?? 1_000_000)));
await pool.close();
