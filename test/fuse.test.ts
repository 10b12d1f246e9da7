import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { parseSync, transformSync } from '@babel/core';
import { isCall, isMember, memberName, walk } from '@residuum/core';
import plugin from '../packages/plugin-fuse/src/plugin';
import { behaviourOf } from './support/run';
import { optimize } from './support/transform';

const fuse = (source: string, settings = {}) => optimize(source, { pass: 'fuse', ...settings });
const applied = ({ sites }) => sites.filter((site) => site.status === 'applied').length;

describe.each([false, true])('real collections, with pureGetters %s', (pureGetters) => {
  const CHAINS = `
    const names = (list) => list.filter((user) => user.active).map((user) => user.name).join();
    const tags = (list) => [...list.flatMap((user) => user.tags).filter((tag) => tag !== 'all')];
    const hasBo = (list) => list.map((user) => user.name).some((name) => name === 'Bo');
    const users = () => [
      { name: 'Al', active: true, tags: ['a', 'all'] },
      { name: 'Bo', active: false, tags: [] },
      { name: 'Cy', active: true, tags: ['c'] },
    ];
    const show = (list) => console.log(names(list), tags(list), hasBo(list));
    const edits = (list) => [
      () => (list[1].active = true),
      () => (list[2].name = 'Di'),
      () => list.push({ name: 'Ed', active: true, tags: [] }),
      () => list[0].tags.push('new'),
      () => list.splice(1, 1),
    ];`;

  async function printed(program: string) {
    const result = fuse(CHAINS + program, { assumptions: { pureGetters } });
    expect(applied(result)).toBe(3);
    const before = await behaviourOf(CHAINS + program);
    expect(await behaviourOf(result.code)).toBe(before);
    return before.trim().split('\n');
  }

  test('a Vue effect runs again after each change', async () => {
    const lines = await printed(`
      import { effect, reactive } from 'vue';
      const list = reactive(users());
      effect(() => show(list));
      for (const edit of edits(list)) edit();`);
    expect(lines).toHaveLength(6);
    expect(lines.at(-1)).toBe("Al,Di,Ed [ 'a', 'new', 'c' ] false");
  });

  test('a Vue effect tracks reactive items in a plain array', async () => {
    const lines = await printed(`
      import { effect, reactive } from 'vue';
      const list = users().map(reactive);
      effect(() => console.log(hasBo(list)));
      list[2].name = 'Di';`);
    expect(lines).toEqual(['true', 'true']);
  });

  test('a MobX reaction runs again after each change', async () => {
    const lines = await printed(`
      import { autorun, observable, runInAction } from 'mobx';
      const list = observable(users());
      autorun(() => show(list));
      for (const edit of edits(list)) runInAction(edit);`);
    expect(lines).toHaveLength(6);
    expect(lines.at(-1)).toBe("Al,Di,Ed [ 'a', 'new', 'c' ] false");
  });

  test('Immutable lists and lazy sequences use their own methods', async () => {
    const lines = await printed(`
      import { List, Seq } from 'immutable';
      show(List(users()));
      show(Seq(users()));`);
    expect(lines).toEqual(Array(2).fill("Al,Cy [ 'a', 'c' ] true"));
  });
});

describe('real packages', () => {
  const STAGE = /^(map|filter|flatMap)$/;
  const STEP = /^(map|filter|flatMap|reduce|forEach|some|every|find|findIndex)$/;
  const method = (node) => (isCall(node) && isMember(node.callee) && memberName(node.callee)) || '';

  /** Where a callback step follows a callback stage, found without the pass's help. */
  function chainsIn(source: string) {
    const found: any[] = [];
    walk(parseSync(source, { sourceType: 'script', babelrc: false, configFile: false }) as any, (node: any) => {
      if (STEP.test(method(node)) && STAGE.test(method(node.callee.object))) found.push(node.loc);
    });
    return found;
  }

  const covers = (site, { start, end }) =>
    site.line <= start.line && site.endLine >= end.line && site.line >= start.line - 1;

  test.each(['eslint', 'webpack'])('nine in ten chains of %s become loops, and the rest have a reason', (name) => {
    const lib = join(__dirname, '../node_modules', name, 'lib');
    const outcomes = readdirSync(lib, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.js'))
      .flatMap((file) => {
        const source = readFileSync(join(lib, file), 'utf8');
        const chains = /\)\s*\??\.(map|filter|flatMap|reduce|forEach|some|every|find|findIndex)\(/.test(source)
          ? chainsIn(source)
          : [];
        const { sites } = chains.length > 0 ? fuse(source, { filename: 'input.cjs' }) : { sites: [] };
        return chains.map((loc) => {
          const around = sites.filter((site) => covers(site, loc));
          const isFused = around.length > 0 && around.every((site) => site.status === 'applied');
          return {
            place: `${file}:${loc.start.line}`,
            isFused,
            isExplained: around.some((site) => site.reason && site.remedy),
          };
        });
      });
    expect(outcomes.length).toBeGreaterThan(20);
    expect(outcomes.filter(({ isFused }) => isFused).length / outcomes.length).toBeGreaterThanOrEqual(0.9);
    expect(outcomes.filter(({ isFused, isExplained }) => !isFused && !isExplained)).toEqual([]);
  });
});

describe('the output', () => {
  const CHAIN = 'export const f = (xs) => xs.filter((x) => x.on).map((x) => x.tags.map((tag) => `#${tag}`).join());';

  test('is left alone by a second run', () => {
    const once = fuse(CHAIN).code;
    expect(fuse(once)).toEqual({ code: once, sites: [] });
  });

  test('has one guard for each method, and none for an array made on the spot', () => {
    const { code } = fuse(`${CHAIN} export const g = (ys) => ys.filter((y) => y).length;`);
    expect(code.match(/function usesNativeFilter/g)).toHaveLength(1);
    expect(fuse('export const f = (o) => Object.keys(o).filter((key) => o[key]).length;').code).not.toContain(
      'usesNative',
    );
  });

  test('assigns no outer variable where React Compiler would skip the function for it', () => {
    const chain = 'rows.filter((row) => row.on).forEach((row) => show(row));';
    expect(fuse(`export function print(rows) { ${chain} }`).code).toContain('lastBuffer');
    expect(fuse(`export function useRows(rows) { useTheme(); ${chain} }`).code).not.toContain('lastBuffer');
    const component = `export function Rows({ rows }) { ${chain} return <hr />; }`;
    expect(fuse(component, { filename: 'input.jsx' }).code).not.toContain('lastBuffer');
  });

  test('gives the same results as the sizes of its runs change, and when a callback runs the chain again', () => {
    const source = `
      const kept = (rows) => rows.map((row) => row.id).filter((id) => id !== 1);
      function visit(rows, inner) {
        let sum = 0;
        rows.filter((row) => row.id % 5 && row.id < 25000).forEach((row) => {
          if (row.id === inner?.at) sum += visit(inner.rows);
          if (row.id === inner?.failAt) throw sum;
          sum += row.id;
        });
        return sum;
      }
      const rowsOf = (length, first = 0) => Array.from({ length }, (_, i) => ({ id: first + i }));
      const results = [];
      for (const size of [100, 70, 200, 3, 0, 20000, 12000, 30000, 5, 200000, 20000, 20000]) {
        const ids = kept(rowsOf(size));
        results.push(ids.length, Object.keys(ids).length, ids.at(-1), visit(rowsOf(size)));
        results.push(visit(rowsOf(size), { at: 2, rows: rowsOf(15000, 7) }));
        try { visit(rowsOf(size), { failAt: size - 1 }); } catch (sum) { results.push(sum); }
      }
      return results;`;
    const { code } = fuse(`export function run() { ${source} }`);
    expect(code).toMatch(/trimList\([^]*recycleBuffer\(/);
    expect(runInNewContext(`${code.replace('export ', '')}; run()`)).toEqual(
      runInNewContext(`(() => { ${source} })()`),
    );
  });

  test('has a bounded number of copies of a nested callback', () => {
    const nested = ['a', 'b', 'c'].reduce(
      (inner, x) => `${x}.concat(more).map((${x}) => ${inner}).join()`,
      'innermost()',
    );
    expect(fuse(`export const f = (a, b, c, more) => ${nested};`).code.match(/innermost/g)).toHaveLength(4);
  });

  test('reports the bytes that a site adds', () => {
    const [site] = fuse(CHAIN, { options: { sizes: true } }).sites;
    expect(site.bytesAdded).toBeGreaterThan(100);
  });

  test('declares no globals in a script', () => {
    const source = 'var xs = [1, 2, 3]; var out = xs.filter((x) => x > 1).map((x) => x * 2).join();';
    const { code }: any = transformSync(source, {
      sourceType: 'script',
      plugins: [plugin],
      babelrc: false,
      configFile: false,
    });
    const globals = {};
    runInNewContext(`${code}; let result;`, globals);
    expect(code).toContain('for (');
    expect(JSON.stringify(globals)).toBe('{"xs":[1,2,3],"out":"4,6"}');
  });

  test('works before the body of its module has run', async () => {
    const { code } = fuse('export function f(xs) { return [0, xs.concat(3).filter((x) => x > 1).join()]; }');
    expect(await behaviourOf(`console.log(f([1, 2]));\n${code}`)).toBe("[ 0, '2,3' ]\n");
  });

  test('covers the chains in specialised code', () => {
    const { code } = optimize(`
      /** @specialize key */
      function pluck(key, rows) { return rows.filter((row) => row[key]).map((row) => row[key]).join(); }
      export const names = (rows) => pluck('name', rows);`);
    expect(code).toMatch(/for \(let i[^]*row\.name/);
  });

  test('leaves a chain that is longer than the limit, also inside a callback', () => {
    const long = `xs${'.map((x) => x.next)'.repeat(200)}`;
    const { sites } = fuse(`export const f = (xs) => ${long}, g = (rows) => rows.flatMap((xs) => ${long}).join();`);
    expect(sites.map((site) => site.reason)).toEqual(Array(3).fill('it has more than 32 steps'));
  });

  test('stops at a fixed depth of chains inside flatMap', async () => {
    const nested = `${'a.filter((b) => b).flatMap((a) => '.repeat(30)}a${')'.repeat(30)}`;
    const result = fuse(`const f = (a) => ${nested}; console.log(f(${'['.repeat(30)}7${']'.repeat(30)}));`);
    expect(applied(result)).toBe(12);
    expect(result.sites.at(-1).reason).toBe('it is nested too deep in other chains');
    expect(await behaviourOf(result.code)).toBe('[ 7 ]\n');
  });

  test('declares no name that a parameter of its arrow has', async () => {
    const { code } = fuse('console.log(((length, { text }) => [1, 2].map((x) => -x).join())(0, {}));');
    expect(code).toContain('for (');
    expect(await behaviourOf(code)).toBe('-1,-2\n');
  });
});
