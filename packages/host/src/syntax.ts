import { readFileSync, statSync } from 'node:fs';
import { parseSync, type ParserOptions } from '@babel/core';
import { literalKey, walk, type t } from '@residuum/core';
import { UnreadableFile } from './diagnostics';
import { checkNesting, checkSize, nestedTooDeeply } from './limits';

export const isSourcePath = (path: string): boolean =>
  /\.([cm]?[jt]s|[jt]sx)$/.test(path) && !/\.d\.([^./\\]+\.)?[cm]?ts$/.test(path);

export const isTypeScript = (path: string): boolean => /\.([cm]?ts|tsx)$/.test(path);

export const isInPackage = (path: string): boolean => /[/\\]node_modules[/\\]/.test(path);

/** Keeps the user's own Babel configuration out of it. */
export const STANDALONE = { babelrc: false, configFile: false, browserslistConfigFile: false } as const;

/** The text without what an editor adds. Lines and columns stay the same, and so does the program. */
export const cleanText = (text: string): string => text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');

export function readSource(path: string): string {
  checkSize(path, statSync(path).size);
  const bytes = readFileSync(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UnreadableFile(path, 'The file is not valid UTF-8. Save it in that encoding.');
  }
}

function languageOf(path: string, source: string): string[] {
  if (isTypeScript(path)) return path.endsWith('x') ? ['typescript', 'jsx'] : ['typescript'];
  return /(\/\/|\*)\s*@flow\b/.test(source) ? ['flow', 'jsx'] : ['jsx'];
}

const PROPOSALS = [
  'decoratorAutoAccessors',
  'deferredImportEvaluation',
  'deprecatedImportAssert',
  'explicitResourceManagement',
  'sourcePhaseImports',
];

function parseWith(decorators: 'decorators-legacy' | 'decorators', path: string, source: string): t.File {
  const parserOpts = {
    plugins: [...languageOf(path, source), decorators, ...PROPOSALS],
    sourceFilename: path,
    allowReturnOutsideFunction: true,
    allowUndeclaredExports: true,
  } as ParserOptions;
  const sourceType = /\.m[jt]s$/.test(path) ? 'module' : 'unambiguous';
  return parseSync(source, { ...STANDALONE, sourceType, parserOpts, highlightCode: false }) as t.File;
}

/** Only legacy decorators go on parameters, and only standard ones follow `export`. */
function parseEitherWay(path: string, source: string): t.File {
  try {
    return parseWith('decorators-legacy', path, source);
  } catch (error) {
    if (!/\bexport\s+(default\s+)?@/.test(source)) throw error;
    return parseWith('decorators', path, source);
  }
}

function explainFailure(error: unknown, path: string, source: string): unknown {
  if (error instanceof RangeError) return nestedTooDeeply(path);
  const { loc, message } = error as Error & { loc?: t.SourceLocation['start'] };
  if (!loc) return error;
  const reason = (message.split('\n')[0] ?? '').replace(/^unknown( file)?: /, '').replace(/\.? \(\d+:\d+\):?$/, '');
  return new UnreadableFile(path, `Syntax error: ${reason}.`, { line: loc.line, column: loc.column + 1 }, source);
}

/** Parses a file as its extension says. Every location in the tree names the file. */
export function parseSource(path: string, source: string): t.File {
  checkSize(path, source.length);
  let file: t.File;
  try {
    file = parseEitherWay(path, source);
  } catch (error) {
    throw explainFailure(error, path, source);
  }
  checkNesting(path, file.program);
  return file;
}

// {"a": 1}  →  export default {"a": 1};
export function parseJson(path: string, source: string): t.File {
  try {
    JSON.parse(source);
  } catch {
    throw new UnreadableFile(path, 'The file is not valid JSON.');
  }
  const file = parseSource(path, `export default ${source}`);
  // In JSON `__proto__` is an ordinary key, as it is in a literal only when computed.
  walk(file, (node) => {
    if (node.type === 'ObjectProperty' && literalKey(node.key, false) === '__proto__') node.computed = true;
  });
  return file;
}
