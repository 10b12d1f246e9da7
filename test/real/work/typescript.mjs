import { join, relative } from 'node:path';
import ts from 'typescript';
import { firstHalf, ownFiles, record, ROOT } from './corpus.mjs';

const describe = ({ code, start, messageText }) => [code, start, ts.flattenDiagnosticMessageText(messageText, '\n')];

// Without `types` and with extra checks, there are diagnostics to compare.
const options = {
  target: ts.ScriptTarget.ES2017,
  module: ts.ModuleKind.CommonJS,
  strict: true,
  exactOptionalPropertyTypes: true,
  declaration: true,
  sourceMap: true,
  skipLibCheck: true,
  types: [],
};
const host = ts.createCompilerHost(options);
// Both copies read the same library files, so that paths in messages agree.
host.getDefaultLibLocation = () => join(ROOT, 'node_modules/typescript/lib');
host.getDefaultLibFileName = () => join(host.getDefaultLibLocation(), ts.getDefaultLibFileName(options));

const roots = ownFiles(/^packages.core.*\.ts$/).map(({ path }) => join(ROOT, path));
const program = ts.createProgram(roots, options, host);

for (const file of roots.map((path) => program.getSourceFile(path))) {
  const path = relative(ROOT, file.fileName);
  await record(`check ${path}`, () => program.getSemanticDiagnostics(file).map(describe));
  await record(`emit ${path}`, () => {
    const written = [];
    program.emit(file, (_, text) => written.push(text));
    return written;
  });
}

for (const { path, text } of ownFiles(/\.([cm]?[jt]s|[jt]sx)$/, 150)) {
  const settings = { fileName: path, reportDiagnostics: true, compilerOptions: { target: 'es2015', jsx: 'react' } };
  for (const source of [text, firstHalf(text)]) {
    await record(`transpile ${source.length} characters of ${path}`, () => {
      const { outputText, diagnostics } = ts.transpileModule(source, settings);
      return [outputText, diagnostics.map(describe)];
    });
  }
}
