import { fileFilter, Optimizer, Resolutions, Summary, UnreadableFile, warningsFor } from '@residuum/host';
import type { HostOptions, PrintSettings, ResolveLater, Result } from '@residuum/host';

/** What a bundler lends for one module. */
export interface ModuleContext {
  readonly resolve: ResolveLater;
  readonly warn: (message: string) => void;
  /** Tells apart builds that share a plugin but resolve differently. */
  readonly environment?: string;
}

const UNTOUCHED: Result = { sites: [], dependencies: [], output: undefined };

/** The file of a module id, which may end in a query. */
export const pathOf = (id: string): string => id.replace(/\?.*$/s, '');

/** The file that a resolved id stands for. With a query or a null byte, a plugin decides what the module holds. */
export const fileOf = (id: string | undefined): string | undefined => (id && !/[?\0]/.test(id) ? id : undefined);

/** One plugin's work, from build to build, whatever the bundler. */
export class Session {
  private readonly optimizer: Optimizer;
  private readonly includes: (path: string) => boolean;
  private readonly resolutions = new Map<string | undefined, Resolutions>();
  private summary = new Summary();

  constructor(
    private readonly options: HostOptions,
    printSettings: PrintSettings,
  ) {
    this.optimizer = new Optimizer(options, printSettings);
    this.includes = fileFilter(options);
  }

  accepts(id: string): boolean {
    return this.includes(pathOf(id)) && !/[?&](raw|url)\b/.test(id);
  }

  async transform(source: string, id: string, { resolve, warn, environment }: ModuleContext): Promise<Result> {
    const known = this.resolutions.get(environment) ?? new Resolutions();
    this.resolutions.set(environment, known);
    try {
      const result = await this.optimizer.optimizeLater({ path: pathOf(id), source }, known, resolve);
      this.summary.add(result.sites);
      for (const warning of warningsFor(result.sites)) warn(warning);
      return result;
    } catch (error) {
      if (!(error instanceof UnreadableFile) || this.options.strict) throw error;
      // A later plugin may know this syntax. If none does, the bundler reports it.
      warn(`left as written: ${error.message}`);
      return UNTOUCHED;
    }
  }

  /** Files were added, removed or changed, so an import may now mean another one. */
  forgetResolutions(): void {
    this.resolutions.clear();
  }

  endBuild(): void {
    // Standard output may be carrying the bundle.
    if (this.summary.files > 0 && !this.options.quiet) process.stderr.write(`${this.summary}\n`);
    this.summary = new Summary();
    this.forgetResolutions();
  }
}
