import * as fs from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname } from 'node:path';
import enhanced, { type ResolveOptions } from 'enhanced-resolve';
import type { ImportKind } from '@residuum/core';
import type { Resolve } from './loader';

export type ResolverSettings = Pick<ResolveOptions, 'extensions' | 'extensionAlias' | 'modules' | 'conditionNames'>;

const TYPESCRIPT_STYLE: ResolverSettings = {
  extensions: ['.ts', '.tsx', '.js', '.jsx', '.json'],
  extensionAlias: {
    '.js': ['.js', '.ts', '.tsx'],
    '.jsx': ['.jsx', '.tsx'],
    '.mjs': ['.mjs', '.mts'],
    '.cjs': ['.cjs', '.cts'],
  },
};

/** For hosts with no resolver to lend: Node's rules, with TypeScript's extensions and the `paths` of tsconfig.json. */
export function nodeResolver(settings: ResolverSettings = {}): Resolve {
  const fileSystem = new enhanced.CachedInputFileSystem(fs as enhanced.BaseFileSystem, 4000);
  const create = (kind: ImportKind) =>
    enhanced.create.sync({
      ...TYPESCRIPT_STYLE,
      conditionNames: ['node', kind],
      tsconfig: { references: 'auto' },
      fileSystem,
      ...settings,
    });
  const resolvers = { import: create('import'), require: create('require') };
  return ({ specifier, importer, kind }) => {
    if (isBuiltin(specifier)) return undefined;
    try {
      // The library escapes a `#` in a path, to tell it from a fragment.
      return (resolvers[kind](dirname(importer), specifier) || undefined)?.replaceAll('\0#', '#');
    } catch {
      return undefined;
    }
  };
}
