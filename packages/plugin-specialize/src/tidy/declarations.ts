import { declare, forEachChild, t, walk } from '@residuum/core';
import { Unsupported } from '../machine/marks';
import { use, type Variable } from '../machine/residual';
import { isLocal, listIn, refill, statementsOf, type Draft } from './draft';

/** A statement, with the statements around it. */
interface Position {
  readonly list: t.Statement[];
  readonly statement: t.Statement;
  readonly outer: Position | undefined;
  readonly depth: number;
}

/** The earlier of two positions, as seen from the innermost list that holds both. */
function meet(earlier: Position, later: Position): Position {
  let [a, b] = [earlier, later];
  while (a.list !== b.list) {
    if (a.depth >= b.depth) a = a.outer ?? a;
    else b = b.outer ?? b;
  }
  return a;
}

const needsDeclaration = (variable: Variable): boolean =>
  isLocal(variable) && variable.kind !== 'native' && variable.kind !== 'function';

function findHomes(draft: Draft): Map<Variable, Position> {
  const homes = new Map<Variable, Position>();
  const visit = (node: t.Node, at: Position | undefined): void => {
    const variable = draft.residual.variableOf(node);
    if (variable && at && needsDeclaration(variable)) homes.set(variable, meet(homes.get(variable) ?? at, at));
    const list = listIn(node);
    if (list)
      for (const statement of list) visit(statement, { list, statement, outer: at, depth: (at?.depth ?? 0) + 1 });
    else forEachChild(node, (child) => visit(child, at));
  };
  visit(draft.root, undefined);
  return homes;
}

/** Declares each variable in the innermost block that holds all its uses, with its first value where it can. */
export function declareVariables(draft: Draft): void {
  const homes = findHomes(draft);
  const byList = new Map<t.Statement[], Set<Variable>>();
  for (const [variable, { list }] of homes) byList.set(list, (byList.get(list) ?? new Set<Variable>()).add(variable));
  for (const [list, undeclared] of byList) {
    const declarations = new Map<t.Statement, t.Statement>();
    for (const statement of list) {
      const assignment =
        t.isExpressionStatement(statement) && t.isAssignmentExpression(statement.expression, { operator: '=' })
          ? statement.expression
          : undefined;
      const bound = assignment && !t.isMemberExpression(assignment.left) ? draft.boundBy(assignment.left) : [];
      // A closure may mention a variable early, and a cell keeps its dead zone.
      const startsHere = (variable: Variable): boolean =>
        undeclared.has(variable) &&
        (homes.get(variable)?.statement === statement || !/joined|carried/.test(variable.kind));
      if (!assignment || bound.length === 0 || !bound.every(startsHere)) continue;
      for (const variable of bound) undeclared.delete(variable);
      const isConstant =
        t.isPattern(assignment.left) || bound.every((variable) => draft.of(variable).definitions === 1);
      declarations.set(
        statement,
        Object.assign(declare(isConstant ? 'const' : 'let', assignment.left as t.Identifier, assignment.right), {
          loc: statement.loc,
        }),
      );
    }
    const bare = new Map<t.Statement | undefined, t.VariableDeclarator[]>();
    for (const variable of undeclared) {
      if (variable.hasDeadZone)
        throw new Unsupported(`\`${variable.hint}\` may be used before its declaration`, 'Move the declaration up.');
      const before = homes.get(variable)?.statement;
      bare.set(before, [...(bare.get(before) ?? []), t.variableDeclarator(use(variable))]);
    }
    refill(
      list,
      list.flatMap((statement) => [
        ...(bare.has(statement) ? [t.variableDeclaration('let', bare.get(statement) ?? [])] : []),
        declarations.get(statement) ?? statement,
      ]),
    );
  }
}

/** Moves each specialised function that uses the variables of another function into that one. */
export function nestFunctions(draft: Draft): void {
  const { residual, root } = draft;
  const declarations = root.body.filter((statement) => statement.type === 'FunctionDeclaration');
  const owners = new Map<Variable, t.Function>();
  const mentioned = new Map<t.FunctionDeclaration, Set<Variable>>();
  const visit = (node: t.Node, fn: t.Function, found: Set<Variable>): void => {
    const variable = residual.variableOf(node);
    if (variable) found.add(variable);
    const inner = t.isFunction(node) ? node : fn;
    const targets = t.isFunction(node)
      ? node.params
      : t.isAssignmentExpression(node)
        ? [node.left]
        : t.isVariableDeclarator(node)
          ? [node.id]
          : t.isCatchClause(node) && node.param
            ? [node.param]
            : [];
    for (const bound of targets.flatMap((target) => draft.boundBy(target))) {
      const owner = owners.get(bound);
      // A cell may also be assigned by the functions that capture it, which are made later.
      if (isLocal(bound) && (!owner || residual.isOlder(inner, owner))) owners.set(bound, inner);
    }
    forEachChild(node, (child) => visit(child, inner, found));
  };
  for (const declaration of declarations)
    visit(declaration, declaration, mentioned.set(declaration, new Set()).get(declaration) as Set<Variable>);
  const byName = new Map(declarations.map((declaration) => [residual.variableOf(declaration.id), declaration]));
  const hosts = new Map<t.FunctionDeclaration, t.Function>();
  for (let again = true; again;) {
    again = false;
    for (const [declaration, variables] of mentioned) {
      for (const variable of variables) {
        const callee = byName.get(variable);
        const host = callee ? hosts.get(callee) : owners.get(variable);
        const current = hosts.get(declaration);
        if (!host || !residual.isOlder(host, declaration) || (current && !residual.isOlder(current, host))) continue;
        hosts.set(declaration, host);
        again = true;
      }
    }
  }
  for (const [declaration, host] of hosts) {
    checkTiming(
      draft,
      declaration,
      [...(mentioned.get(declaration) ?? [])].filter(
        (variable) => variable.order < (residual.variableOf(declaration.id)?.order ?? 0),
      ),
    );
    root.body.splice(root.body.indexOf(declaration), 1);
    statementsOf(host.body as t.Statement).push(declaration);
  }
}

/** One declaration serves every pass of a loop, which is right only if it runs before the pass ends. */
function checkTiming({ residual }: Draft, declaration: t.FunctionDeclaration, captured: readonly Variable[]): void {
  let mayRunLater = declaration.async || declaration.generator || residual.closures.size > 0;
  walk(declaration, (node) => void (mayRunLater ||= node !== declaration && t.isFunction(node)));
  if (
    mayRunLater &&
    captured.some((variable) =>
      needsDeclaration(variable) || variable.kind === 'native'
        ? variable.kind === 'carried' || variable.loopDepth > 0
        : false,
    )
  ) {
    throw new Unsupported('a function that may run later uses a variable of a loop');
  }
  if (captured.some((variable) => variable.kind === 'native' && variable.isBlockScoped))
    throw new Unsupported('a recursive function uses a loop variable or a caught error');
}
