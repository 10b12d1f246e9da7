import { assign, atFirstUse, declare, keepShorthandHonest, literal, locatedAt, t } from '@residuum/core';
import type { StatementEdits, Unit } from '@residuum/core';
import type { Plan } from './plan';
import type { Read } from './reads';

const id = t.identifier;

export const constantOf = (declarator: t.VariableDeclarator): t.Statement =>
  locatedAt(declarator, t.variableDeclaration('const', [declarator]));

/** A variable that holds another's value as it was at the declaration. */
export interface Copy {
  readonly name: string;
  readonly of: string;
  /** No closure of the initialiser needs it once the initialiser has run. */
  readonly clears: boolean;
}

/** Makes the initialiser use the copies that its plan asks for. */
export function useCopies({ copied, releases, bindings }: Plan, unit: Unit): Copy[] {
  return copied.map(({ binding, references }) => {
    // A lazy value around this one may have renamed the variable already.
    const of = references[0]?.node.name ?? binding.name;
    const name = unit.names.fresh(binding.name);
    for (const { node } of references) {
      node.name = name;
      const parent = unit.scopes.parentOf(node);
      if (parent?.type === 'ObjectProperty' && parent.shorthand) keepShorthandHonest(parent);
    }
    return { name, of, clears: releases && references.every(({ scope }) => scope.fn === bindings[0]?.scope.fn) };
  });
}

/** Rewrites the reads of one lazy value, and gives the statements that replace its declaration. */
export class Rewrite {
  /** The code put in elsewhere than at the declaration. */
  readonly placed: t.Node[] = [];
  private readonly init: t.Expression;

  constructor(
    private readonly plan: Plan,
    private readonly copies: readonly Copy[],
    private readonly start: t.Expression | undefined,
    private readonly unit: Unit,
  ) {
    this.init = plan.declarator.init as t.Expression;
  }

  apply(edits: StatementEdits): t.Statement[] {
    const { form, declarator, destination, forcing, bindings } = this.plan;
    switch (form) {
      case 'unread':
        return bindings.some(({ namedInTypes }) => namedInTypes) ? [this.variables()] : [];
      // const v = f(a); if (c) return v;  →  if (c) { const v = f(a); return v; }
      case 'moved':
        this.placed.push(constantOf(declarator));
        edits.before(destination as t.Node, constantOf(declarator));
        return this.copyStatements();
      // const v = f(a); return c ? v : 0;  →  return c ? f(a) : 0;
      case 'inlined':
        for (const read of forcing) this.force(read, () => this.init);
        return this.copyStatements();
      // const v = f(a); return c ? v * v : 0;  →  let v; return c ? (v = f(a)) * v : 0;
      case 'assigned':
        for (const read of forcing) this.force(read, (value) => thenValue(this.store(), value));
        return [...this.copyStatements(), this.variables()];
      case 'flag':
        return this.withFlag();
      case 'closure':
        return this.withClosure();
    }
  }

  // let v, vReady = false;  …  vReady ? v : (v = f(a), vReady = true, v)
  private withFlag(): t.Statement[] {
    const ready = this.unit.names.fresh(`${this.plan.bindings[0]?.name}Ready`);
    for (const read of this.plan.forcing) {
      const store = this.unit.copy(this.store());
      this.force(read, (value) => atFirstUse({ value: () => id(value), ready: () => id(ready) }, store));
    }
    return [...this.copyStatements(), this.variables(t.variableDeclarator(id(ready), literal(false)))];
  }

  // let v, v$compute;
  // { const a2 = a; v$compute = () => { v = f(a2); v$compute = null; }; }  …  (v$compute && v$compute(), v)
  // Only the closure can reach the block's copies, so dropping it releases them.
  private withClosure(): t.Statement[] {
    const compute = this.unit.names.fresh(`${this.plan.bindings[0]?.name}$compute`);
    for (const read of this.plan.forcing) {
      const run = t.logicalExpression('&&', id(compute), t.callExpression(id(compute), []));
      this.force(read, (value) => t.sequenceExpression([run, id(value)]));
    }
    const body = t.blockStatement([t.expressionStatement(this.store()), assign(id(compute), literal(null))]);
    const closure = locatedAt(this.init, t.arrowFunctionExpression([], body));
    if (this.copies.length === 0) return [this.variables(t.variableDeclarator(id(compute), closure))];
    const block = t.blockStatement([...this.copyStatements(), assign(id(compute), closure)]);
    return [this.variables(t.variableDeclarator(id(compute))), block];
  }

  private variables(...more: t.VariableDeclarator[]): t.Statement {
    const { declarator, bindings, form } = this.plan;
    const own =
      declarator.id.type === 'Identifier'
        ? [t.variableDeclarator(declarator.id, form === 'flag' && !declarator.id.typeAnnotation ? this.start : null)]
        : bindings.map(({ name }) => t.variableDeclarator(id(name)));
    return locatedAt(declarator, t.variableDeclaration('let', [...own, ...more]));
  }

  private copyStatements(): t.Statement[] {
    return this.copies.map(({ name, of, clears }) => declare(clears ? 'let' : 'const', id(name), id(of)));
  }

  private store(): t.Expression {
    const { declarator } = this.plan;
    const pattern = declarator.id;
    const target = pattern.type === 'Identifier' ? id(pattern.name) : ({ ...pattern, typeAnnotation: null } as t.LVal);
    const store = locatedAt(declarator, t.assignmentExpression('=', target, this.init));
    const cleared = this.copies.filter(({ clears }) => clears);
    const clearings = cleared.map(({ name }) => t.assignmentExpression('=', id(name), literal(null)));
    return clearings.length > 0 ? t.sequenceExpression([store, ...clearings]) : store;
  }

  private force({ reference: { node }, path }: Read, build: (name: string) => t.Expression): void {
    const forced = locatedAt(node, build(node.name));
    this.placed.push(forced);
    if (node.type === 'Identifier') return this.unit.replace(node, forced);
    // <View />  →  (view$compute && …, View, <View />), since a tag must be a name.
    const level = path.findIndex(({ type }) => type === 'JSXElement');
    const element = path[level] as t.JSXElement;
    const both = t.sequenceExpression([forced]);
    const isInJsx = t.isJSX(path[level + 1]) && !/Container$|Spread/.test(path[level + 1]?.type ?? '');
    this.unit.replace(element, isInJsx ? t.jsxExpressionContainer(both) : both);
    both.expressions.push(element);
    this.unit.scopes.setParent(element, both);
  }
}

const thenValue = (store: t.Expression, name: string): t.Expression =>
  store.type === 'AssignmentExpression' && store.left.type === 'Identifier'
    ? store
    : t.sequenceExpression([store, id(name)]);
