// The specialiser keeps a table for all calls only if no code can change it or tell that it is shared.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { optimize } from './support/transform';

/** Each line reaches the record in a `table` of the form `[['a', { x }]]`, given a `zero`. */
const WAYS = readFileSync(join(__dirname, 'support/ways-into-a-table.txt'), 'utf8').trim().split('\n');

const TABLE = "[['a', { x: 1 }]]";
const DERIVED = "const table = seed.map((x) => ['a', { x }])";
const twice = (call: string) => `((seed) => [input, input].map((zero) => ${call}))([input])`;

/** Programs that put a way where the specialiser must follow it, and print what sharing would change. */
const SETTINGS: Record<string, (way: string) => string> = {
  'a constant, changed by other code': (way) => `
    const table = ${TABLE};
    /* @specialize data */ const read = (data, offset) => data[0][1].x + offset;
    function change(zero) { const record = ${way}; record.x = 5; }
    print(read(table, input)); change(input); print(read(table, input));`,
  'a constant, changed through another': (way) => `
    const table = ${TABLE}, zero = input;
    const record = ${way};
    /* @specialize data */ const read = (data, offset) => data[0][1].x + offset;
    function change() { record.x = 5; }
    print(read(table, input)); change(); print(read(table, input));`,
  'a constant, changed by the function': (way) => `
    const TABLES = [${TABLE}];
    /* @specialize tables */
    function bump(tables, zero) { const table = tables[zero], record = ${way}; record.x++; return tables[0][0][1].x; }
    print(bump(TABLES, input), bump(TABLES, input));`,
  'a table that is built once': (way) => `
    /* @specialize x */ function pick(x, zero) { const table = [[['a', { x }]]][zero]; return ${way}; }
    print(pick(1, input) === pick(1, input));`,
  'work on a run-time argument, taken apart later': (way) => `
    /* @specialize seed */ function pick(seed, zero) { ${DERIVED}; return ${way}; }
    print(new Set(${twice('pick(seed, zero)')}).size);`,
  'work on a run-time argument, taken apart at once': (way) => `
    /* @specialize seed */ function pick(seed, other) { ${DERIVED}, zero = 0; const record = ${way}; return [record, other]; }
    print(new Set(${twice('pick(seed, zero)[0]')}).size);`,
};

function printedBy(code: string) {
  const printed: unknown[] = [];
  runInNewContext(code, { input: 0, print: (...values: unknown[]) => printed.push(...values) });
  return printed;
}

describe.each(Object.entries(SETTINGS))('%s', (_, programOf) => {
  const specialized = (way: string) => optimize(programOf(way), { pass: 'specialize' });

  test('is specialised where the table stays private', () => {
    const { sites } = specialized('({ x: table.length })');
    expect(sites.map(({ status }) => status)).toContain('applied');
  });

  test('behaves the same, whatever way leads into the table', () => {
    const outcomes = (codeOf: (way: string) => string) => WAYS.map((way) => [way, printedBy(codeOf(way))]);
    expect(outcomes((way) => specialized(way).code)).toEqual(outcomes(programOf));
  });
});
