// node agree.mjs WORKLOAD VARIANT SIZE…  fails unless both give the same result at each size.
import { deepStrictEqual } from 'node:assert';
import { pathToFileURL } from 'node:url';

const [workloadPath, variantPath, ...sizes] = process.argv.slice(2);
const workload = await import(pathToFileURL(workloadPath));
const variant = await import(pathToFileURL(variantPath));

for (const size of sizes.map(Number)) {
  const [actual, expected] = [variant, workload].map(({ run }) => run(workload.input(size)));
  deepStrictEqual(actual, expected, `${variantPath} disagrees with ${workloadPath} at size ${size}`);
}
console.log(true);
