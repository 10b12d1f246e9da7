import type { BabelFile, ParserOptions } from '@babel/core';
import { t } from './babel';
import { copyTree } from './code/copy';

type Parse = (code: string, options: ParserOptions) => t.File;

/** Babel makes a new options object for each file. */
const parsers = new WeakMap<ParserOptions, () => t.File>();

/** A `parserOverride` hook that only takes note. Babel parses as usual, since it returns nothing. */
export function noteParser(code: string, options: ParserOptions, parse: Parse): undefined {
  parsers.set(options, () => parse(code, options));
}

/** Passes edit comments too. One that two neighbours share stays one object, so that it is printed once. */
function exactCopy(file: t.File): t.File {
  const twins = new Map(file.comments?.map((comment) => [comment, { ...comment }]));
  const copy = copyTree(file, undefined, (from, to) => {
    for (const key of t.COMMENT_KEYS) to[key] = from[key]?.map((comment) => twins.get(comment) ?? comment);
  });
  return { ...copy, comments: [...twins.values()] };
}

/** Gives a way to undo every later edit. It costs nothing until then, unless Babel was handed a tree. */
export function restorerOf({ ast, opts }: BabelFile): () => void {
  const parse = opts.parserOpts && parsers.get(opts.parserOpts);
  const original = parse ?? exactCopy.bind(undefined, exactCopy(ast));
  return () => {
    const { program, comments } = original();
    Object.assign(ast.program, program);
    ast.comments = comments;
  };
}
