import { NONE, t, type Binding, type Effects, type Type } from '@residuum/core';
import type { Obj } from './values';

/**
 * - `temporary`: assigned once, before every use.
 * - `joined`: assigned on each way into a join.
 * - `carried`: assigned before a loop and on each way back.
 * - `cell`: a variable of the source that run-time functions may change.
 * - `snapshot`: a copy that a closure keeps while a loop goes on.
 * - `native`: declared by the syntax around it, as a parameter is.
 * - `static`: computed once for all calls.
 * - `function`: a specialised function.
 * - `outer`, `global`: a name from the source.
 */
export type VariableKind =
  'temporary' | 'joined' | 'carried' | 'cell' | 'snapshot' | 'native' | 'static' | 'function' | 'outer' | 'global';

/** A variable of the output. Until the end it goes by a number, so no name can clash. */
export interface Variable {
  readonly id: string;
  /** Counts up as variables are made. */
  readonly order: number;
  readonly kind: VariableKind;
  readonly owner: Residual;
  hint: string;
  /** The hint came from the source or from a static key, and is worth keeping. */
  named: boolean;
  type: Type;
  /** The run-time loops around its creation. */
  readonly loopDepth: number;
  assigned: boolean;
  /** Reading it has no effect and always gives the same value. */
  readonly stable: boolean;
  readonly binding?: Binding;
  /** A parameter of a loop or of a `catch`. */
  isBlockScoped?: boolean;
  /** It may be read before its declaration, which must then throw. */
  hasDeadZone?: boolean;
  /** The table that it holds. */
  table?: Obj;
}

/** What the tidying passes know about generated nodes. */
export class Residual {
  /** Statements that run once, before any call. */
  readonly statics: t.Statement[] = [];
  /** Specialised functions, which are placed once it is known what they capture. */
  readonly functions: t.FunctionDeclaration[] = [];
  /** An operation's own effects. One that is not here may do anything. */
  readonly effects = new Map<t.Node, Effects>();
  readonly types = new Map<t.Node, Type>();
  /** `Reflect.apply(method, receiver, […])` calls that stand for a method call. */
  readonly methodCalls = new Set<t.Node>();
  /** Conversions to a property key, which a computed key can absorb. */
  readonly keyConversions = new Map<t.Node, () => t.Expression>();
  /** The `name` that each closure must have, and whether it was a method. */
  readonly closures = new Map<t.Node, { name: string; isMethod: boolean }>();
  /** Whether code that depends on the mode came from strict code, from other code, or both. */
  readonly modes = new Set<'strict' | 'sloppy'>();
  private readonly variables = new Map<string, Variable>();
  private readonly births = new Map<t.Node, number>();
  private labels = 0;

  variable(traits: Omit<Variable, 'id' | 'order' | 'owner'>): Variable {
    const order = this.variables.size;
    // The engine has no fast path for properties that follow a spread.
    const variable = { id: `%${order}`, order, owner: this, ...traits };
    this.variables.set(variable.id, variable);
    return variable;
  }

  get count(): number {
    return this.variables.size;
  }

  variableOf(node: t.Node | null | undefined): Variable | undefined {
    return node?.type === 'Identifier' || node?.type === 'JSXIdentifier' ? this.variables.get(node.name) : undefined;
  }

  /** Says when the evaluation of a function's body began. */
  noteFunction(fn: t.Node, time: number): void {
    this.births.set(fn, time);
  }

  isOlder(first: t.Node, second: t.Node): boolean {
    return (this.births.get(first) ?? 0) < (this.births.get(second) ?? 0);
  }

  label(hint: string): string {
    return `${hint}%${this.labels++}`;
  }

  pure<N extends t.Node>(node: N, type?: Type): N {
    this.effects.set(node, NONE);
    if (type !== undefined) this.types.set(node, type);
    return node;
  }
}

export const named = (name: string): t.Identifier => ({ type: 'Identifier', name });
export const use = ({ id }: Variable): t.Identifier => named(id);

export const define = (variable: Variable, value: t.Expression): t.Statement =>
  t.expressionStatement(t.assignmentExpression('=', use(variable), value));

/** A block that takes its statements as they are, so that more can be added later. */
export const block = (body: t.Statement[]): t.BlockStatement => ({ type: 'BlockStatement', body, directives: [] });
