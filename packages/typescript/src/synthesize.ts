import { resolve } from 'node:path';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type ts from 'typescript';
import type { SourceMap } from '@residuum/host';
import type { Emitted } from './emit';

type Locate = (position: ts.LineAndCharacter) => ts.SourceMapRange | undefined;

/** From the emitted JavaScript, through the optimised TypeScript, to the user's files. */
function locator(compiler: typeof ts, original: ts.SourceFile, emitted: Emitted, map: SourceMap): Locate {
  const [toOptimized, toOriginal] = [new TraceMap(emitted.map), new TraceMap(map)];
  const sources = new Map(
    map.sources.map((path, index) => [
      toOriginal.resolvedSources[index],
      path === resolve(original.fileName)
        ? original
        : compiler.createSourceMapSource(path, map.sourcesContent[index] ?? ''),
    ]),
  );
  const lineStarts = new Map([...sources.values()].map((source) => [source, lineStartsOf(source.text)]));
  return ({ line, character }) => {
    const optimized = originalPositionFor(toOptimized, { line: line + 1, column: character });
    const found = optimized.line === null ? undefined : originalPositionFor(toOriginal, optimized);
    const source = found?.source ? sources.get(found.source) : undefined;
    if (!source || !found?.line) return undefined;
    const pos = (lineStarts.get(source)?.[found.line - 1] ?? 0) + found.column;
    return { pos, end: pos, source };
  };
}

const lineStartsOf = (text: string): number[] => [
  0,
  ...Array.from(text.matchAll(/\r\n|[\n\r\u2028\u2029]/g), (match) => match.index + match[0].length),
];

/** Attaches to a node the comments before it, since a synthesized node has no text to take them from. */
function commentKeeper(compiler: typeof ts, text: string): (pos: number, to: ts.Node) => void {
  let keptUntil = 0;
  return (pos, to) => {
    const sameLine = compiler.getTrailingCommentRanges(text, pos) ?? [];
    for (const comment of [...sameLine, ...(compiler.getLeadingCommentRanges(text, pos) ?? [])]) {
      if (comment.pos < keptUntil) continue;
      keptUntil = comment.end;
      const isBlock = comment.kind === compiler.SyntaxKind.MultiLineCommentTrivia;
      const content = text.slice(comment.pos + 2, isBlock ? comment.end - 2 : comment.end);
      compiler.addSyntheticLeadingComment(to, comment.kind, content, !isBlock || comment.hasTrailingNewLine);
    }
  };
}

/**
 * Puts finished JavaScript in the place of a transformed file. Its nodes are marked as synthesized, so that
 * the printer neither looks for them in the original text nor asks the checker about them.
 */
export function synthesize(
  compiler: typeof ts,
  transformed: ts.SourceFile,
  emitted: Emitted,
  map: SourceMap,
): ts.SourceFile {
  const original = compiler.getOriginalNode(transformed, compiler.isSourceFile);
  const parsed = compiler.createSourceFile('emitted.jsx', emitted.code, compiler.ScriptTarget.Latest, false);
  const locate = locator(compiler, original, emitted, map);
  const keepComments = commentKeeper(compiler, emitted.code);
  const NOWHERE = { pos: -1, end: -1 };

  const visit = (node: ts.Node): void => {
    const isText = compiler.isJsxText(node);
    Object.assign(node, { flags: node.flags | compiler.NodeFlags.Synthesized });
    if (!isText) keepComments(node.pos, node);
    const range = locate(parsed.getLineAndCharacterOfPosition(isText ? node.pos : node.getStart(parsed)));
    compiler.forEachChild(node, visit, (nodes) => visitList(nodes, compiler.isBlock(node)));
    Object.assign(node, NOWHERE, { jsDoc: undefined });
    compiler.setSourceMapRange(node, range);
    compiler.setEmitFlags(node, compiler.EmitFlags.NoTrailingSourceMap);
  };
  const visitList = (nodes: ts.NodeArray<ts.Node>, areStatements: boolean): void => {
    nodes.forEach(visit);
    if (areStatements) {
      const closing = compiler.factory.createNotEmittedStatement(compiler.factory.createEmptyStatement());
      keepComments(nodes.end, closing);
      if (compiler.getSyntheticLeadingComments(closing)) Array.prototype.push.call(nodes, closing);
    }
    Object.assign(nodes, NOWHERE);
  };
  visitList(parsed.statements, true);

  const result = compiler.factory.updateSourceFile(transformed, [...parsed.statements]);
  // The emitted code already holds the helpers that it needs.
  for (const helper of [...(compiler.getEmitHelpers(result) ?? [])]) compiler.removeEmitHelper(result, helper);
  return result;
}
