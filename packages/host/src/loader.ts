import { statSync } from 'node:fs';
import { Declined } from '@residuum/core';
import type { ImportKind, LoadedModule, ModuleLoader, Reach, t } from '@residuum/core';
import { displayPath, UnreadableFile } from './diagnostics';
import { cleanText, isInPackage, isSourcePath, parseJson, parseSource, readSource } from './syntax';

export interface Request {
  readonly specifier: string;
  readonly importer: string;
  readonly kind: ImportKind;
}

/** The absolute path of the file that an import means, if it means one. */
export type Resolve = (request: Request) => string | undefined;

class SourceModule implements LoadedModule {
  private parsed: t.File | Declined | undefined;

  constructor(
    readonly path: string,
    readonly source: string,
  ) {}

  get ast(): t.File {
    this.parsed ??= this.parse();
    if (this.parsed instanceof Declined) throw this.parsed;
    return this.parsed;
  }

  private parse(): t.File | Declined {
    const { path, source } = this;
    try {
      return path.endsWith('.json') ? parseJson(path, source) : parseSource(path, source);
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      return new Declined(`${displayPath(path)} cannot be read`, error.reason);
    }
  }
}

/** Changes whenever the file does. Nothing, if there is no such file. */
export function stampOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : undefined;
}

/** Imported files, each read once per change and parsed at most once per text. */
export class ModuleCache {
  private readonly entries = new Map<string, { stamp: string; module: LoadedModule }>();

  /** `textOf` gives the text of a file that the host holds in memory. */
  constructor(private readonly textOf?: (path: string) => string | undefined) {}

  get(path: string): LoadedModule | undefined {
    const held = this.textOf?.(path);
    const stamp = held ?? stampOf(path);
    if (stamp === undefined) return undefined;
    const known = this.entries.get(path);
    if (known?.stamp === stamp) return known.module;
    try {
      const source = cleanText(held ?? readSource(path));
      const module = known?.module.source === source ? known.module : new SourceModule(path, source);
      this.entries.set(path, { stamp, module });
      return module;
    } catch (error) {
      if (error instanceof UnreadableFile) return undefined;
      throw error;
    }
  }
}

export const isLoadable = (path: string | undefined, reach: Reach): path is string =>
  path !== undefined && (isSourcePath(path) || path.endsWith('.json')) && (reach === 'packages' || !isInPackage(path));

/** The loader for one run over one file. It remembers what it read, which the host must then watch. */
export class RecordingLoader implements ModuleLoader {
  readonly modules = new Map<string, LoadedModule | undefined>();

  constructor(
    private readonly cache: ModuleCache,
    private readonly resolve: (request: Request, reach: Reach) => string | undefined,
  ) {}

  load(specifier: string, importer: string, kind: ImportKind, reach: Reach): LoadedModule | undefined {
    const path = this.resolve({ specifier, importer, kind }, reach);
    if (!isLoadable(path, reach)) return undefined;
    if (!this.modules.has(path)) this.modules.set(path, this.cache.get(path));
    return this.modules.get(path);
  }
}
