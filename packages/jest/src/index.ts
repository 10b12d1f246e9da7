import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import type { SyncTransformer, TransformOptions } from '@jest/transform';
import {
  checkHostOptions,
  fileFilter,
  Optimizer,
  relativeTo,
  stampOf,
  UnreadableFile,
  warningsFor,
} from '@residuum/host';
import type { HostOptions, Resolve } from '@residuum/host';
import { jestResolver } from './resolver';

interface JestOptions extends HostOptions {
  /** Options for babel-jest, which compiles the optimised code. By default it reads the project's Babel configuration. */
  readonly babel?: object;
}

type Config = TransformOptions['config'];

interface Optimized {
  readonly source: string;
  readonly code: string;
  readonly warnings: readonly string[];
  readonly stamps: readonly (readonly [path: string, stamp: string | undefined])[];
}

/** With `--watch --runInBand`, Jest keeps transformed files in memory and never asks for their keys again. */
const keepsStaleFiles = (): boolean =>
  isMainThread && !process.send && process.argv.some((argument) => /^--watch(All|-all)?(=true)?$/.test(argument));

/** Optimises the files of one Jest project, each once for as long as it and the files it read stay the same. */
class Project {
  private readonly optimizer: Optimizer;
  private readonly includes: (path: string) => boolean;
  private readonly resolve: Resolve | undefined;
  private readonly results = new Map<string, Optimized>();

  constructor(
    private readonly options: HostOptions,
    config: Config,
  ) {
    this.optimizer = new Optimizer(options);
    this.includes = fileFilter(options, config.rootDir);
    this.resolve = keepsStaleFiles() ? undefined : jestResolver(config);
  }

  get(path: string, source: string): Optimized {
    const known = this.results.get(path);
    if (known?.source === source && known.stamps.every(([file, stamp]) => stampOf(file) === stamp)) return known;
    const result = this.optimize(path, source);
    this.results.set(path, result);
    return result;
  }

  private optimize(path: string, source: string): Optimized {
    const untouched = { source, code: source, warnings: [], stamps: [] };
    if (!this.includes(path)) return untouched;
    try {
      const { output, sites, dependencies } = this.optimizer.optimize({ path, source }, this.resolve);
      const map = output && Buffer.from(JSON.stringify(relativeTo(dirname(path), output.map))).toString('base64');
      const code = output ? `${output.code}//# sourceMappingURL=data:application/json;base64,${map}\n` : source;
      return { source, code, warnings: warningsFor(sites), stamps: dependencies.map((file) => [file, stampOf(file)]) };
    } catch (error) {
      if (!(error instanceof UnreadableFile) || this.options.strict) throw error;
      return { ...untouched, warnings: [`left as written: ${error.message}`] };
    }
  }
}

const loadBabelJest = (rootDir: string): { createTransformer(options?: object): Required<SyncTransformer> } =>
  createRequire(join(rootDir, 'package.json'))('babel-jest');

function createTransformer({ babel, ...options }: JestOptions = {}): SyncTransformer {
  checkHostOptions(options);
  let state: { project: Project; babelJest: Required<SyncTransformer> } | undefined;
  const stateFor = (config: Config) =>
    (state ??= {
      project: new Project(options, config),
      babelJest: loadBabelJest(config.rootDir).createTransformer(babel),
    });
  return {
    canInstrument: true,
    // The key is that of the optimised code, so it covers whatever the imported files contribute.
    getCacheKey(source, path, transformOptions) {
      const { project, babelJest } = stateFor(transformOptions.config);
      const { code, warnings } = project.get(path, source);
      return babelJest.getCacheKey([code, ...warnings].join('\0'), path, transformOptions);
    },
    process(source, path, transformOptions) {
      const { project, babelJest } = stateFor(transformOptions.config);
      const { code, warnings } = project.get(path, source);
      for (const warning of warnings) process.stderr.write(`residuum: ${warning}\n`);
      return babelJest.process(code, path, transformOptions);
    },
  };
}

export default { createTransformer };
