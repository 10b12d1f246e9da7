import type { t, Unit } from '@residuum/core';

/** A script has a value, which `eval` and `vm` give to their caller. These statements can make it. */
export function completingStatements({ program, scopes, settings }: Unit): t.Statement[] {
  const isCommonJs =
    /\.c[jt]s$/.test(settings.filename ?? '') ||
    ['require', 'module', 'exports'].some((name) => scopes.globals.has(name));
  if (program.sourceType !== 'script' || isCommonJs) return [];
  const last = program.body.findLast((node) => node.type === 'ExpressionStatement');
  // With nothing left before it, a string would become a directive.
  return !last || last.expression.type === 'StringLiteral'
    ? program.body
    : program.body.slice(program.body.indexOf(last));
}
