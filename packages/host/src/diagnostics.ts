import { relative, sep } from 'node:path';
import { codeFrameColumns } from '@babel/code-frame';
import { formatSite, type Site } from '@residuum/core';

/** Lines and columns count from 1. */
export interface Span {
  readonly line: number;
  readonly column: number;
  readonly endLine?: number;
  readonly endColumn?: number;
}

/** A path as users see it in messages, which is the same on every system. */
export const displayPath = (path: string): string => relative('', path).replaceAll(sep, '/') || '.';

/** A fault in one of the user's files. Its message says it all, so it carries no stack. */
export class FileError extends Error {
  constructor(
    readonly path: string,
    readonly reason: string,
    readonly at?: Span,
    source?: string,
  ) {
    const frame = at && source !== undefined ? codeFrame(linesOf(source), at) : '';
    super(`${displayPath(path)}${at ? `:${at.line}:${at.column}` : ''}  ${reason}${frame && `\n${frame}`}`);
    this.stack = this.message;
  }
}

/** A file that cannot be parsed or is past a limit. Another tool may still be able to build it. */
export class UnreadableFile extends FileError {}

export const linesOf = (source: string): string[] => source.split(/\r\n|[\n\r\u2028\u2029]/);

const FRAME_WIDTH = 200;
const FRAME_HEIGHT = 4;

/** Looks only at the lines it shows, and is empty for a place far along a minified line. */
export function codeFrame(lines: readonly string[], span: Span): string {
  const { line, column, endLine = line, endColumn = column + 1 } = span;
  if (column > FRAME_WIDTH) return '';
  const startLine = Math.max(line - 1, 1);
  const lastLine = Math.min(endLine, line + FRAME_HEIGHT - 1);
  // A control character in the source must not reach the terminal.
  const shown = lines
    .slice(startLine - 1, lastLine)
    .map((text) => text.slice(0, FRAME_WIDTH).replace(/[^\t\P{Cc}]/gu, '\ufffd'));
  const lineEnd = (shown.at(-1)?.length ?? 0) + 1;
  const end = { line: lastLine, column: lastLine === endLine ? Math.max(Math.min(endColumn, lineEnd), 1) : lineEnd };
  const layout = { startLine, linesAbove: 1, linesBelow: 0 };
  return codeFrameColumns(shown.join('\n'), { start: { line, column }, end }, layout);
}

export const siteMessage = (site: Site): string => formatSite({ ...site, file: displayPath(site.file) });

export const isIdleAnnotation = (site: Site): boolean => site.annotated && site.status !== 'applied';

/** One for each annotation that did nothing, and for each internal error. */
export const warningsFor = (sites: readonly Site[]): string[] =>
  sites.filter((site) => isIdleAnnotation(site) || site.status === 'failed').map(siteMessage);
