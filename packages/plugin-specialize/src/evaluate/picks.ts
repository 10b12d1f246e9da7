// Joined first, two pieces of static data would be run-time data, and a tree walk would stop being static there.
import { countNodes, isMember, t, unwrap } from '@residuum/core';
import { truthOf } from '../machine/facts';
import { branch, branchStatements } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { isDynamic, isObj, type Env, type Value } from '../machine/values';
import { isRunning, type Argument } from './calls';
import { evaluate } from './expressions';
import { evaluateArguments } from './literals';
import { executeStatements } from './statements';
import { initializeVariable } from './variables';

function isPath(expression: t.Node): boolean {
  const node = unwrap(expression);
  return isMember(node) ? isPath(node.object) && isPath(node.property) : t.isIdentifier(node) || t.isLiteral(node);
}

const isPick = (node: t.Node | undefined): node is t.ConditionalExpression =>
  node?.type === 'ConditionalExpression' && isPath(node.consequent) && isPath(node.alternate);

/** Whether both arms are static, and one is an object. Finding out leaves no trace. */
function picksData(m: Machine, env: Env, { consequent, alternate }: t.ConditionalExpression): boolean {
  const checkpoint = m.checkpoint();
  const arms: Value[] = [];
  m.into(m.code, () => void arms.push(evaluate(m, env, consequent), evaluate(m, env, alternate)));
  m.rollback(checkpoint);
  return arms.some(isObj) && !arms.some(isDynamic);
}

/** Goes on with the value of a conditional: once for each arm if it picks static data, and else once. */
function forEachArm<T>(
  m: Machine,
  env: Env,
  choice: t.ConditionalExpression,
  fork: (m: Machine, test: Value, yes: () => T, no: () => T) => T,
  use: (value: Value) => T,
): T {
  const test = evaluate(m, env, choice.test);
  const yes = (): Value => evaluate(m, env, choice.consequent);
  const no = (): Value => evaluate(m, env, choice.alternate);
  if (truthOf(m, test) !== undefined || !picksData(m, env, choice)) return use(branch(m, test, yes, no));
  return fork(
    m,
    test,
    () => use(yes()),
    () => use(no()),
  );
}

// run(test ? node.yes : node.no, env)  →  test ? run(node.yes, env) : run(node.no, env)
export function callWithArguments(
  m: Machine,
  env: Env,
  callee: Value,
  nodes: readonly t.Node[],
  call: (args: Argument[]) => Value,
): Value {
  const index = isObj(callee) ? nodes.findIndex((node) => isPick(unwrap(node))) : -1;
  if (index < 0 || !isObj(callee) || !isRunning(m, callee)) return call(evaluateArguments(m, env, nodes));
  const before = evaluateArguments(m, env, nodes.slice(0, index));
  return forEachArm(m, env, unwrap(nodes[index] as t.Node) as t.ConditionalExpression, branch, (value) =>
    call([...before, value, ...evaluateArguments(m, env, nodes.slice(index + 1))]),
  );
}

const MAX_REPEATED_SIZE = 60;

// const next = test ? node.yes : node.no; return run(next);  →  if (test) return run(node.yes); else return run(node.no);
/** Runs the statement and the rest of its list, if it is such a declaration. Says whether their end is reached. */
export function executeForEachArm(m: Machine, env: Env, list: readonly t.Node[], index: number): boolean | undefined {
  const statement = list[index];
  const [only, other] = t.isVariableDeclaration(statement, { kind: 'const' }) ? statement.declarations : [];
  const choice = only?.init && !other ? unwrap(only.init) : undefined;
  if (!isPick(choice) || only?.id.type !== 'Identifier') return undefined;
  const { id } = only;
  const rest = list.slice(index + 1, index + MAX_REPEATED_SIZE);
  const isShort = rest.reduce((size, node) => size + countNodes(node), 0) <= MAX_REPEATED_SIZE;
  if (!isShort || rest.some((node) => t.isDeclaration(node)) || env.module.scopes.bindingOf(id)?.captured)
    return undefined;
  if (!m.context.call || index + 1 + rest.length < list.length) return undefined;
  return forEachArm(m, env, choice, branchStatements, (value) => {
    initializeVariable(m, env, id, value);
    return executeStatements(m, env, rest);
  });
}
