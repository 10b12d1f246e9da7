import { parseSync } from '@babel/core';
import { takeCensus, tallyCensus } from '../packages/preset/src/census';

const censusOf = (source: string, settings = {}) =>
  takeCensus(parseSync(source, { babelrc: false, configFile: false }) as any, settings);

test('counts direct and nested expressions, with the reason for each that stays', () => {
  const entries = censusOf("import { f, o } from 'm';\n[1, f()];\no.key;\nMath.max(1, 2);");
  expect(entries.map(({ line, kind, position, reason }) => [line, kind, position, reason])).toEqual([
    [2, 'literal', 'direct', 'it calls code that may have effects'],
    [2, 'literal', 'nested', undefined],
    [2, 'call', 'nested', 'it calls code that may have effects'],
    [3, 'property read', 'direct', 'it may throw'],
    [4, 'call', 'direct', undefined],
  ]);
});

test('tallies equal entries and honours `pure`', () => {
  const entries = censusOf("import { f, g } from 'm';\ng(); f(); f();", { pure: { m: ['f'] } });
  expect(tallyCensus(entries).map(({ removable, count }) => [removable, count])).toEqual([
    [true, 2],
    [false, 1],
  ]);
});
