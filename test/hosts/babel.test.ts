import { transformSync } from '@babel/core';
import preset from '../../packages/preset/src/babel';
import { sectionsOf } from '../support/manual';
import { Project } from '../support/project';
import { behaviourOf } from '../support/run';

const PROGRAM = `import { createElement, useMemo, useState } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';

enum Stock { In = 'in', Out = 'out' }
interface Item { name: string; price: number; stock: Stock }

/* @specialize keys */
function pluck<T extends object>(keys: readonly (keyof T)[], item: T): string {
  let text = '';
  for (const key of keys) text += \`\${String(key)}=\${item[key]};\`;
  return text;
}

function List({ items }: { items: Item[] }) {
  const [limit] = useState(10);
  const total = useMemo(() => items.map((item) => item.price).reduce((sum, price) => sum + price, 0), [items]);
  const rows = items
    .filter((item) => item.stock === Stock.In && item.price < limit)
    .map((item) => <li key={item.name}>{pluck(['name', 'price'], item)}</li>);
  return <ul title={String(total)}>{rows}</ul>;
}

const items = [{ name: 'pen', price: 2, stock: Stock.In }, { name: 'ink', price: 5, stock: Stock.Out }];
console.log(renderToStaticMarkup(createElement(List, { items })));
`;
const PRINTS = '<ul title="7"><li>name=pen;price=2;</li></ul>\n';

function compile(source: string, { presets = [], plugins = [] }: any = {}) {
  const compilers = [['@babel/preset-react', { runtime: 'automatic' }], '@babel/preset-typescript'];
  const options = { filename: 'list.tsx', configFile: false, presets: [preset, ...presets, ...compilers], plugins };
  const { code, metadata }: any = transformSync(source, options);
  const applied = metadata.residuum.filter(({ status }) => status === 'applied').map(({ pass }) => pass);
  expect(metadata.residuum.filter(({ status }) => status === 'failed')).toEqual([]);
  return { code, applied };
}

test.each([
  ['preset-react and preset-typescript', {}, 'input.mjs', '_jsx('],
  [
    'preset-env for old browsers',
    { presets: [['@babel/preset-env', { targets: 'ie 11' }]] },
    'input.cjs',
    'var _react = require(',
  ],
  ['istanbul', { plugins: ['istanbul'] }, 'input.mjs', '.s[0]++'],
  ['React Compiler', { plugins: ['babel-plugin-react-compiler'] }, 'input.mjs', 'react/compiler-runtime'],
])('beside %s', async (_name, others, filename, theirMark) => {
  const { code, applied } = compile(PROGRAM, others);
  expect(applied).toEqual(expect.arrayContaining(['specialize', 'fuse']));
  expect(code).toContain(theirMark);
  // istanbul finds the global object with `new Function`, which the runner allows only where `eval` is named.
  expect(await behaviourOf(`${code}\n// eval`, filename)).toBe(PRINTS);
});

test('React Compiler still memoises a component whose chains were fused', () => {
  const { code } = compile(PROGRAM, { plugins: ['babel-plugin-react-compiler'] });
  expect(code).toMatch(/function List\(\w+\) \{\s+const \$ = _c\(\d+\)/);
});

test.each([
  [
    'a specialised function',
    '/* @specialize key */ function useField(key) { return useContext(Form)[key]; }\nexport const View = () => useField("a");',
    /function useField\(key\) \{\s+return useContext/,
  ],
  [
    'a callback',
    'export const View = ({ ids }) => ids.map((id) => useItem(id)).filter((item) => item.shown);',
    /id => useItem\(id\)/,
  ],
  [
    'a lazy value',
    'export function View({ on }) { /* @lazy */ const theme = useTheme(); return on ? theme : null; }',
    /const theme = useTheme\(\);/,
  ],
])('a hook call in %s stays where it is', (_name, source, kept) => {
  const { code } = compile(source);
  expect(code).toMatch(kept);
  expect(code.match(/\buse[A-Z]\w*\(/g)).toEqual(source.match(/\buse[A-Z]\w*\(/g));
});

test("the manual's configuration optimises, and maps a throw to its line", async () => {
  const project = Project.linked(sectionsOf('hosts.md').Babel.files).write({
    'main.ts': `/* @specialize key */
function read(key: string, record: any) {
  return record[key].length;
}
console.log(JSON.parse('[1, {}]').filter((record: any) => record !== 1).map((record: any) => read('name', record)));`,
    'build.js': `const { code, metadata } = require('@babel/core').transformFileSync('main.ts', { sourceMaps: 'inline' });
      require('node:fs').writeFileSync('main.js', code);
      console.log(metadata.residuum.map(({ pass, status }) => pass + ' ' + status).join());`,
  });
  const { stdout, stderr } = await project.attempt('node build.js && node --enable-source-maps main.js');
  expect(stdout).toContain('specialize applied,fuse applied');
  expect(/^ +at .*?(\w+\.ts:\d+)/m.exec(stderr)?.[1]).toBe('main.ts:3');
});

describe("Babel's scopes", () => {
  const SOURCE =
    "import { a } from './a';\nexport const f = (x: string) => (typeof x === 'string' && x === null ? a : 1);";
  const parserOpts = { plugins: ['typescript' as const] };
  const run = (plugins: any[]) =>
    transformSync(SOURCE, { filename: 'f.ts', configFile: false, parserOpts, presets: [preset], plugins })?.code;

  test.each(['visitor', 'post'])("are up to date in another plugin's %s", (hook) => {
    const seen: boolean[] = [];
    const look = ({ scope }: any) => void seen.push(scope.getBinding('a').referenced);
    run([() => (hook === 'post' ? { post: look } : { visitor: { Program: look } })]);
    expect(seen).toEqual([false]);
  });

  test('make no difference to the output', () => {
    expect(run([])).toBe(run([() => ({ visitor: { Identifier() {} } })]));
  });

  test('an import keeps its effects when its last use goes', () => {
    expect(compile(SOURCE).code).toMatch(/^import '.\/a';\nexport const f = x => 1;$/);
  });
});
