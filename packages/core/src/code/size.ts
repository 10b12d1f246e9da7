import { transformFromAstSync } from '@babel/core';
import { t } from '../babel';
import { copyTree } from './copy';

/** The length of some code when printed without comments and spaces. */
export function printedSize(nodes: readonly t.Node[]): number {
  const printable = nodes.filter((node) => t.isStatement(node) || t.isExpression(node));
  return printable.reduce((size, node) => {
    const copy = copyTree(node);
    const statement: t.Statement = t.isStatement(copy) ? copy : t.expressionStatement(copy);
    const options = { babelrc: false, configFile: false, cloneInputAst: false, comments: false, minified: true };
    return size + Buffer.byteLength(transformFromAstSync(t.program([statement]), undefined, options)?.code ?? '');
  }, 0);
}
