import { forEachChild, NONE, t, UNKNOWN, walk, WRITES, type Effects } from '@residuum/core';
import type { Residual, Variable } from '../machine/residual';

export interface Definition {
  readonly variable: Variable;
  readonly node: t.AssignmentExpression;
}

/** Stands for any number of writes that are not plain assignments. */
const MANY = 1000;

/** Residual code on its way to being readable, with counts of what it uses. */
export class Draft {
  /** Set by each rewrite, so that the passes know when to stop. */
  changed = false;
  private usage = new Map<Variable, { uses: number; definitions: number }>();
  private jumps = new Map<string, number>();

  constructor(
    readonly residual: Residual,
    readonly root: t.BlockStatement,
  ) {}

  of(variable: Variable): { uses: number; definitions: number } {
    if (!this.usage.has(variable)) this.usage.set(variable, { uses: 0, definitions: 0 });
    return this.usage.get(variable) ?? { uses: 0, definitions: 0 };
  }

  jumpsTo(label: string): number {
    return this.jumps.get(label) ?? 0;
  }

  recount(): void {
    this.usage = new Map();
    this.jumps = new Map();
    this.count(this.root, 1);
  }

  /** Adds the code to the counts, or takes it out of them. */
  count(root: t.Node, sign: 1 | -1): void {
    walk(root, (node) => {
      const variable = this.residual.variableOf(node);
      if (variable) this.of(variable).uses += sign;
      if ((node.type === 'BreakStatement' || node.type === 'ContinueStatement') && node.label) {
        this.jumps.set(node.label.name, this.jumpsTo(node.label.name) + sign);
      }
      if (node.type !== 'AssignmentExpression' && node.type !== 'UpdateExpression') return;
      const assigned = node.operator === '=' ? this.residual.variableOf(node.left) : undefined;
      if (assigned)
        Object.assign(this.of(assigned), {
          uses: this.of(assigned).uses - sign,
          definitions: this.of(assigned).definitions + sign,
        });
      else for (const each of this.writtenBy(node)) this.of(each).definitions += sign * MANY;
    });
  }

  /** The names from outside that the code uses. */
  outerVariables(): Variable[] {
    this.recount();
    return [...this.usage.keys()].filter((variable) => !isLocal(variable));
  }

  boundBy(target: t.Node): Variable[] {
    return Object.values(t.getBindingIdentifiers(target)).flatMap((id) => this.residual.variableOf(id) ?? []);
  }

  /** The variables that the node itself assigns or updates. */
  writtenBy(node: t.Node): Variable[] {
    if (node.type === 'UpdateExpression') return this.boundBy(node.argument);
    return node.type === 'AssignmentExpression' ? this.boundBy(node.left) : [];
  }

  /** The statement as an assignment to a variable that the output itself declares. */
  definition(statement: t.Node | undefined): Definition | undefined {
    const node = statement?.type === 'ExpressionStatement' ? statement.expression : undefined;
    const variable =
      node?.type === 'AssignmentExpression' && node.operator === '=' ? this.residual.variableOf(node.left) : undefined;
    return variable && isLocal(variable) ? { variable, node: node as t.AssignmentExpression } : undefined;
  }

  /** Without those of its operands. */
  ownEffects(node: t.Node): Effects {
    const known = this.residual.effects.get(node);
    if (known !== undefined || node.type !== 'AssignmentExpression') return known ?? NONE;
    const variable = this.residual.variableOf(node.left);
    return variable ? (variable.kind === 'cell' ? WRITES : NONE) : UNKNOWN;
  }

  effectsOf(root: t.Node): Effects {
    let effects = NONE;
    walk(root, (node) => {
      effects |= this.ownEffects(node);
      return effects !== UNKNOWN && !t.isFunction(node);
    });
    return effects;
  }

  mentions(root: t.Node, variable: Variable): boolean {
    let found = false;
    walk(root, (node) => !(found ||= this.residual.variableOf(node) === variable));
    return found;
  }

  /** Whether control never reaches the statement's end. It holds while every jump has a label. */
  terminates(statement: t.Node | null | undefined): boolean {
    switch (statement?.type) {
      case 'BlockStatement':
        return this.terminates(statement.body.at(-1));
      case 'IfStatement':
        return this.terminates(statement.consequent) && this.terminates(statement.alternate);
      case 'LabeledStatement':
        return (
          t.isForStatement(statement.body) ||
          (this.jumpsTo(statement.label.name) === 0 && this.terminates(statement.body))
        );
      case 'ForStatement':
        return true;
      case 'SwitchStatement':
        return statement.cases.some(({ test }) => !test) && this.terminates(statement.cases.at(-1)?.consequent.at(-1));
      default:
        return t.isCompletionStatement(statement);
    }
  }
}

export const isLocal = ({ kind }: Variable): boolean => kind !== 'outer' && kind !== 'global';

/** The statements of a branch or a body, which is always a block here. */
export const statementsOf = (body: t.Statement | null | undefined): t.Statement[] =>
  body?.type === 'BlockStatement' ? body.body : [];

export function refill<T>(list: T[], items: readonly T[]): void {
  list.length = 0;
  for (const item of items) list.push(item);
}

export const listIn = (node: t.Node): t.Statement[] | undefined =>
  node.type === 'BlockStatement' ? node.body : node.type === 'SwitchCase' ? node.consequent : undefined;

/** Inner lists first. */
export function forEachList(root: t.Node, visit: (list: t.Statement[]) => void): void {
  const enter = (node: t.Node): void => {
    forEachChild(node, enter);
    const list = listIn(node);
    if (list) visit(list);
  };
  enter(root);
}
