import {
  isHookName,
  isSubtype,
  PRIMITIVE,
  returnedExpressions,
  STRING,
  t,
  unwrap,
  type Binding,
  type Type,
} from '@residuum/core';
import type { Limits } from '../limits';
import { isAccessor, isObj, type Obj, type Value } from '../machine/values';
import type { Imports } from './imports';
import type { SourceModule } from './source-module';

/** What may happen to an existing object at run time. The reasons end a sentence about it. */
interface Exposure {
  /** Code that cannot be followed gets hold of it. */
  escapes?: string;
  /** Any part of it may be written. */
  changes?: string;
  readonly keys: Set<string>;
}

/** What earlier rounds over a file have found. It only grows, so the rounds end. */
export class Findings {
  readonly exposures = new Map<string, Exposure>();
  /** Declarations whose evaluation failed. */
  readonly notStatic = new Set<t.Node>();
  wastedSteps = 0;
  private readonly numbers = new Map<t.Node, number>();

  numberOf(node: t.Node): number {
    if (!this.numbers.has(node)) this.numbers.set(node, this.numbers.size);
    return this.numbers.get(node) ?? 0;
  }
}

/** Places in the source that may hold an existing object, and that are checked when the round ends. */
export interface Watch {
  readonly module: SourceModule;
  readonly nodes: readonly t.Node[];
  readonly object: Obj;
  /** They belong to a closure that exists already, even if the function that made it goes. */
  readonly outlivesFunction?: boolean;
}

/**
 * One round over a file's calls. It assumes that the objects which exist before a call never change,
 * and notes everything that could change one. If the output relied on such an object, the round is stale.
 */
export class World {
  stale = false;
  readonly watches: Watch[] = [];
  readonly constants = new Map<Binding | t.Node, { readonly value: Value } | undefined>();
  /** Declarators and statements whose whole effect on existing objects is known from evaluating them. */
  readonly modelled = new Set<t.Node>();
  /** Top-level declarators that do nothing at run time but build their value. */
  readonly idle = new Set<t.Node>();
  readonly evaluatedCalls = new Set<t.Node>();
  readonly evaluatedFunctions = new Set<t.Node>();
  /** Counts evaluations of calls that are to be specialised. */
  sitesMet = 0;
  private time = 0;
  private readonly settled: { from: number; until: number }[] = [];
  private readonly tables = new Map<unknown, unknown>();

  constructor(
    readonly main: SourceModule,
    readonly imports: Imports,
    readonly limits: Limits,
    readonly findings: Findings,
    readonly sites: ReadonlySet<t.Node>,
  ) {}

  readonly tick = (): number => ++this.time;

  get pureGetters(): boolean {
    return this.main.unit.pureGetters;
  }

  table<T>(create: () => T): T {
    if (!this.tables.has(create)) this.tables.set(create, create());
    return this.tables.get(create) as T;
  }

  /** Says that the slots born since then belong to a finished evaluation. */
  settle(from: number): void {
    while ((this.settled.at(-1)?.from ?? 0) > from) this.settled.pop();
    this.settled.push({ from, until: this.tick() });
  }

  isSettled(birth: number): boolean {
    return birth < (this.settled.findLast(({ from }) => from < birth)?.until ?? 0);
  }

  noteEvaluated(call: t.Node): void {
    if (!this.sites.has(call)) return;
    this.evaluatedCalls.add(call);
    this.sitesMet++;
  }

  private everyModule(test: (module: SourceModule) => boolean): boolean {
    for (const module of this.imports.modules) if (!test(module)) return false;
    return true;
  }

  isIntact(path: string): boolean {
    return this.everyModule(({ builtins }) => builtins.isIntact(path));
  }

  isWhollyIntact(path: string): boolean {
    return this.everyModule(({ builtins }) => builtins.isWhollyIntact(path));
  }

  canFoldMatches(): boolean {
    return this.everyModule(
      ({ readsLastMatch, builtins }) => !readsLastMatch && builtins.isWhollyIntact('RegExp.prototype'),
    );
  }

  /** Whether a call gives an object or a function written in place, which is worth keeping virtual. */
  returnsStructure(fn: t.Function): boolean {
    return returnedExpressions(fn)
      .map(unwrap)
      .some((value) => t.isFunction(value) || t.isObjectExpression(value) || t.isArrayExpression(value));
  }

  private exposureOf({ existing }: Obj): Exposure | undefined {
    return existing?.id === undefined ? undefined : this.findings.exposures.get(existing.id);
  }

  /** Why nothing can be assumed about an object's contents, if that is so. */
  whyOpen(object: Obj): string | undefined {
    const exposure = this.exposureOf(object);
    if (!exposure) return undefined;
    const isFixed =
      object.existing?.trusted || (object.pattern ? !/[gy]/.test(object.pattern.flags) : object.frozen.state === true);
    return exposure.changes ?? (isFixed ? undefined : exposure.escapes);
  }

  isOpen(object: Obj): boolean {
    return this.whyOpen(object) !== undefined;
  }

  hasOpenKeys(object: Obj): boolean {
    return !!this.exposureOf(object)?.keys.size;
  }

  isOpenKey(object: Obj, key: string): boolean {
    const keys = this.exposureOf(object)?.keys;
    return !!keys && (keys.has(key) || keys.has('__proto__') || (object.shape === 'array' && keys.has('length')));
  }

  private expose(object: Obj, change: (exposure: Exposure) => void): void {
    const id = object.existing?.id;
    if (id === undefined) return;
    const exposure = this.findings.exposures.get(id) ?? { keys: new Set<string>() };
    this.findings.exposures.set(id, exposure);
    const [wasOpen, keys] = [this.isOpen(object), exposure.keys.size];
    change(exposure);
    if (object.existing?.wasRead && !wasOpen && (this.isOpen(object) || exposure.keys.size > keys)) this.stale = true;
  }

  /** Without a key, any may be written. */
  noteWrite(object: Obj, key: string | undefined, reason: string): void {
    if (object.frozen.state !== true)
      this.expose(
        object,
        (exposure) => void (key === undefined ? (exposure.changes ??= reason) : exposure.keys.add(key)),
      );
  }

  noteEscape(root: Obj, reason: string): void {
    const escaped = this.table(createEscaped);
    const pending = [root];
    for (const object of pending) {
      if (escaped.has(object)) continue;
      escaped.add(object);
      this.expose(object, (exposure) => (exposure.escapes ??= reason));
      for (const child of childrenOf(object)) pending.push(child);
    }
  }

  hasEscaped(object: Obj): boolean {
    return this.table(createEscaped).has(object);
  }
}

const createEscaped = (): Set<Obj> => new Set();

/**
 * The objects that an existing one holds or inherits, under one key or any.
 * A prototype's `constructor` leads back, and is left out.
 */
export function childrenOf(object: Obj, key?: string): Obj[] {
  const slots =
    key === undefined
      ? [...object.properties].filter(([name]) => !object.isPrototype || name !== 'constructor').map(([, slot]) => slot)
      : [object.properties.get(key)];
  const entries =
    key === undefined ? [...(object.entries?.slots ?? [])].flatMap(([entry, slot]) => [entry, slot.state]) : [];
  const inherited = isObj(object.proto) ? childrenOf(object.proto, key) : [];
  return [...slots.map((slot) => slot?.state), ...entries, ...inherited].filter(isObj);
}

/** Whether a key may give a typed array's `buffer`, which is the same memory. A type stands for a run-time key. */
export const reachesMemory = ({ shape }: Obj, key: string | Type): boolean =>
  shape === 'typed' && (typeof key === 'string' ? key === 'buffer' : !isSubtype(key, PRIMITIVE & ~STRING));

/** Whether reading or converting the object can run its own code. */
export function runsOwnCode(object: Obj): boolean {
  const isActive = ([key, { state }]: [string, { state: unknown }]): boolean =>
    isAccessor(state) || (isObj(state) && isHookName(key));
  return [...object.properties].some(isActive) || (isObj(object.proto) && runsOwnCode(object.proto));
}
