import ts from 'typescript';
import { version } from '../../../package.json';
import { createTransformer, type TransformerOptions } from './transformer';

/** What ts-patch passes as a third argument. */
interface Extras {
  readonly ts?: typeof ts;
  readonly addDiagnostic?: (diagnostic: ts.Diagnostic) => unknown;
}

/** The part of ts-jest's compiler that matters here. */
interface JestCompiler {
  /** Its `program` is only the first one that this made. */
  readonly _languageService?: ts.LanguageService;
  readonly configSet: {
    readonly compilerModule: typeof ts;
    readonly resolvedTransformers: {
      readonly before: readonly {
        factory(compiler: JestCompiler, options?: object): ts.TransformerFactory<ts.SourceFile>;
        readonly options?: object;
      }[];
    };
  };
}

/** Keys that ts-patch reads from a plugin's entry, and passes on all the same. */
const TS_PATCH_KEYS = ['import', 'isEsm', 'tsConfig', 'resolvePathAliases'];

/** Run before TypeScript's own transformers, this one would hand them code that is already compiled. */
function checkPluginEntry(program: ts.Program | undefined): void {
  const plugins = (program?.getCompilerOptions()['plugins'] ?? []) as { transform?: string; after?: boolean }[];
  if (plugins.some(({ transform, after }) => transform === 'residuum/typescript' && !after))
    throw new Error('residuum: add `"after": true` to the entry for residuum/typescript in tsconfig.json.');
}

/** An `after` transformer. In watch mode, pass a function that gives the current program. */
function residuum(
  program: ts.Program | (() => ts.Program | undefined),
  options: TransformerOptions = {},
  extras: Extras = {},
): ts.TransformerFactory<ts.SourceFile> {
  const own = Object.fromEntries(Object.entries(options).filter(([key]) => !TS_PATCH_KEYS.includes(key)));
  const getProgram = typeof program === 'function' ? program : () => program;
  checkPluginEntry(getProgram());
  return createTransformer({ ts: extras.ts ?? ts, getProgram, addDiagnostic: extras.addDiagnostic }, own);
}

/** For ts-jest's `astTransformers`. Its `before` transformers include the one that hoists `jest.mock`. */
function factory(compiler: JestCompiler, options: TransformerOptions = {}): ts.TransformerFactory<ts.SourceFile> {
  const { compilerModule, resolvedTransformers } = compiler.configSet;
  const before = resolvedTransformers.before.map((transformer) => transformer.factory(compiler, transformer.options));
  return createTransformer(
    { ts: compilerModule, getProgram: () => compiler._languageService?.getProgram(), perFile: true },
    { ...options, before },
  );
}

// ts-jest copies the enumerable properties, and warns if `name` is not among them.
export default Object.assign(Object.defineProperty(residuum, 'name', { enumerable: true }), { factory, version });
