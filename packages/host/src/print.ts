import { dirname, resolve } from 'node:path';
import { transformFromAstSync } from '@babel/core';
import { forEachChild, t, type LoadedModule } from '@residuum/core';
import type { SourceMap } from './source-map';
import { isTypeScript, STANDALONE } from './syntax';

export interface Output {
  readonly code: string;
  /** Its sources are absolute paths. */
  readonly map: SourceMap;
}

export interface PrintSettings {
  /** The host's maps can name only the file being transformed. */
  readonly singleSource?: boolean;
  /** Map through the file's own `sourceMappingURL`, to what it was compiled from. */
  readonly followSourceMap?: boolean;
  /** A type checker may see the output. Generated code has no annotations, so it would complain. */
  readonly silenceTypeChecker?: boolean;
}

/** Code copied from another file takes the place of the code around it, or else that of its first use. */
function relocateForeignCode(program: t.Program, path: string): void {
  const isOwn = (node: t.Node): boolean => node.loc?.filename === path;
  const firstUses = new Map<string, t.Node['loc']>();
  const visit = (node: t.Node, around: t.Node['loc']): void => {
    if (node.loc && !isOwn(node)) node.loc = around && { ...around, identifierName: undefined };
    const place = node.loc ?? around;
    if (node.type === 'Identifier' && place && !firstUses.has(node.name)) firstUses.set(node.name, place);
    forEachChild(node, (child) => visit(child, place));
  };
  const generated = program.body.filter((statement) => !isOwn(statement));
  for (const statement of program.body) if (isOwn(statement)) visit(statement, statement.loc);
  // One generated function may be used only by another, so go on while that finds uses.
  const useOf = (statement: t.Statement) =>
    Object.keys(t.getOuterBindingIdentifiers(statement))
      .map((name) => firstUses.get(name))
      .find(Boolean);
  const waiting = new Set(generated);
  for (let size = -1; size !== waiting.size;) {
    size = waiting.size;
    for (const statement of waiting)
      if (useOf(statement) && waiting.delete(statement)) visit(statement, useOf(statement));
  }
  for (const statement of waiting) visit(statement, undefined);
}

type Generate = (file: t.File, options: object, source: string) => unknown;

const printing = (file: t.File) => ({
  visitor: {},
  generatorOverride: (_given: t.File, options: object, source: string, generate: Generate) =>
    generate(file, options, source),
});

const namesMap = ({ value }: t.Comment): boolean => value.startsWith('# sourceMappingURL=');

export function print(
  file: t.File,
  { path, source }: { path: string; source: string },
  modules: ReadonlyMap<string, LoadedModule | undefined>,
  settings: PrintSettings,
): Output {
  const mapComments = settings.followSourceMap ? (file.comments ?? []).filter(namesMap) : [];
  const followsMap = mapComments.length > 0;
  for (const comment of mapComments) comment.ignore = true;
  if ((settings.singleSource || followsMap) && modules.size > 0) relocateForeignCode(file.program, path);
  if (settings.silenceTypeChecker && isTypeScript(path)) t.addComment(file.program, 'leading', ' @ts-nocheck', true);
  // Babel analyses the scopes of any tree that it is given, at more cost than all the passes.
  // So it gets one that holds only the comments that name a map.
  const shell = t.file({ ...t.program([]), innerComments: mapComments });
  const result = transformFromAstSync(shell, source, {
    ...STANDALONE,
    filename: path,
    sourceFileName: path,
    sourceMaps: true,
    inputSourceMap: followsMap as unknown as undefined,
    cloneInputAst: false,
    compact: false,
    plugins: [printing(file)],
  });
  const { names, mappings, sources: written, sourcesContent: contents } = result?.map as SourceMap;
  const sources = written.map((name) => resolve(dirname(path), name));
  const sourcesContent = sources.map((name, index) => contents[index] ?? modules.get(name)?.source ?? null);
  return { code: `${result?.code}\n`, map: { version: 3, sources, sourcesContent, names, mappings } };
}
