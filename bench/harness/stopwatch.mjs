// node stopwatch.mjs WORKLOAD VARIANT SIZE…  prints the milliseconds per call at each size, as JSON.
// It is plain JavaScript so that no loader shares the process with the code being timed.
import { pathToFileURL } from 'node:url';

const WARM_UP_MS = 100;
const MEASURE_MS = 150;
const BATCH_MS = 4;
const MIN_BATCHES = 5;

const [workloadPath, variantPath, ...sizes] = process.argv.slice(2);
const { input, buildsText } = await import(pathToFileURL(workloadPath));
const { run } = await import(pathToFileURL(variantPath));

/** V8 joins the pieces of a string when it is first read, and that work belongs to the variant. */
function readText(result) {
  if (typeof result === 'string') result.charCodeAt(0);
  else for (const part of result) readText(part);
}

function timeCalls(data, count) {
  const start = performance.now();
  for (let call = 0; call < count; call++) {
    globalThis.lastResult = run(data);
    if (buildsText) readText(globalThis.lastResult);
  }
  return performance.now() - start;
}

/** The lower quartile, since noise only ever adds time. */
function timePerCall(data) {
  let count = 1;
  for (let spent = 0; spent < WARM_UP_MS;) {
    const time = timeCalls(data, count);
    spent += time;
    if (time < BATCH_MS) count *= 2;
  }
  const times = [];
  for (let spent = 0; spent < MEASURE_MS || times.length < MIN_BATCHES; spent += times.at(-1)) {
    times.push(timeCalls(data, count));
  }
  return times.sort((a, b) => a - b)[Math.floor(times.length / 4)] / count;
}

console.log(JSON.stringify(sizes.map((size) => timePerCall(input(Number(size))))));
