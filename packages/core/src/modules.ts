import type { t } from './babel';

export interface LoadedModule {
  /** The resolved path, which identifies the module. */
  readonly path: string;
  /** The original source, parsed. A JSON file is given as `export default …`. Passes never change it. */
  readonly ast: t.File;
}

/**
 * How a pass reads other files. Only a host that can rebuild dependants gives one, and it watches
 * every file that it was asked for.
 */
export interface ModuleLoader {
  /** Gives nothing for a module that is external, virtual, unresolved or not JavaScript. */
  load(specifier: string, importer: string, kind: 'import' | 'require'): LoadedModule | undefined;
}
