// Builds the application with and without the preset, and compares the two.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import webpack from 'webpack';
import configure from './webpack.config.js';

const SHOWN = join('src', 'validate.js');
const ROUNDS = 3;

async function build(optimize) {
  const config = configure({ optimize });
  const stats = await promisify(webpack)(config);
  if (stats.hasErrors()) throw new Error(stats.toString('errors-only'));
  const shown = [...stats.compilation.modules].find(({ resource }) => resource?.endsWith(SHOWN));
  return { bundle: join(config.output.path, config.output.filename), code: shown.originalSource().source() };
}

function run({ bundle }) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [bundle], { encoding: 'utf8' });
  if (status !== 0) throw new Error(`${bundle} failed:\n${stderr}`);
  return { printed: stdout, milliseconds: parseFloat(stderr) };
}

const plain = await build(false);
const optimized = await build(true);
console.log(`── ${SHOWN} without the preset ──\n\n${plain.code}\n`);
console.log(`── ${SHOWN} with the preset ──\n\n${optimized.code}\n`);

const rounds = Array.from({ length: ROUNDS }, () => [run(plain), run(optimized)]);
const reports = new Set(rounds.flat().map(({ printed }) => printed));
if (reports.size !== 1) throw new Error('The two builds print different reports.');
const lines = [...reports][0].trimEnd().split('\n');
console.log(`Both builds print the same ${lines.length} lines, ending in\n  ${lines.at(-1)}\n`);

const [before, after] = [0, 1].map((side) => Math.min(...rounds.map((round) => round[side].milliseconds)));
console.log(`Without the preset: ${before.toFixed(0)} ms. With it: ${after.toFixed(0)} ms.`);
console.log(`Speed-up: ${(before / after).toFixed(1)}×`);
