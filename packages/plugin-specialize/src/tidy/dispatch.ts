import { contains, countNodes, t } from '@residuum/core';
import { block, named, type Variable } from '../machine/residual';
import { refill, statementsOf, type Draft } from './draft';

/** With fewer, the tests cost no more than a switch. */
const MIN_LABELS = 3;
const MAX_REPEATED_SIZE = 3;

/** `if (subject === label && rest) body` */
interface Row {
  readonly subject: t.Identifier;
  readonly label: t.StringLiteral | t.NumericLiteral;
  readonly rest: readonly t.Expression[];
  readonly body: t.Statement;
}

const operandsOf = (node: t.Expression, operator: '&&' | '||'): t.Expression[] =>
  node.type === 'LogicalExpression' && node.operator === operator
    ? [...operandsOf(node.left, operator), ...operandsOf(node.right, operator)]
    : [node];

function rowOf(test: t.Expression, body: t.Statement): Row | undefined {
  const [first, ...rest] = operandsOf(test, '&&');
  if (!t.isBinaryExpression(first, { operator: '===' })) return undefined;
  const [subject, label] = t.isIdentifier(first.left) ? [first.left, first.right] : [first.right, first.left];
  const isLabel = t.isStringLiteral(label) || t.isNumericLiteral(label);
  return t.isIdentifier(subject) && isLabel ? { subject, label, rest, body } : undefined;
}

const isShortExit = (body: t.Statement): boolean =>
  countNodes(body) <= MAX_REPEATED_SIZE && t.isCompletionStatement(statementsOf(body).at(-1));

/** Whether only an assignment in plain sight can change it. */
const isSteady = ({ stable, kind }: Variable): boolean => stable || /^(temporary|joined|carried|native)$/.test(kind);

/** The rows of a statement that tests one variable, and leaves it as it is. */
function rowsOf(draft: Draft, statement: t.Statement): { variable: Variable; rows: Row[] } | undefined {
  if (statement.type !== 'IfStatement' || statement.alternate) return undefined;
  const { test, consequent } = statement;
  const tests = isShortExit(consequent) ? operandsOf(test, '||') : [test];
  const rows = tests.flatMap((each) => rowOf(each, consequent) ?? []);
  const variable = draft.residual.variableOf(rows[0]?.subject);
  if (!variable || !isSteady(variable) || rows.length < tests.length) return undefined;
  const isSame = ({ subject }: Row): boolean => subject.name === variable.id && draft.effectsOf(subject) === 0;
  const assigns = (node: t.Node): boolean => draft.writtenBy(node).includes(variable);
  return rows.every(isSame) && !contains(statement, assigns) ? { variable, rows } : undefined;
}

function asSwitch(draft: Draft, rows: readonly Row[]): t.Statement | undefined {
  const byLabel = new Map<string | number, Row[]>();
  for (const row of rows) if (!byLabel.get(row.label.value)?.push(row)) byLabel.set(row.label.value, [row]);
  const goesOn = ({ rest, body }: Row): boolean => rest.length > 0 || !draft.terminates(body);
  if (!rows[0] || byLabel.size < MIN_LABELS || !rows.some(goesOn)) return undefined;
  const name = draft.residual.label('cases');
  const placed = new Set<t.Statement>();
  const statementsFor = ({ rest, body }: Row): t.Statement[] => {
    const own = placed.has(body) ? t.cloneNode(body) : body;
    placed.add(body);
    if (rest.length === 0) return statementsOf(own);
    const test = rest.reduce((left, right) => t.logicalExpression('&&', left, right));
    return [t.ifStatement(test, own)];
  };
  const cases = [...byLabel.values()].map((group) => {
    const last = group.findIndex((row) => !goesOn(row));
    const code = group.slice(0, last + 1 || undefined).flatMap(statementsFor);
    if (!draft.terminates(code.at(-1))) code.push(t.breakStatement(named(name)));
    return t.switchCase(group[0]?.label, code);
  });
  return t.labeledStatement(named(name), block([t.switchStatement(rows[0].subject, cases)]));
}

/**
 * An unrolled table tests one variable in row after row. At most one label can match, so the others need no test.
 *
 *     if (x === 'a' && p) A; if (x === 'b' && q) B; …  →  switch (x) { case 'a': if (p) A; break; case 'b': … }
 */
export function groupIntoSwitches(draft: Draft, list: t.Statement[]): void {
  const runs: { variable?: Variable; rows: Row[]; statements: t.Statement[] }[] = [];
  for (const statement of list) {
    const { variable, rows = [] } = rowsOf(draft, statement) ?? {};
    const run = runs.at(-1);
    if (!variable || run?.variable !== variable) runs.push({ variable, rows, statements: [statement] });
    else {
      run.rows.push(...rows);
      run.statements.push(statement);
    }
  }
  refill(
    list,
    runs.flatMap(({ rows, statements }) => asSwitch(draft, rows) ?? statements),
  );
}
