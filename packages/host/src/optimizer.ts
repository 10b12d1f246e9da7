import { describeSite, keepImportEffects, SourceError, Unit, usedImports } from '@residuum/core';
import type { Reach, Site, Step, t } from '@residuum/core';
import { stepsFor } from '@residuum/preset';
import { FileError, isIdleAnnotation } from './diagnostics';
import { nestedTooDeeply } from './limits';
import { isLoadable, ModuleCache, RecordingLoader, type Request, type Resolve } from './loader';
import { checkHostOptions, type HostOptions } from './options';
import { print, type Output, type PrintSettings } from './print';
import type { Resolutions, ResolveLater } from './resolutions';
import { cleanText, parseSource } from './syntax';

export interface SourceFile {
  /** Absolute. */
  readonly path: string;
  readonly source: string;
  /** Without imports or exports, it may run as a classic script, whose top-level names are globals. */
  readonly mayBeScript?: boolean;
}

export interface Result {
  readonly sites: readonly Site[];
  /** The other files that were read. The result is stale once any of them changes. */
  readonly dependencies: readonly string[];
  /** Missing when no site was rewritten: the file is then to be passed on untouched. */
  readonly output: Output | undefined;
}

/** A file, parsed and waiting for the passes. */
interface Prepared {
  readonly file: SourceFile;
  readonly unit: Unit;
  readonly imports: readonly t.ImportDeclaration[];
}

interface Optimized extends Prepared {
  readonly loader: RecordingLoader | undefined;
}

/**
 * The pipeline from text to text, as every host runs it. It calls the passes directly, because Babel's own
 * traversal would cost more than they do, and prints only a file that changed.
 * Faults in the file are thrown as `FileError`.
 */
export class Optimizer {
  private readonly steps: readonly Step[];

  constructor(
    private readonly options: HostOptions,
    private readonly printSettings: PrintSettings = {},
    private readonly cache = new ModuleCache(),
  ) {
    checkHostOptions(options);
    this.steps = stepsFor(options);
  }

  /** Without a resolver, the passes stay within the file. */
  optimize(file: SourceFile, resolve?: Resolve): Result {
    return this.finish(this.run(this.prepare(file), resolve));
  }

  /** Runs the passes on the answers known so far, and again on a fresh tree while they miss an import. */
  async optimizeLater(file: SourceFile, known: Resolutions, resolve: ResolveLater): Promise<Result> {
    if (this.options.followImports === false) return this.optimize(file);
    let prepared = this.prepare(file);
    const ownImports = prepared.imports.map(({ source }): Request => ({
      specifier: source.value,
      importer: file.path,
      kind: 'import',
    }));
    await known.learn(ownImports, resolve);
    for (;;) {
      const misses: (Request & { reach: Reach })[] = [];
      const done = this.run(prepared, (request, reach) => {
        if (!known.has(request)) misses.push({ ...request, reach });
        return known.get(request);
      });
      await known.learn(misses, resolve);
      if (!misses.some((miss) => isLoadable(known.get(miss), miss.reach))) return this.finish(done);
      prepared = this.prepare(file);
    }
  }

  private prepare(given: SourceFile, failures?: Unit['failures']): Prepared {
    const file = { ...given, source: cleanText(given.source) };
    const ast = parseFile(file);
    const { strict, sizes, assumptions } = this.options;
    const settings = { filename: file.path, strict, sizes, pureGetters: assumptions?.pureGetters };
    const unit = locatingErrors(file, () => new Unit(ast, settings, failures));
    return { file, unit, imports: usedImports(unit) };
  }

  private run(
    prepared: Prepared,
    resolve: ((request: Request, reach: Reach) => string | undefined) | undefined,
  ): Optimized {
    const { file, unit } = prepared;
    const modules =
      resolve && this.options.followImports !== false ? new RecordingLoader(this.cache, resolve) : undefined;
    unit.settings = { ...unit.settings, modules };
    locatingErrors(file, () => this.steps.forEach((step) => step(unit)));
    return unit.isDamaged ? this.run(this.prepare(file, unit.failures), resolve) : { ...prepared, loader: modules };
  }

  private finish({ file, unit, imports, loader }: Optimized): Result {
    const { sites } = unit;
    const idle = this.options.strict ? sites.find(isIdleAnnotation) : undefined;
    if (idle) throw new FileError(file.path, describeSite(idle), idle, file.source);
    const modules = loader?.modules ?? new Map();
    const dependencies = [...modules.keys()].filter((path) => path !== file.path);
    if (!sites.some(({ status }) => status === 'applied')) return { sites, dependencies, output: undefined };
    keepImportEffects(unit, imports);
    return {
      sites,
      dependencies,
      output: locatingErrors(file, () => print(unit.file, file, modules, this.printSettings)),
    };
  }
}

export function parseFile({ path, source, mayBeScript }: SourceFile): t.File {
  const ast = parseSource(path, source);
  if (!mayBeScript) ast.program.sourceType = 'module';
  return ast;
}

/** Turns what the passes throw at a fault in the file into a `FileError`. */
export function locatingErrors<T>({ path, source }: SourceFile, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof RangeError) throw nestedTooDeeply(path);
    if (!(error instanceof SourceError)) throw error;
    const { start, filename = path } = error.at.loc ?? {};
    const span = start && { line: start.line, column: start.column + 1 };
    throw new FileError(filename, error.message, span, filename === path ? source : undefined);
  }
}
