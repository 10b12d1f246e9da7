import { t } from '../babel';
import { assign, declare, locatedAt, member } from '../code/literals';
import { StatementEdits, statementListOf } from '../code/statement-edits';
import type { Unit } from '../unit';
import { capturesOf } from './captures';
import { hostOf, type Host } from './hosts';

/** The statements that hand over an expression's value. */
export type Deliver = (value: t.Expression) => t.Statement[];

/** Statements that do the work of an expression. */
export interface Computation {
  /** A hint for the name of a function that holds the statements. */
  readonly name: string;
  /** An operand that is evaluated first and stays where it is, under a name for the statements to use. */
  readonly head?: { readonly name: string; readonly value: t.Expression };
  /** The source that the statements were copied from, without the head. */
  readonly origins: readonly t.Node[];
  /** Each path ends in a delivery. The statements must not declare a name that starts with `result`. */
  build(deliver: Deliver): t.Statement[];
}

const giveBack: Deliver = (value) => [t.returnStatement(value)];
const discard: Deliver = (value) =>
  t.isIdentifier(value) || t.isUnaryExpression(value, { operator: 'void' }) ? [] : [t.expressionStatement(value)];

function statementsOf({ head, build }: Computation, deliver: Deliver): t.Statement[] {
  return [...(head ? [declare('const', t.identifier(head.name), head.value)] : []), ...build(deliver)];
}

function asOne(statements: t.Statement[]): t.Statement {
  const [only] = statements;
  return only?.type === 'IfStatement' && statements.length === 1 ? only : t.blockStatement(statements);
}

/**
 * Puts statements where an expression stood, with no closure allocated for each evaluation:
 *
 *   const a = E;   →  let result; { …; result = e; } const a = result;
 *   f(g(), E)      →  f(g(), helper(x, y))     function helper(x, y) { …; return e; }
 *
 * Code that cannot leave its scope gets an arrow that is called on the spot.
 * The tree stays as it is until `commit`, so the analyses hold for every site. Sites must not nest.
 */
export class Placement {
  /** Whether top-level declarations would become globals. */
  readonly isGlobalScript: boolean;
  private readonly edits: StatementEdits;
  private readonly replacements = new Map<t.Node, t.Node>();
  private readonly hoisted: t.Statement[] = [];
  private readonly successors = new Map<t.Node, Map<t.Node, t.Statement | undefined>>();

  constructor(private readonly unit: Unit) {
    const bindings = [...(unit.scopes.program.bindings?.values() ?? [])];
    this.isGlobalScript = unit.program.sourceType === 'script' && bindings.every(({ exported }) => exported);
    this.edits = new StatementEdits(unit);
  }

  /** The statement or arrow before which the work of `node` can be done. */
  hostOf(node: t.Node): Host | undefined {
    const host = hostOf(node, this.unit);
    const leaks = this.isGlobalScript && host && this.unit.scopes.parentOf(host) === this.unit.program;
    return leaks ? undefined : host;
  }

  statementAfter(statement: t.Statement): t.Statement | undefined {
    const parent = this.unit.scopes.parentOf(statement);
    const list = statementListOf(parent);
    if (!parent || !list) return undefined;
    if (!this.successors.has(parent)) this.successors.set(parent, new Map(list.map((one, i) => [one, list[i + 1]])));
    return this.successors.get(parent)?.get(statement);
  }

  /** Gives the new code. Where an expression has no host, the origins must not `await` or `yield`. */
  replace(node: t.Node, computation: Computation): t.Node[] {
    if (t.isStatement(node)) return [this.replaceStatement(node, asOne(statementsOf(computation, discard)))];
    const host = this.hostOf(node);
    return host ? this.hoist(node, host, computation) : this.call(node, computation);
  }

  remove(statement: t.Statement): void {
    this.edits.replace(statement, () => []);
  }

  /** For a function or a bare `var`, which is hoisted, and so works even before the module's body has started. */
  declareAtTopLevel(declaration: t.FunctionDeclaration | t.VariableDeclaration): void {
    this.hoisted.push(declaration);
  }

  commit(): void {
    for (const [node, replacement] of this.replacements) this.unit.replace(node, replacement);
    this.edits.commit();
    for (const declaration of this.hoisted) this.unit.program.body.push(declaration);
  }

  private replaceStatement(statement: t.Statement, replacement: t.Statement): t.Statement {
    this.edits.replace(statement, () => [t.inheritsComments(replacement, statement)]);
    return locatedAt(statement, replacement);
  }

  private hoist(node: t.Node, host: Host, computation: Computation): t.Node[] {
    const { scopes, names } = this.unit;
    const isWhole = scopes.parentOf(scopes.wrapped(node)) === host;
    if (isWhole && host.type === 'ArrowFunctionExpression') {
      const body = locatedAt(node, t.blockStatement(statementsOf(computation, giveBack)));
      this.replacements.set(host.body, body);
      return [body];
    }
    if (isWhole && (host.type === 'ReturnStatement' || host.type === 'ExpressionStatement')) {
      const deliver = host.type === 'ReturnStatement' ? giveBack : discard;
      return [this.replaceStatement(host, asOne(statementsOf(computation, deliver)))];
    }
    const result = names.fresh('result');
    const work = asOne(statementsOf(computation, (value) => [assign(t.identifier(result), value)]));
    const added = [declare('let', t.identifier(result)), work].map((statement) => locatedAt(node, statement));
    this.edits.before(node, ...added);
    this.replacements.set(node, locatedAt(node, t.identifier(result)));
    return added;
  }

  private call(node: t.Node, { head, origins, name, build }: Computation): t.Node[] {
    const { unit } = this;
    const body = t.blockStatement(build(giveBack));
    const scope = unit.scopes.scopeAt(node);
    const captures = this.isGlobalScript ? undefined : capturesOf(origins, scope, unit);
    const captured = (): t.Identifier[] => (captures?.names ?? []).map((one) => t.identifier(one));
    const params = [...(head ? [t.identifier(head.name)] : []), ...captured()];
    const args = [...(head ? [head.value] : []), ...captured()];
    if (!captures) {
      const call = locatedAt(node, t.callExpression(t.arrowFunctionExpression(params, body), args));
      this.replacements.set(node, call);
      return [call];
    }
    if (scope.strict && !unit.scopes.program.strict)
      body.directives.push(t.directive(t.directiveLiteral('use strict')));
    const id = unit.names.fresh(name);
    const call = captures.usesThis
      ? t.callExpression(member(t.identifier(id), 'call'), [t.thisExpression(), ...args])
      : t.callExpression(t.identifier(id), args);
    const declaration = locatedAt(node, t.functionDeclaration(t.identifier(id), params, body));
    this.replacements.set(node, locatedAt(node, call));
    this.declareAtTopLevel(declaration);
    return [call, declaration];
  }
}
