import type ts from 'typescript';

export interface Emitted {
  readonly code: string;
  readonly map: string;
}

/** The second emit makes JavaScript and a map, whatever else the project asks for. */
const JAVASCRIPT_ONLY: ts.CompilerOptions = {
  composite: false,
  declaration: false,
  declarationDir: undefined,
  declarationMap: false,
  emitBOM: false,
  incremental: false,
  inlineSourceMap: false,
  inlineSources: false,
  isolatedDeclarations: false,
  mapRoot: undefined,
  noEmitOnError: false,
  sourceMap: true,
  sourceRoot: undefined,
  suppressOutputPathCheck: true,
  tsBuildInfoFile: undefined,
};

const ALONE: ts.CompilerOptions = { noResolve: true, noLib: true, lib: undefined, types: [] };

/**
 * Compiles optimised TypeScript with the project's own compiler and options, so that enums, namespaces,
 * decorators and unused imports come out as they would have.
 */
export class SecondProgram {
  private readonly program: ts.Program;

  /** `first` lends its other files, unless it is out of date. Under `isolatedModules` they make no difference. */
  constructor(
    compiler: typeof ts,
    options: ts.CompilerOptions,
    first: ts.Program | undefined,
    replacements: ReadonlyMap<ts.SourceFile, string>,
  ) {
    const byName = new Map([...replacements].map(([file, text]) => [file.fileName, { file, text }]));
    const alone = options.isolatedModules || options.verbatimModuleSyntax || options.noResolve;
    const isCurrent = [...replacements.keys()].every((file) => first?.getSourceFile(file.fileName) === file);
    const lender = alone ? undefined : first;
    const host = compiler.createCompilerHost(options, true);
    const read = host.getSourceFile;
    host.getSourceFile = (name, settings, ...rest) => {
      const replaced = byName.get(name);
      if (!replaced) return (isCurrent && lender?.getSourceFile(name)) || read(name, settings, ...rest);
      const { impliedNodeFormat } = replaced.file;
      const same = typeof settings === 'object' ? { ...settings, impliedNodeFormat } : settings;
      return compiler.createSourceFile(name, replaced.text, same, true);
    };
    // ts-patch runs the plugins that it finds here. Those that come after this one will have their turn anyway.
    const plugins = (options['plugins'] as { after?: boolean; transformProgram?: boolean }[] | undefined) ?? [];
    const earlier = plugins.filter(({ after, transformProgram }) => !after && !transformProgram) as ts.PluginImport[];
    this.program = compiler.createProgram({
      rootNames: [...new Set([...(lender?.getRootFileNames() ?? []), ...byName.keys()])],
      options: { ...options, ...JAVASCRIPT_ONLY, ...(alone ? ALONE : {}), plugins: earlier },
      projectReferences: lender?.getProjectReferences(),
      host,
    });
  }

  emit(fileName: string, before: ts.CustomTransformers['before']): Emitted {
    const emitted = { code: '', map: '' };
    const keep = (name: string, text: string) => void (emitted[name.endsWith('.map') ? 'map' : 'code'] = text);
    this.program.emit(this.program.getSourceFile(fileName), keep, undefined, false, { before });
    if (!emitted.map) throw new Error(`residuum: TypeScript emitted nothing for the optimised ${fileName}.`);
    return { ...emitted, code: emitted.code.replace(/\/\/# sourceMappingURL=.*\s*$/, '') };
  }
}
