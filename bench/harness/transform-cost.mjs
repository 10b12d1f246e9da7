// node transform-cost.mjs FILE SETUP RUNS  prints what Babel takes for one file, as JSON.
// With several runs the first is a warm-up, and the time is the lower quartile of the rest.
import { readFileSync } from 'node:fs';
import { transformSync } from '@babel/core';
import residuum from 'residuum/babel';

const SETUPS = {
  none: {},
  residuum: { presets: [residuum] },
  react: { presets: ['@babel/preset-react'] },
  'residuum and react': { presets: [residuum, '@babel/preset-react'] },
};

const [filename, setup, runs] = process.argv.slice(2);
const source = readFileSync(filename, 'utf8');
const options = {
  ...SETUPS[setup],
  filename,
  sourceType: 'unambiguous',
  babelrc: false,
  configFile: false,
  compact: false,
};

// Loading the plugins is paid once in a build, not for each file.
transformSync('', options);

const times = [];
let sites;
for (let run = 0; run < Number(runs); run++) {
  const start = performance.now();
  sites = transformSync(source, options).metadata.residuum ?? [];
  times.push(performance.now() - start);
}
const counted = times.slice(times.length > 1 ? 1 : 0).sort((a, b) => a - b);

console.log(
  JSON.stringify({
    milliseconds: counted[Math.floor(counted.length / 4)],
    megabytes: process.resourceUsage().maxRSS / 1024,
    applied: sites.filter((site) => site.status === 'applied').length,
  }),
);
