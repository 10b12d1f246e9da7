import { resolve } from 'node:path';
import type ts from 'typescript';
import { FileError, fileFilter, ModuleCache, Optimizer, Summary, UnreadableFile, warningsFor } from '@residuum/host';
import type { HostOptions, Resolve, Result } from '@residuum/host';
import { SecondProgram } from './emit';
import { directImportsOnly, rebuildsOf, typeScriptResolver } from './resolver';
import { synthesize } from './synthesize';

export interface TransformerOptions extends HostOptions {
  /** The build's other `before` transformers. An optimised file is compiled afresh, so they must run on it again. */
  readonly before?: ts.CustomTransformers['before'];
}

export interface Compiler {
  readonly ts: typeof ts;
  readonly getProgram: () => ts.Program | undefined;
  readonly addDiagnostic?: (diagnostic: ts.Diagnostic) => unknown;
  /** Each file is emitted when it is needed, and cached by the host. */
  readonly perFile?: boolean;
}

/** Files that are optimised together, so that they share one second program. */
interface Batch {
  readonly results: ReadonlyMap<ts.SourceFile, Result | FileError>;
  readonly second: () => SecondProgram;
}

const say = (message: string): void => void process.stderr.write(`${message}\n`);

/** True during a second emit, to which ts-patch may apply this transformer too. */
let emittingAgain = false;

class Transformer {
  private readonly optimizer: Optimizer;
  /** For ts-loader and ts-jest, which cut a map's list of sources down to the file itself. */
  private readonly oneSourceOptimizer: Optimizer;
  private readonly includes: (path: string) => boolean;
  private batch: Batch | undefined;

  constructor(
    private readonly compiler: Compiler,
    private readonly options: HostOptions,
    private readonly before: TransformerOptions['before'],
  ) {
    const cache = new ModuleCache((path) => compiler.getProgram()?.getSourceFile(path)?.text);
    this.optimizer = new Optimizer(options, {}, cache);
    this.oneSourceOptimizer = new Optimizer(options, { singleSource: true }, cache);
    this.includes = fileFilter(options);
  }

  transform(transformed: ts.SourceFile, options: ts.CompilerOptions): ts.SourceFile {
    const { ts } = this.compiler;
    const file = ts.getOriginalNode(transformed, ts.isSourceFile);
    // Under `outFile`, a file's output depends on its place in the bundle.
    if (emittingAgain || options.outFile || !this.accepts(file)) return transformed;
    const batch = this.batchFor(file, options);
    const result = batch.results.get(file);
    if (result instanceof FileError) this.report(file, result);
    if (!result || result instanceof FileError) return transformed;
    for (const warning of warningsFor(result.sites)) say(`residuum: ${warning}`);
    if (!result.output) return transformed;
    emittingAgain = true;
    try {
      return synthesize(ts, transformed, batch.second().emit(file.fileName, this.before), result.output.map);
    } finally {
      emittingAgain = false;
    }
  }

  private accepts(file: ts.SourceFile): boolean {
    return this.includes(resolve(file.fileName));
  }

  private batchFor(file: ts.SourceFile, options: ts.CompilerOptions): Batch {
    if (this.batch?.results.has(file)) return this.batch;
    const program = this.compiler.getProgram();
    // A transpile-only host sets `noResolve`, and has no program that the file belongs to.
    const isMember = program && !options.noResolve && program.getSourceFile(file.fileName) === file;
    // ts-loader is the host that turns this check off.
    const rebuilds = rebuildsOf(options, Boolean(this.compiler.perFile || options['suppressOutputPathCheck']));
    if (!isMember || rebuilds === 'own') return this.optimize([file], options, this.oneSourceOptimizer);
    const resolver = typeScriptResolver(this.compiler.ts, program);
    if (rebuilds === 'direct') {
      const direct = directImportsOnly(resolver, resolve(file.fileName), program);
      return this.optimize([file], options, this.oneSourceOptimizer, direct);
    }
    const files = program.getSourceFiles().filter((other) => this.accepts(other));
    this.batch = this.optimize(files, options, this.optimizer, resolver);
    const summary = new Summary();
    for (const result of this.batch.results.values()) if (!(result instanceof FileError)) summary.add(result.sites);
    if (!this.options.quiet) say(String(summary));
    return this.batch;
  }

  private optimize(
    files: ts.SourceFile[],
    options: ts.CompilerOptions,
    optimizer: Optimizer,
    resolver?: Resolve,
  ): Batch {
    const { ts, getProgram } = this.compiler;
    const results = new Map<ts.SourceFile, Result | FileError>();
    const replacements = new Map<ts.SourceFile, string>();
    for (const file of files) {
      try {
        const source = { path: resolve(file.fileName), source: file.text, mayBeScript: !ts.isExternalModule(file) };
        const result = optimizer.optimize(source, resolver);
        results.set(file, result);
        if (result.output) replacements.set(file, result.output.code);
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        results.set(file, error);
      }
    }
    let second: SecondProgram | undefined;
    return { results, second: () => (second ??= new SecondProgram(ts, options, getProgram(), replacements)) };
  }

  private report(file: ts.SourceFile, error: FileError): void {
    if (error instanceof UnreadableFile && !this.options.strict)
      return say(`residuum: left as written: ${error.message}`);
    const { ts, addDiagnostic } = this.compiler;
    if (!addDiagnostic) throw error;
    const at = error.path === resolve(file.fileName) ? error.at : undefined;
    const start = at ? file.getPositionOfLineAndCharacter(at.line - 1, at.column - 1) : 0;
    const messageText = `residuum: ${at ? error.reason : error.message}`;
    addDiagnostic({ category: ts.DiagnosticCategory.Error, code: 0, file, start, length: 1, messageText });
  }
}

export function createTransformer(
  compiler: Compiler,
  { before, ...options }: TransformerOptions,
): ts.TransformerFactory<ts.SourceFile> {
  const transformer = new Transformer(compiler, options, before);
  return (context) => (file) => transformer.transform(file, context.getCompilerOptions());
}
