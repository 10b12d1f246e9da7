import { normalize } from 'node:path';
import type ts from 'typescript';
import { isInPackage, nodeResolver, type Resolve } from '@residuum/host';

/**
 * Which changes make the host emit a file again.
 * - `any`: it emits everything, every time.
 * - `direct`: a change to a project file that it imports itself, as in ts-loader and ts-jest.
 * - `own`: only its own. Watch mode and incremental builds skip a file unless an import's types changed.
 */
export type Rebuilds = 'any' | 'direct' | 'own';

export function rebuildsOf(options: ts.CompilerOptions, perFile: boolean): Rebuilds {
  if (perFile) return 'direct';
  return options['watch'] || options['tscBuild'] || options.incremental || options.composite ? 'own' : 'any';
}

/** TypeScript's resolver, and Node's where that finds only types. */
export function typeScriptResolver(compiler: typeof ts, program: ts.Program): Resolve {
  const options = program.getCompilerOptions();
  const cache = compiler.createModuleResolutionCache(program.getCurrentDirectory(), (name) => name, options);
  const resolveInNode = nodeResolver();
  return (request) => {
    const { specifier, importer, kind } = request;
    if (isInPackage(importer)) return resolveInNode(request);
    const format =
      kind === 'require' ? compiler.ModuleKind.CommonJS : program.getSourceFile(importer)?.impliedNodeFormat;
    const found = compiler.resolveModuleName(
      specifier,
      importer,
      options,
      compiler.sys,
      cache,
      undefined,
      format,
    ).resolvedModule;
    if (!found || found.isExternalLibraryImport || found.extension.startsWith('.d.')) return resolveInNode(request);
    return normalize(found.resolvedFileName);
  };
}

/** Keeps to the files whose changes the host notices on behalf of `path`. */
export const directImportsOnly =
  (resolve: Resolve, path: string, program: ts.Program): Resolve =>
  (request) => {
    const found = request.importer === path && request.kind === 'import' ? resolve(request) : undefined;
    return found && !isInPackage(found) && program.getSourceFile(found) ? found : undefined;
  };
