import { Project } from '../support/project';

/** Builds src with the command line, checks that main prints the same, and gives the sites and the code of main. */
async function buildAndCompare(files: Record<string, string>, main = 'main.mjs') {
  const project = Project.linked(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`src/${name}`, text])),
  );
  const [before, after, report] = await Promise.all([
    project.run(`node src/${main}`),
    project.run(`residuum build src --out-dir dist && node --disallow-code-generation-from-strings dist/${main}`),
    project.run('residuum explain src --json --pass specialize'),
  ]);
  expect(before.stdout).not.toBe('');
  expect(after.stdout).toBe(before.stdout);
  const sites = JSON.parse(report.stdout).sites.filter(({ file }) => file === `src/${main}`);
  const outcomes = sites.map(({ status, reason }) => (status === 'applied' ? status : `${status}: ${reason}`));
  return { outcomes, code: project.read(`dist/${main}`) };
}

const PICK = `/* @specialize keys */
export function pick(keys, record) {
  const result = {};
  for (const key of keys) result[key] = record[key];
  return result;
}`;

test('re-exports and JSON files are followed, and imports keep their effects and order', async () => {
  const { outcomes } = await buildAndCompare({
    'lib/pick.mjs': `console.log('pick loaded');\n${PICK}`,
    'lib/index.mjs': `export * from './pick.mjs';\nexport { fields as publicFields } from './fields.mjs';`,
    'lib/fields.mjs': `console.log('fields loaded');\nexport const fields = Object.freeze(['id', 'name']);`,
    'secret.json': '["password"]',
    'main.mjs': `import { pick, publicFields } from './lib/index.mjs';
      import secret from './secret.json' with { type: 'json' };
      const user = JSON.parse('{ "id": 1, "name": "Ada", "password": "x" }');
      console.log(pick(publicFields, user), pick(/* @static */ secret, user));`,
  });
  expect(outcomes).toEqual(['applied', 'applied']);
});

test("a module's state is not copied", async () => {
  await buildAndCompare({
    'ids.mjs': `let last = 0;\n/* @specialize prefix */\nexport function nextId(prefix) { return prefix + ++last; }`,
    'main.mjs': `import { nextId } from './ids.mjs';\nconsole.log(nextId('a'), nextId(String(process.argv.length)), nextId('b'));`,
  });
});

test('data that another module can change is not frozen', async () => {
  await buildAndCompare({
    'pick.mjs': PICK,
    'fields.mjs': `export const fields = ['id'];`,
    'extend.mjs': `import { fields } from './fields.mjs';\nfields.push('name');`,
    'main.mjs': `import './extend.mjs';\nimport { fields } from './fields.mjs';\nimport { pick } from './pick.mjs';
      console.log(pick(fields, { id: 1, name: 'Ada' }));`,
  });
});

const DLV_CALLS = `for (const user of JSON.parse('[{ "address": { "city": "Oslo" } }, { "address": null }, {}, null, 0]'))
  console.log(/* @specialize */ dlv(user, 'address.city', 'nowhere'));`;

test.each([
  ['main.mjs', "import dlv from 'dlv';"],
  ['main.cjs', "const dlv = require('dlv');"],
])('dlv is specialised in %s', async (main, header) => {
  const { outcomes, code } = await buildAndCompare({ [main]: `${header}\n${DLV_CALLS}` }, main);
  expect(outcomes).toEqual(['applied']);
  expect(code).not.toContain('split');
});

test.each([
  ['main.mjs', "import { sprintf } from 'sprintf-js';"],
  ['main.cjs', "const { sprintf } = require('sprintf-js');"],
])('sprintf-js is specialised in %s', async (main, header) => {
  const calls = `for (const [name, count, price] of JSON.parse('[["pen", 3, 1.5], ["", -12, 1e3], [null, "7", "2"], ["ink", "x", 1]]')) {
    try { console.log(/* @specialize */ sprintf('%-6s|%04d|%8.2f%%', name, count, price)); }
    catch (error) { console.log(error.name, error.message); }
  }`;
  const { outcomes, code } = await buildAndCompare({ [main]: `${header}\n${calls}` }, main);
  expect(outcomes).toEqual(['applied']);
  expect(code).not.toContain('%04d');
});

test('mustache follows its settings', async () => {
  const { outcomes } = await buildAndCompare({
    'main.mjs': `import Mustache from 'mustache';
      const greet = (view) => /* @specialize */ Mustache.render('{{name}} <%name%>', view);
      console.log(greet({ name: '<Ada>' }));
      Mustache.escape = (text) => text.toUpperCase();
      console.log(greet({ name: '<Ada>' }));
      Mustache.tags = ['<%', '%>'];
      console.log(greet({ name: '<Ada>' }));`,
  });
  expect(outcomes).toEqual([expect.stringMatching(/^(applied|declined: .+)/)]);
});

test('json-logic-js follows its operations', async () => {
  const { outcomes } = await buildAndCompare({
    'main.mjs': `import jsonLogic from 'json-logic-js';
      const total = (data) => /* @specialize */ jsonLogic.apply({ '+': [{ var: 'a' }, 2] }, data);
      console.log(total({ a: 1 }));
      jsonLogic.add_operation('+', (a, b) => a + ' plus ' + b);
      console.log(total({ a: 1 }));`,
  });
  expect(outcomes).toEqual([expect.stringMatching(/^(applied|declined: .+)/)]);
});
