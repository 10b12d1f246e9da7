import type { t } from '../babel';
import { unwrap } from '../walk';

/**
 * - `function` holds parameters. Field initialisers and static blocks count as functions.
 * - `body` holds a function's or a namespace's `var`s and top-level declarations.
 * - `name` holds the own name of a function or class expression.
 */
export type ScopeKind = 'program' | 'function' | 'body' | 'block' | 'name';

/** Later than every order. Unlike `Infinity`, engines store it in a field without a box. */
export const LAST_ORDER = 2 ** 30 - 1;

export class Scope {
  /** The nearest function or program scope, which may be this one. */
  readonly fn: Scope;
  bindings: Map<string, Binding> | undefined = undefined;
  /** Names looked up through here may mean anything: inside `with`, or beside a sloppy `eval`. */
  dynamic = false;
  /** A direct `eval` stands here or in a nested scope. */
  seenByEval = false;
  /** Set on the function that `this`, `super`, `new.target` or `arguments` belongs to. */
  usesThis = false;
  usesArguments = false;
  /** The order at which the scope is left. */
  end = LAST_ORDER;

  constructor(
    readonly kind: ScopeKind,
    readonly node: t.Node,
    readonly parent: Scope | undefined,
    /** The order at which the scope is entered, or its function created. */
    readonly start: number,
    /** Provably strict. Other code may run in either mode, whatever Babel's `sourceType` says. */
    readonly strict: boolean,
  ) {
    this.fn = kind === 'function' || !parent ? this : parent.fn;
  }

  lookup(name: string): Binding | undefined {
    return this.bindings?.get(name) ?? this.parent?.lookup(name);
  }

  encloses(inner: Scope): boolean {
    return this.start <= inner.start && inner.end <= this.end;
  }
}

export type BindingKind =
  | 'var'
  | 'let'
  | 'const'
  | 'using'
  | 'param'
  | 'catch'
  | 'function'
  | 'class'
  | 'self'
  | 'import'
  | 'enum'
  | 'namespace';

export interface Binding {
  /** Counts the file's bindings from 0, for tables that are arrays. */
  readonly index: number;
  readonly name: string;
  readonly kind: BindingKind;
  readonly scope: Scope;
  readonly identifier: t.Identifier;
  /** The declarator, function, class, import specifier or catch clause; for a parameter, its function. */
  readonly declaration: t.Node;
  /** Every use apart from the first declaration, in source order. A redeclaration is a write. */
  readonly references: Reference[];
  reassigned: boolean;
  /** Used from a nested function. */
  captured: boolean;
  /** Assigned from a nested function, so that any call may change it. */
  reassignedInClosure: boolean;
  /** Other files, or code that a later plugin generates, can read it. It keeps its name and stays. */
  exported: boolean;
  /** May be read or written unseen: `eval`, `with`, sloppy `arguments`, a script's globals. */
  opaque: boolean;
  /** Named in a TypeScript type, such as `typeof x`. */
  namedInTypes: boolean;
  /** The range of orders in which the declaration has certainly run. */
  initializedFrom: number;
  initializedUntil: number;
}

export interface Reference {
  /** Counts the file's references from 0. */
  readonly index: number;
  readonly node: t.Identifier | t.JSXIdentifier;
  readonly scope: Scope;
  /** Position in evaluation order. Generated nodes have no source position, so use this. */
  readonly order: number;
  readonly reads: boolean;
  readonly writes: boolean;
  /** Missing for a global. */
  binding: Binding | undefined;
  /** Looked up through a dynamic scope, so `binding` is only a guess. */
  dynamic: boolean;
}

/** Holds what its declaration gave it, for ever. */
export const isConstant = (binding: Binding): boolean =>
  binding.kind === 'const' || (!binding.reassigned && !binding.opaque && binding.kind !== 'import');

/** Whether assigning the variable cannot fail because of how it is declared. */
export const isAssignable = ({ kind }: Binding): boolean => /^(var|let|param|catch|function)$/.test(kind);

/** What the declaration gives a variable, if that is a plain expression, function or class. */
export function definitionOf({ declaration, identifier, kind }: Binding): t.Node | undefined {
  if (declaration.type !== 'VariableDeclarator')
    return kind === 'function' || kind === 'class' || kind === 'self' ? declaration : undefined;
  return declaration.id === identifier && declaration.init ? unwrap(declaration.init) : undefined;
}
