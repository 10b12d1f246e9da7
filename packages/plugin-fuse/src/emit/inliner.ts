import {
  assign,
  describe,
  isMember,
  literal,
  locatedAt,
  member,
  memberName,
  NONE,
  t,
  unwrap,
  walk,
  type Binding,
  type Reference,
  type Unit,
} from '@residuum/core';
import { bindingsIn } from '../chain/callbacks';
import { callbackOf, elementPosition, type Callback, type Step } from '../chain/model';
import type { PlannedStep } from '../plan/model';
import { partsOf, readsOnlyParts } from '../plan/shapes';
import { code, isUndefined, labelled, leave, type Code } from './code';
import { partOf, unnamed, type Workspace } from './workspace';

/** A variable that is set, and keeps its value. */
export const isSettled = (node: t.Node, unit: Unit): boolean =>
  !!unit.scopes.bindingOf(unwrap(node)) && describe(node, unit).effects === NONE;

const elementParam = (step: Step): t.Node | undefined => callbackOf(step)?.lambda?.params[elementPosition(step)];

/** The name that the source gives to a step's element. */
export function elementName(step: Step | undefined): string {
  const param = step && elementParam(step);
  return param?.type === 'Identifier' ? param.name : 'item';
}

export function takesElementApart(step: Step | undefined, { scopes }: Unit): boolean {
  const param = step && elementParam(step);
  if (param?.type !== 'Identifier') return !!param;
  const isOwner = ({ node }: Reference): boolean => t.isMemberExpression(scopes.parentOf(node), { object: node });
  return !!scopes.bindingOf(param)?.references.some(isOwner);
}

/** Copies source code, with the parameters of the callbacks around it replaced by generated variables. */
export class Inliner {
  constructor(
    readonly space: Workspace,
    /** A name, or a literal of names for a pair or a record that is never allocated. */
    private readonly values: ReadonlyMap<Binding, t.Expression> = new Map(),
  ) {}

  copy<N extends t.Node>(root: N, replace?: (node: t.Node) => t.Node | undefined): N {
    const { unit } = this.space;
    const valueOf = (node: t.Node): t.Expression | undefined => {
      const binding = node.type === 'Identifier' ? unit.scopes.bindingOf(node) : undefined;
      return binding && this.values.get(binding);
    };
    return unit.copy(root, (node) => {
      const whole = isMember(node) ? valueOf(node.object) : undefined;
      if (isMember(node) && whole && whole.type !== 'Identifier')
        return locatedAt(node, partOf(whole, memberName(node) ?? ''));
      const value = valueOf(node);
      return value ? locatedAt(node, t.cloneNode(value, true, true)) : replace?.(node);
    });
  }

  /** Evaluates an operand, and gives a variable that holds it: its own, if it is one that never changes. */
  name(operand: t.Expression, hint: string, out: Code): string {
    const copy = unwrap(this.copy(operand));
    return copy.type === 'Identifier' && isSettled(operand, this.space.unit)
      ? copy.name
      : this.space.hold(copy, hint, out);
  }

  with(values: Iterable<[Binding, t.Expression]>): Inliner {
    return new Inliner(this.space, new Map([...this.values, ...values]));
  }

  /** Evaluates the element for a step, in the form that its callback needs. The result can be cloned and used again. */
  receive(value: t.Expression, { step, input }: PlannedStep, out: Code): t.Expression {
    if (isUndefined(value)) return value;
    const param = elementParam(step);
    const opens = callbackOf(step)?.form === 'inline' && readsOnlyParts(param, input.shape, this.space.unit);
    if (opens) return this.space.holdParts(value, input.shape, elementName(step), out, param && partsOf(param));
    return t.identifier(this.space.hold(value, elementName(step), out));
  }

  /** Binds a callback's parameters. The arguments are names, or an element from `receive`. */
  enter({ step, input }: PlannedStep, args: readonly t.Expression[], out: Code): Inliner {
    const { space } = this;
    const values = new Map<Binding, t.Expression>();
    const bind = (binding: Binding | undefined, value: t.Expression): void => {
      if (!binding || binding.references.length === 0) return;
      if (binding.reassigned) {
        const name = space.name(binding.name);
        out.push(...code`let ${name} = ${value};`);
        values.set(binding, t.identifier(name));
      } else {
        const standsIn = (value.type === 'Identifier' && !binding.captured) || !!partsOf(value);
        values.set(binding, standsIn ? value : t.identifier(space.hold(value, binding.name, out)));
      }
    };
    for (const [i, param] of (callbackOf(step)?.lambda?.params ?? []).entries()) {
      const value = t.cloneNode(args[i] ?? literal(undefined));
      const opens = i === elementPosition(step) && readsOnlyParts(param, input.shape, space.unit);
      if (param.type === 'Identifier') bind(space.unit.scopes.bindingOf(param), value);
      else if (opens)
        for (const [key, name] of partsOf(param) ?? []) bind(space.unit.scopes.bindingOf(name), partOf(value, key));
      else out.push(this.destructure(param, value, values));
    }
    return this.with(values);
  }

  /**
   * The callback's value for some arguments, as an expression to evaluate right after `out`.
   * `callee` holds a callback that is not inlined, and its `this`.
   */
  call(planned: PlannedStep, args: readonly t.Expression[], callee: Callee | undefined, out: Code): t.Expression {
    const { form, lambda, arity, node } = callbackOf(planned.step) as Callback;
    if (form === 'inline' && lambda) {
      const inside = this.enter(planned, args, out);
      const isIgnored = planned.step.kind === 'forEach' || planned.step.kind === 'forOf';
      return t.isExpression(lambda.body) ? inside.copy(lambda.body) : inside.run(lambda.body, isIgnored, out);
    }
    const passed = args.slice(0, arity).map((value) => t.cloneNode(value));
    if (!callee) return t.callExpression(this.copy(node as t.Expression), passed);
    const fn = t.identifier(callee.name);
    const call = callee.self
      ? t.callExpression(member(fn, 'call'), [t.identifier(callee.self), ...passed])
      : t.callExpression(fn, passed);
    return locatedAt(node, call);
  }

  private destructure(pattern: t.Node, value: t.Expression, values: Map<Binding, t.Expression>): t.Statement {
    const { space } = this;
    const bindings = bindingsIn([pattern], space.unit);
    for (const binding of bindings) {
      values.set(
        binding,
        t.identifier(binding.reassigned ? space.name(binding.name) : space.constantName(binding.name)),
      );
    }
    const target = { ...this.with(values).copy(pattern), typeAnnotation: null, optional: null } as t.ObjectPattern;
    const kind = bindings.some(({ reassigned }) => reassigned) ? 'let' : 'const';
    return t.variableDeclaration(kind, [t.variableDeclarator(target, value)]);
  }

  // { if (a) return b; return c; }  →  let value; body: { if (a) { value = b; break body; } value = c; }
  // The block keeps the body's own declarations away from the stages that follow.
  private run(body: t.Statement, isIgnored: boolean, out: Code): t.Expression {
    const { space } = this;
    const exits = new Set<t.Node>();
    walk(body, (node) => {
      if (node.type === 'ReturnStatement') exits.add(node);
      return !t.isFunction(node);
    });
    // In the body of a for-of loop, `continue` is a return.
    walk(body, (node) => {
      if (node.type === 'ContinueStatement') exits.add(node);
      return !t.isFunction(node) && !t.isLoop(node);
    });
    const statements = body.type === 'BlockStatement' ? body.body : [body];
    const last = statements.at(-1);
    const declares = statements.some((statement) => t.isDeclaration(statement));
    if (!declares && exits.size === 1 && last?.type === 'ReturnStatement' && last.argument) {
      out.push(...statements.slice(0, -1).map((statement) => this.copy(statement)));
      return this.copy(last.argument);
    }
    const result = isIgnored ? undefined : space.constantName('value');
    let label: string | undefined;
    const block = this.copy(body, (node) => {
      if (!exits.has(node)) return undefined;
      const value = node.type === 'ReturnStatement' && node.argument ? this.copy(node.argument) : undefined;
      const store = !value
        ? []
        : result
          ? [assign(t.identifier(result), unnamed(value))]
          : [t.expressionStatement(value)];
      const all = node === last ? store : [...store, ...leave((label ??= space.label('body')))];
      return locatedAt(node, all.length === 1 ? (all[0] as t.Statement) : t.blockStatement(all));
    });
    if (result) out.push(...code`let ${result};`);
    out.push(
      ...(label ? labelled(label, [block]) : block.type === 'BlockStatement' && !declares ? block.body : [block]),
    );
    return result ? t.identifier(result) : literal(undefined);
  }
}

export interface Callee {
  readonly name: string;
  readonly self?: string;
}
