import { Project } from '../support/project';

/** A function with work for each pass that needs no other file. */
const part = (index: number) => `
function part${index}(orders, asked) {
  /* @lazy */ const names = orders.map(String).join();
  const unused = [asked, ${index}];
  const total = orders.filter((order) => order > 1).reduce((sum, order) => sum + order * ${index}, 0);
  if (typeof asked === 'string' && typeof asked !== 'number') return names.length;
  return total;
}
sum += part${index}([1, 2, 3], ${index} % 2 ? 'names' : 0);`;

const MEGABYTES_OF_HEAP = 400;

// A large hand-written module has about 1,500 lines.
test('ten times a large module, full of sites, builds under a memory cap', async () => {
  const parts = Array.from({ length: 2000 }, (_, index) => part(index));
  const project = Project.linked({ 'src/big.mjs': `let sum = 0;${parts.join('')}\nconsole.log(sum);` });
  const env = { NODE_OPTIONS: `--max-old-space-size=${MEGABYTES_OF_HEAP}` };
  const { stderr } = await project.run('residuum build src --out-dir dist', env);
  expect(stderr).toMatch(/\(lazy 2000, fuse [24]000, narrow \d{4}, strip \d{4}\)/);
  // The odd parts give 5 each, and the even ones 5 times their index.
  expect((await project.run('node dist/big.mjs')).stdout).toBe(`${5 * 1000 + 5 * 999 * 1000}\n`);
}, 300_000);

test('a thousand files build in the memory that a few need', async () => {
  const file = (index: number) => [`src/${index}.mjs`, `export let sum = 0;${part(index)}`];
  const project = Project.linked(Object.fromEntries(Array.from({ length: 1000 }, (_, index) => file(index))));
  const { stderr } = await project.run('residuum build src --out-dir dist', {
    NODE_OPTIONS: '--max-old-space-size=64',
  });
  expect(stderr).toContain('in 1000 of 1000 files');
}, 300_000);

const nest = (levels: number, open: string, inner: string, close = '') =>
  open.repeat(levels) + inner + close.repeat(levels);
const SITES = "[1, log(typeof x === 'number' && typeof x)]; log([x, 2].filter((n) => n > 1).map((n) => n * 2));";

test.each([
  ['branches', nest(190, 'if (x > 0) {', SITES, '}')],
  ['loops', nest(190, 'for (let i = 0; i < x; i++) {', SITES, '}')],
  ['finally blocks', nest(190, 'try { if (!x) return; } finally {', SITES, '}')],
  ['functions', nest(190, 'f(); function f() {', SITES, '}')],
  ['else if', nest(950, 'if (x === 0) log(0); else ', `{${SITES}}`)],
  ['conditionals', `${SITES} log(${nest(950, 'x === 0 ? 0 : ', '1')});`],
  ['members', `${SITES} x${'.constructor'.repeat(950)};`],
  ['stages of a chain', `${SITES} log([x]${'.filter((n) => n > 0).map((n) => n + 1)'.repeat(240)});`],
  ['chains in chains', `${SITES} log(${nest(90, '[x].filter((n) => n > 0).flatMap((x) => ', '[x]', ')')});`],
])('%s nested up to the limit are optimised without an internal error', async (_name, body) => {
  const source = `const { log } = console;\nfunction run(x) {${body}}\nrun(process.argv.length - 1);`;
  const project = Project.linked({ 'deep.mjs': source });
  const { stderr } = await project.run('residuum build deep.mjs --out-dir dist');
  expect(stderr).toMatch(/^(\[1\/1\] deep.mjs\n)?residuum: rewrote /);
  const [before, after] = await Promise.all(['deep.mjs', 'dist/deep.mjs'].map((file) => project.run(`node ${file}`)));
  expect(before.stdout).toContain('number\n[ 4 ]\n');
  expect(after.stdout).toBe(before.stdout);
});
