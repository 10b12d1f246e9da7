import type { Binding, Constant, Scope, t, Type } from '@residuum/core';
import type { SourceModule } from '../world/source-module';
import type { Join } from './joins';
import type { Site } from './marks';
import type { Variable } from './residual';
import { Slot } from './store';

/** What an expression evaluates to at compile time. Constants stand for themselves. */
export type Value = Constant | Dynamic | Obj | Builtin;

/** A value known only at run time. Its variable holds the same value wherever this can be seen. */
export interface Dynamic {
  readonly kind: 'dynamic';
  readonly variable: Variable;
  /** What the branches taken so far have shown. */
  readonly facts: Slot<Facts>;
  /** What this value being truthy or falsy says about another. */
  test?: Test;
  /** This is `typeof` of that. */
  typeofOf?: Dynamic;
  choice?: Choice;
  /** It was read from a table, and may be one of these objects. */
  holds?: readonly Obj[];
}

export interface Facts {
  readonly type: Type;
  readonly known?: { readonly value: Constant };
}

export interface Test {
  readonly subject: Dynamic;
  readonly whenTrue: Facts;
  readonly whenFalse: Facts;
}

/** A value that means the same on every path: a constant or an existing object. */
export type Option = Constant | Obj;

/** One of a few options, depending on the way a join was reached. */
export interface Choice {
  readonly join: Join;
  readonly options: readonly (Option | Choice)[];
  readonly count: number;
}

/** A built-in object or function, by its path: `Math`, `Array.prototype.map`. */
export interface Builtin {
  readonly kind: 'builtin';
  readonly path: string;
}

const builtins = new Map<string, Builtin>();

export function builtin(path: string): Builtin {
  const value = builtins.get(path) ?? { kind: 'builtin', path };
  builtins.set(path, value);
  return value;
}

export interface Accessor {
  readonly kind: 'accessor';
  readonly get?: Value;
  readonly set?: Value;
}

/** A missing property, a hole, or a variable in its dead zone. */
export const ABSENT = Symbol('absent');
export type Content = Value | Accessor | typeof ABSENT;

/** Keys in insertion order, last first, so that forks share their common start. */
export interface KeyList {
  readonly key: Value;
  readonly before: KeyList | undefined;
  asArray?: readonly Value[];
}

export type Shape =
  'plain' | 'array' | 'arguments' | 'typed' | 'map' | 'set' | 'regexp' | 'function' | 'iterator' | 'symbol';

/** An object whose structure is known. Its fields may be dynamic. */
export class Obj {
  readonly kind = 'object';
  readonly properties = new Map<string, Slot<Content>>();
  /** The enumerable keys that are not array indexes. */
  readonly keys: Slot<KeyList | undefined>;
  readonly length: Slot<number>;
  readonly frozen: Slot<boolean>;
  /** Set once the object exists at run time. From then on its contents are not known. */
  readonly real: Slot<Dynamic | undefined>;
  /** A Map's or a Set's. */
  entries?: { readonly slots: Map<Value, Slot<Content>>; readonly keys: Slot<KeyList | undefined> };
  closure?: Closure;
  pattern?: { readonly source: string; readonly flags: string };
  /** An iterator's step. */
  next?: () => Value | typeof ABSENT;
  /** The first variable that held it. */
  hint?: string;
  /** The birth of the oldest variable that ever held it, or 0 if a property or a closure may have. */
  heldSince = Infinity;
  /** It has members that are not enumerable, so no literal can build it. */
  isPrototype = false;
  /** It is the strings of a tagged template, which only that place in the source can give. */
  isTemplateStrings = false;
  /** A function that exists at run time from its creation on. */
  bornReal?: Dynamic;
  /** Set if it existed before the call, or is built once for all calls. */
  existing?: Existing;

  constructor(
    readonly shape: Shape,
    readonly proto: Obj | Builtin | null,
    public site: Site,
    readonly birth: number,
  ) {
    this.keys = new Slot(undefined, birth, site, 'shape');
    this.length = new Slot(0, birth, site, 'shape');
    this.frozen = new Slot(false, birth, site, 'shape');
    this.real = new Slot(undefined, birth, site, 'shape');
  }
}

/** How run-time code reaches an existing object. */
export type Home =
  | { readonly binding: Binding; readonly module: SourceModule }
  | { readonly table: Variable }
  | { readonly parent: Obj; readonly key: Constant; readonly inMap: boolean };

export interface Existing {
  /** Stays the same when the file is evaluated again. A table built once has none. */
  readonly id: string | undefined;
  home?: Home;
  /** Its author says that it never changes. */
  trusted: boolean;
  /** The output depends on its contents. */
  wasRead: boolean;
}

export interface Closure {
  readonly node: t.Function | t.Class;
  readonly env: Env;
  readonly name: string;
  /** The object whose prototype `super` means. */
  readonly homeObject?: Obj;
  /** A class's instance fields. */
  readonly fields?: readonly Field[];
  /** Set on the result of `bind`. */
  readonly bound?: { readonly target: Value; readonly self: Value; readonly args: readonly Value[] };
}

export interface Field {
  readonly key: string;
  readonly node: t.ClassProperty | t.ClassPrivateProperty | t.ClassPrivateMethod;
  /** The function of a private method, which each instance holds itself. */
  readonly method?: Value;
}

/** A variable of the source. A real one is a variable of the output too. */
export type Cell = Slot<Content> | Variable;

export interface Env {
  readonly module: SourceModule;
  readonly scope: Scope | undefined;
  readonly cells: ReadonlyMap<Binding, Cell> | undefined;
  readonly parent: Env | undefined;
  /** The nearest call that binds `this`. Missing outside the evaluated code. */
  readonly receiver: Receiver | undefined;
  /** Each evaluation of a class in a function makes private names of its own. */
  readonly brand?: { readonly body: t.ClassBody; readonly time: number };
}

export interface Receiver {
  readonly fn: Obj | undefined;
  readonly self: Slot<Content>;
  readonly newTarget: Value;
  readonly args: Value;
  /** The `new` expression being evaluated. */
  readonly allocation?: Site;
}

export const isConstant = (value: unknown): value is Constant =>
  value === null || (typeof value !== 'object' && typeof value !== 'symbol' && typeof value !== 'function');

const hasKind = (value: unknown, kind: string): boolean =>
  typeof value === 'object' && value !== null && (value as { kind?: string }).kind === kind;

export const isDynamic = (value: unknown): value is Dynamic => hasKind(value, 'dynamic');
export const isObj = (value: unknown): value is Obj => value instanceof Obj;
export const isBuiltin = (value: unknown): value is Builtin => hasKind(value, 'builtin');
export const isOption = (value: unknown): value is Option =>
  isConstant(value) || (isObj(value) && value.existing?.id !== undefined);
export const isAccessor = (value: unknown): value is Accessor => hasKind(value, 'accessor');

export function keysIn(list: KeyList | undefined): readonly Value[] {
  if (!list) return [];
  if (list.asArray) return list.asArray;
  const keys: Value[] = [];
  for (let link: KeyList | undefined = list; link; link = link.before) keys.push(link.key);
  return (list.asArray = keys.reverse());
}

/** The first variable or key that holds a value gives it its name in the output. */
export function nameValue(value: Content, name: string): void {
  const variable = isDynamic(value) ? value.variable : undefined;
  if (variable && !variable.named) Object.assign(variable, { hint: name, named: true });
  if (isObj(value)) value.hint ??= name;
}
