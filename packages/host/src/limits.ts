import { forEachChild, type t } from '@residuum/core';
import { UnreadableFile } from './diagnostics';

const MAX_MEGABYTES = 20;
/** Babel's parser and printer recurse, and these keep them within Node's default stack. */
const MAX_BRACKETS = 200;
const MAX_DEPTH = 1000;

export function checkSize(path: string, bytes: number): void {
  if (bytes > MAX_MEGABYTES * 1e6)
    throw new UnreadableFile(path, `The file is larger than the limit of ${MAX_MEGABYTES} MB. Split it or exclude it.`);
}

export function nestedTooDeeply(path: string, node?: t.Node): UnreadableFile {
  const start = node?.loc?.start;
  const limit = `${MAX_BRACKETS} levels of brackets, or ${MAX_DEPTH} of any syntax`;
  const reason = `The code is nested beyond the limit of ${limit}. Flatten it or exclude the file.`;
  return new UnreadableFile(path, reason, start && { line: start.line, column: start.column + 1 });
}

function isBracketed(child: t.Node, parent: t.Node): boolean {
  if (parent.type === 'CallExpression' || parent.type === 'NewExpression') return child !== parent.callee;
  if (parent.type === 'LabeledStatement') return child.type === 'LabeledStatement';
  return parent.type === 'BlockStatement' || parent.type === 'ArrayExpression' || parent.type === 'ObjectExpression';
}

export function checkNesting(path: string, program: t.Program): void {
  let depth = 0;
  let brackets = 0;
  const visit = (node: t.Node, parent: t.Node): void => {
    const opened = isBracketed(node, parent) ? 1 : 0;
    brackets += opened;
    if (++depth > MAX_DEPTH || brackets > MAX_BRACKETS) throw nestedTooDeeply(path, node);
    forEachChild(node, visit);
    depth--;
    brackets -= opened;
  };
  forEachChild(program, visit);
}
