import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync } from '@babel/core';
import fc from 'fast-check';
import { globSync } from 'tinyglobby';
import { Unit, walk, type Scope, type t } from '@residuum/core';
import { stepsFor } from '@residuum/preset';
import { Programs, type Program } from './fuzz/programs';

const ROOT = join(__dirname, '..');
const FILES = [
  ...globSync('fixtures/{fuse,narrow}/*/input.*', { cwd: ROOT }),
  'node_modules/commander/lib/command.js',
  'node_modules/immutable/dist/immutable.js',
];

/** Everything that an analysis says about the tree, as text. */
function factsOf({ scopes, program }: Unit): string[] {
  const numbers = new Map<object, number>();
  const nodes: t.Node[] = [];
  walk(program, (node) => void numbers.set(node, nodes.push(node)));
  const show = (record: object | undefined) =>
    JSON.stringify(record, (key, value) => {
      if (!key || typeof value !== 'object' || Array.isArray(value)) return value;
      return numbers.get(value) ?? value.index ?? (value as Scope).start ?? [...value.keys()];
    });
  return [
    ...nodes.map((node) => show([scopes.parentOf(node), scopes.bindingOf(node)]) + show(scopes.referenceOf(node))),
    ...[...scopes.allScopes(), ...scopes.allBindings(), scopes.calls, [...scopes.globals]].map(show),
  ];
}

function parse(source: string, path: string) {
  const plugins: any[] = [/\.[cm]?tsx?$/.test(path) && 'typescript', path.endsWith('x') && 'jsx'].filter(Boolean);
  const sourceType = /\.c?js$/.test(path) ? 'script' : 'module';
  const options = { configFile: false, sourceType, parserOpts: { plugins } } as const;
  return parseSync(source, options) as t.File;
}

/** A script's grammar may put `with` in a class, which is strict. */
function isValid({ source, filename }: Program) {
  try {
    return !!parse(source, filename);
  } catch {
    return false;
  }
}

function checkAfterEachPass(source: string, path: string) {
  const file = parse(source, path);
  const unit = new Unit(file, { filename: path });
  for (const step of stepsFor({})) {
    step(unit);
    unit.refresh();
    // Annotations are placed by position, which edited code has lost.
    const fresh = new Unit(
      { ...file, comments: file.comments?.filter(({ value }) => /@jsx/.test(value)) },
      unit.settings,
    );
    expect(factsOf(unit)).toEqual(factsOf(fresh));
  }
  expect(unit.isDamaged).toBe(false);
}

describe('an analysis that reuses an earlier one equals that of a whole walk', () => {
  test.each(FILES)('%s', (path) => checkAfterEachPass(readFileSync(join(ROOT, path), 'utf8'), path));

  test.each(['chains', 'general', 'mixed'] as const)('random programs: %s', (generator) => {
    const programs = fc.sample(new Programs(generator), { seed: 1, numRuns: 25 }).filter(isValid);
    expect(programs.length).toBeGreaterThan(20);
    for (const { source, filename } of programs) checkAfterEachPass(source, filename);
  });
});
