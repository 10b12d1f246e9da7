import {
  Declined,
  isHookCall,
  literal,
  member,
  Names,
  property,
  t,
  walk,
  type Binding,
  type Placement,
  type Scope,
  type Unit,
} from '@residuum/core';
import { bindingsIn, isAnonymous } from '../chain/callbacks';
import { innerChains } from '../chain/yields';
import { callbackOf, type Chain } from '../chain/model';
import { partsOf, type Shape } from '../plan/shapes';
import { code, type Code } from './code';
import type { Routine, Runtime } from './runtime';

const GLOBALS = ['Array', 'Math', 'Map', 'Object', 'Set', 'Symbol', 'TypeError'];

/** The parameters that inlining renames, whose names are therefore free. An inner fallback keeps its own. */
function renamedIn({ source, steps }: Chain, unit: Unit): Binding[] {
  const params = steps.flatMap(
    (step) => (callbackOf(step)?.form === 'inline' && callbackOf(step)?.lambda?.params) || [],
  );
  const inner = steps.flatMap((step) => (step.kind === 'flatMap' ? innerChains(step.yields) : []));
  return [
    ...bindingsIn(params, unit),
    ...(source.kind === 'range' ? (source.helper?.args.map(({ binding }) => binding) ?? []) : []),
    ...inner.flatMap((chain) => (chain.source.kind === 'unknown' ? [] : renamedIn(chain, unit))),
  ];
}

/** React Compiler skips a component or a hook that assigns an outer variable. */
const mayHoldComponents = ({ scopes }: Unit): boolean => scopes.hasJsx || scopes.calls.some(isHookCall);

/** `const f = () => {}` would name the function, and `(0, () => {})` does not. */
export const unnamed = (value: t.Expression): t.Expression =>
  isAnonymous(value) ? t.sequenceExpression([literal(0), value]) : value;

/** The names and values of the code for one site. */
export class Workspace {
  readonly routines = new Set<Routine>();
  readonly fileVariables: string[] = [];
  private readonly scope: Scope;
  private runsOnce: boolean;
  private readonly names: Names;
  private readonly labels = new Names();
  /** Generated variables that keep their value while an element passes, and for closures that capture them. */
  private readonly constants = new Set<string>();

  constructor(
    readonly unit: Unit,
    private readonly placement: Placement,
    private readonly runtime: Runtime,
    chain: Chain,
    /** All the source that the new code copies from or stands beside. */
    origins: readonly [t.Node, ...t.Node[]],
  ) {
    const { scopes } = unit;
    this.scope = scopes.scopeAt(origins[0]);
    // Compiled JSX may call a factory that the source never mentions.
    this.names = new Names((name) => scopes.hasJsx && !!this.scope.lookup(name)?.exported);
    const renamed = new Set<Binding | undefined>(renamedIn(chain, unit));
    // An arrow's expression may become its body, where a declaration would clash with a parameter.
    for (const name of [...GLOBALS, ...(this.scope.kind === 'function' ? (this.scope.bindings?.keys() ?? []) : [])])
      this.names.reserve(name);
    for (const origin of origins) {
      walk(origin, (node) => {
        if (node.type !== 'Identifier' && node.type !== 'JSXIdentifier') return;
        const binding = scopes.bindingOf(node);
        if (binding ? !renamed.has(binding) : scopes.referenceOf(node)) this.names.reserve(node.name);
      });
    }
    this.runsOnce = this.scope.fn === scopes.program;
    for (let node: t.Node | undefined = origins[0]; node; node = scopes.parentOf(node)) {
      if (t.isLoop(node)) this.runsOnce = false;
      if (node.type === 'LabeledStatement') this.labels.reserve(node.label.name);
    }
  }

  name(hint: string): string {
    return this.names.fresh(hint.startsWith('result') ? 'item' : hint);
  }

  /** A name for a variable that others can stand in for. */
  constantName(hint: string): string {
    const name = this.name(hint);
    this.constants.add(name);
    return name;
  }

  /** A variable that lasts from one run of the site to the next, if there is a next and this file can have one. */
  fileVariable(hint: string): string | undefined {
    if (this.runsOnce || this.placement.isGlobalScript || this.unit.derived(mayHoldComponents)) return undefined;
    const name = this.unit.names.fresh(hint);
    if (this.names.has(name)) return this.fileVariable(hint);
    this.names.reserve(name);
    this.fileVariables.push(name);
    return name;
  }

  label(hint: string): string {
    return this.labels.fresh(hint);
  }

  global(name: string): string {
    if (!this.scope.lookup(name)) return name;
    throw new Declined(`the loop needs the global \`${name}\`, which a variable hides here`, 'Rename that variable.');
  }

  call(routine: Routine, ...args: t.Expression[]): t.Expression {
    for (const name of GLOBALS) if (routine.body.includes(name)) this.global(name);
    this.routines.add(routine);
    return t.callExpression(this.runtime.callee(routine, this.placement), args);
  }

  isConstant(value: t.Node): value is t.Identifier {
    return value.type === 'Identifier' && this.constants.has(value.name);
  }

  /** Evaluates a value now, and gives the name under which it can be used many times. */
  hold(value: t.Expression, hint: string, out: Code): string {
    if (this.isConstant(value)) return value.name;
    const name = this.constantName(hint);
    out.push(...code`const ${name} = ${unnamed(value)};`);
    return name;
  }

  /**
   * Like `hold`, but a pair or a record stays a literal of names, which is allocated only where a copy of it is used.
   *
   *   [f(x), x]  →  const first = f(x);  [first, x]
   */
  holdParts(
    value: t.Expression,
    shape: Shape,
    hint: string,
    out: Code,
    hints?: ReadonlyMap<string, t.Node>,
  ): t.Expression {
    const parts = shape.parts && partsOf(value);
    if (!parts) return t.identifier(this.hold(value, hint, out));
    const held = [...parts].map(([key, part]) => {
      const named = hints?.get(key);
      const name = named?.type === 'Identifier' ? named.name : shape.parts?.isList ? 'part' : key;
      return { key, value: t.identifier(this.hold(part as t.Expression, name, out)) };
    });
    if (shape.parts?.isList) return t.arrayExpression(held.map((part) => part.value));
    return t.objectExpression(held.map((part) => property(part.key, part.value)));
  }
}

/** One part of what `holdParts` gave. */
export const partOf = (held: t.Expression, key: string): t.Expression =>
  t.cloneNode((partsOf(held)?.get(key) as t.Expression | undefined) ?? member(held, key));
