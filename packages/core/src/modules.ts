import type { t } from './babel';

/** A host gives the same object for as long as the file's text is the same, so it can key a `WeakMap`. */
export interface LoadedModule {
  /** The resolved path, which identifies the module. */
  readonly path: string;
  /** The file's text. Looking at it is much cheaper than asking for the tree. */
  readonly source: string;
  /**
   * The original source, parsed on first use. A JSON file is given as `export default …`. Passes never change it.
   * Throws `Declined` if the file cannot be parsed.
   */
  readonly ast: t.File;
}

export type ImportKind = 'import' | 'require';

/** `project` stops at node_modules, and `packages` goes in. */
export type Reach = 'project' | 'packages';

/**
 * How a pass reads other files. Only a host that can rebuild dependants gives one, and it watches
 * every file that it was asked for.
 */
export interface ModuleLoader {
  /**
   * Gives nothing for a module that is external, virtual, unresolved, out of reach or not JavaScript.
   * A host whose resolver is asynchronous also gives nothing at first, and then runs the passes again on a fresh tree.
   */
  load(specifier: string, importer: string, kind: ImportKind, reach: Reach): LoadedModule | undefined;
}
