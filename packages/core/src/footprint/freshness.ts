import { t } from '../babel';
import { describe } from '../describe';
import type { Binding } from '../scopes/model';
import { isSubtype, PRIMITIVE } from '../types';
import type { Unit } from '../unit';
import { isCall, isMember, literalKey, memberName, unwrap, type Call } from '../walk';
import { isCount } from './counts';
import { ownMethodsBehind } from './footprint';
import { CHAINING_METHODS, CHANGING_BUILTIN, COPYING_METHODS, CREATING_BUILTIN, ITERATING_METHODS } from './methods';
import { CHANGING_METHODS, PICKING_METHODS, SCALAR_BUILTIN, SCALAR_METHODS } from './methods';
import { foldInto } from './owners';
import { alternativesOf, asMethodCall, calleePath, functionBehind, isPlainVariable, methodCallTaking } from './sources';
import { returnedExpressions, sourcesOf, valueParameters, type MethodCall } from './sources';

/**
 * How many levels of a value may be objects that are new each time: 0 for a primitive or an object that
 * existed before, 1 for a new array of those, and so on. Only at 0 can nobody tell two results apart.
 * A Map counts as a list of pairs.
 * `Infinity` also stands for objects that change when they are read: iterators, and `/g` expressions.
 */
export type Freshness = number;

const DEEPEST = 4;
/** Plain data of any depth. */
export const ANY_DEPTH = 1000;
const MOST_STEPS = 5000;
const inside = (freshness: Freshness): Freshness => Math.max(freshness - 1, 0);

/** The same for a property of the value. A typed array's buffer is the same memory, and a match's indices go deeper. */
export function freshnessUnder(key: string | undefined, freshness: Freshness): Freshness {
  if (key === 'indices' && freshness > 0) return Math.max(freshness, 3);
  return key === 'buffer' ? freshness : inside(freshness);
}

/** The same for what a method such as `at` picks. `get` goes past a Map's pair. */
export const freshnessPicked = (method: string, freshness: Freshness): Freshness =>
  inside(method === 'get' ? inside(freshness) : freshness);

/** `given` knows the variables that come from outside the code in question. */
export function freshnessOf(
  value: t.Node | Binding,
  unit: Unit,
  given: (binding: Binding) => Freshness | undefined,
): Freshness {
  const measure = new Measure(unit, given);
  return 'type' in value ? measure.of(value) : measure.variable(value);
}

class Measure {
  /** What is taken for each variable and function whose own measure is under way. */
  private readonly assumed = new Map<Binding | t.Node, { freshness: Freshness; used: boolean }>();
  private readonly passed = new Map<Binding, Freshness>();
  private steps = 0;

  constructor(
    private readonly unit: Unit,
    private readonly given: (binding: Binding) => Freshness | undefined,
  ) {}

  of(expression: t.Node | null | undefined): Freshness {
    if (!expression) return 0;
    if (++this.steps > MOST_STEPS) return Infinity;
    const node = unwrap(expression);
    const alternatives = alternativesOf(node);
    if (alternatives) return this.most(alternatives);
    if (isMember(node)) return isCount(node, this.unit) ? 0 : freshnessUnder(memberName(node), this.of(node.object));
    if (isCall(node) || node.type === 'NewExpression') return this.call(node);
    switch (node.type) {
      case 'Identifier': {
        const binding = this.unit.scopes.bindingOf(node);
        return binding ? this.variable(binding) : node.name === 'arguments' ? Infinity : 0;
      }
      case 'RegExpLiteral':
        return /[gy]/.test(node.flags) ? Infinity : 1;
      case 'ArrayExpression':
        return 1 + this.most(node.elements);
      case 'ObjectExpression':
        return 1 + this.most(node.properties);
      case 'ObjectProperty':
        return this.of(node.value);
      case 'SpreadElement':
        return this.element(node.argument);
      default:
        return t.isLiteral(node) || /^(Binary|Unary|Update)Expression$/.test(node.type) ? 0 : Infinity;
    }
  }

  variable(binding: Binding): Freshness {
    return (
      this.given(binding) ??
      this.settle(binding, () => {
        const { values, stores, incomplete } = sourcesOf(binding, this.unit);
        if (incomplete) return Infinity;
        const own = Math.max(this.first(binding), this.most(values));
        return own === 0 ? 0 : Math.max(own, this.holding(stores), this.isFilledUnseen(binding) ? Infinity : 0);
      })
    );
  }

  private most(nodes: readonly (t.Node | null)[]): Freshness {
    return nodes.reduce((most, node) => Math.max(most, this.of(node)), 0);
  }

  /** A collection into which these are put. */
  private holding(stored: readonly t.Node[]): Freshness {
    const levels = stored.map((node) => {
      const method = asMethodCall(this.unit.scopes.parentOf(node));
      return method?.name === 'set' ? 1 + this.most(method.call.arguments) : this.of(node);
    });
    return 1 + levels.reduce((most, level) => Math.max(most, level), 0);
  }

  private element(collection: t.Node): Freshness {
    return inside(this.of(collection));
  }

  /** The least fixed point, for values that are defined by themselves. */
  private settle(key: Binding | t.Node, measure: () => Freshness): Freshness {
    const outer = this.assumed.get(key);
    if (outer) return ((outer.used = true), outer.freshness);
    const entry = { freshness: 0, used: false };
    this.assumed.set(key, entry);
    let result = measure();
    while (entry.used && result > entry.freshness) {
      entry.freshness = result > DEEPEST ? Infinity : result;
      result = Math.max(entry.freshness, measure());
    }
    this.assumed.delete(key);
    return result;
  }

  /** The value that a variable gets other than by `=`. */
  private first(binding: Binding): Freshness {
    const { scopes } = this.unit;
    const { declaration, identifier } = binding;
    if (isPlainVariable(binding, this.unit)) return 0;
    if (declaration.type === 'VariableDeclarator') {
      const loop = scopes.parentOf(scopes.parentOf(declaration) ?? declaration);
      if (!declaration.init && loop?.type === 'ForInStatement') return 0;
      const whole = declaration.init ? this.of(declaration.init) : t.isForOfStatement(loop) && this.element(loop.right);
      return whole === false ? Infinity : this.part(identifier, declaration.id, whole);
    }
    if (binding.kind !== 'param' || !t.isFunction(declaration)) return Infinity;
    const passed = this.passed.get(binding);
    if (passed !== undefined) return passed;
    const fold = foldInto(binding, this.unit);
    if (fold) return Math.max(this.of(fold.start), this.result(fold.step));
    const method = methodCallTaking(declaration, this.unit);
    if (!method || !ITERATING_METHODS.has(method.name)) return Infinity;
    const params = valueParameters(declaration);
    const position = params.findIndex((param) => t.getBindingIdentifiers(param)[binding.name] === identifier);
    const role = position - (method.name.startsWith('reduce') ? 1 : 0);
    if (role < 0) return Math.max(this.element(method.receiver), this.result(declaration));
    // Where an array gives an index, the `forEach` of a Map or a Set gives a key.
    if (role === 1 && method.name !== 'forEach') return this.part(identifier, params[position], 0);
    const whole = role < 2 ? this.element(method.receiver) : this.of(method.receiver);
    return this.part(identifier, params[position], whole);
  }

  /** What a name in a pattern gets of the whole. */
  private part(identifier: t.Node, pattern: t.Node | undefined, whole: Freshness): Freshness {
    const parent = this.unit.scopes.parentOf(identifier);
    if (identifier === pattern || !parent) return whole;
    const outer = this.part(parent, pattern, whole);
    if (parent.type === 'AssignmentPattern') return Math.max(outer, this.of(parent.right));
    if (parent.type === 'RestElement') return outer + 1;
    if (parent.type === 'ObjectProperty') return outer;
    const key = identifier.type === 'ObjectProperty' ? literalKey(identifier.key, identifier.computed) : undefined;
    return freshnessUnder(key, outer);
  }

  /** An alias, or `table[key].push({})`, can put things into `table` that its own stores do not show. */
  private isFilledUnseen(binding: Binding): boolean {
    const { scopes } = this.unit;
    return binding.references.some(({ node }) => {
      const parent = scopes.parentOf(scopes.wrapped(node));
      const alias = parent?.type === 'VariableDeclarator' ? scopes.bindingOf(parent.id) : undefined;
      if (alias) return sourcesOf(alias, this.unit).stores.length > 0;
      return (t.isAssignmentExpression(parent) && parent.right === node) || this.storesDeeply(node, 0);
    });
  }

  /** Whether a new object is put into what `part` gives, `level` steps down from a variable. */
  private storesDeeply(part: t.Node, level: number): boolean {
    const { scopes } = this.unit;
    const node = scopes.wrapped(part);
    const parent = scopes.parentOf(node);
    if (!parent) return false;
    if (parent.type === 'VariableDeclarator') {
      const alias = scopes.bindingOf(parent.id);
      return !!alias && this.most(sourcesOf(alias, this.unit).stores) > 0;
    }
    if (parent.type === 'AssignmentExpression' && parent.left === node && level > 1 && this.of(parent.right) > 0)
      return true;
    if (isCall(parent) && parent.arguments[0] === node && calleePath(parent.callee, this.unit) === 'Object.assign')
      return inside(this.most(parent.arguments.slice(1))) > 0;
    // Only a store through the bare name is among the variable's own.
    const indirect = Math.max(level, 1);
    if (alternativesOf(parent)?.includes(node)) return this.storesDeeply(parent, indirect);
    if (!isMember(parent) || parent.object !== node) return false;
    const method = asMethodCall(scopes.parentOf(parent));
    if (method?.receiver !== node) return this.storesDeeply(parent, level + 1);
    if (CHANGING_METHODS.has(method.name) && level > 0 && this.most(method.call.arguments) > 0) return true;
    if (CHAINING_METHODS.has(method.name)) return this.storesDeeply(method.call, indirect);
    return PICKING_METHODS.has(method.name) && this.storesDeeply(method.call, level + 1);
  }

  private result(fn: t.Function): Freshness {
    return fn.async || fn.generator ? Infinity : this.settle(fn, () => this.most(returnedExpressions(fn)));
  }

  private call(node: Call | t.NewExpression): Freshness {
    const path = calleePath(node.callee, this.unit);
    if (path !== undefined) return this.builtin(path, node);
    const method = asMethodCall(node);
    if (method) return ownMethodsBehind(method, this.unit).length > 0 ? Infinity : this.method(method);
    const fn = isCall(node) ? functionBehind(node.callee, this.unit) : undefined;
    const spreads = node.arguments.some((argument) => argument.type === 'SpreadElement');
    return fn ? this.apply(fn, (i) => (spreads ? this.most(node.arguments) : this.of(node.arguments[i]))) : Infinity;
  }

  private apply(fn: t.Function, argument: (position: number) => Freshness): Freshness {
    const entries = valueParameters(fn).flatMap((param, position) =>
      Object.values(t.getBindingIdentifiers(param)).map((id) => ({
        binding: this.unit.scopes.bindingOf(id),
        freshness: param.type === 'RestElement' ? Infinity : this.part(id, param, argument(position)),
      })),
    );
    for (const { binding, freshness } of entries) {
      if (!binding) continue;
      // A recursive call that passes something newer would need the whole measure again.
      if (this.assumed.has(fn) && freshness > (this.passed.get(binding) ?? 0)) return Infinity;
      if (!this.assumed.has(fn)) this.passed.set(binding, freshness);
    }
    return this.result(fn);
  }

  private callbackResult(callback: t.Node | undefined, element: () => Freshness): Freshness {
    if (!callback || SCALAR_BUILTIN.test(this.unit.builtins.pathOf(callback) ?? '')) return 0;
    const fn = functionBehind(callback, this.unit);
    return fn ? this.apply(fn, (position) => [element(), 0][position] ?? Infinity) : Infinity;
  }

  private builtin(path: string, node: Call | t.NewExpression): Freshness {
    const [first, second] = node.arguments;
    if (SCALAR_BUILTIN.test(path)) return node.type === 'NewExpression' ? 1 : 0;
    if (CHANGING_BUILTIN.test(path)) return this.most(node.arguments);
    if (path === 'JSON.parse' && !second) return ANY_DEPTH;
    if (path === 'RegExp') return this.isStateless(first, second) ? 1 : Infinity;
    // `format` and `compare` are functions of each instance's own.
    if (path.startsWith('Intl.')) return 2;
    if (/^(Date|Object\.keys|\w+Array(\.\w+)?)$/.test(path)) return 1;
    if (!CREATING_BUILTIN.test(path) || path === 'JSON.parse') return Infinity;
    if (path === 'Array.from' && first && second) return 1 + this.callbackResult(second, () => this.element(first));
    if (path === 'Array.from' && first) return 1 + this.element(first);
    if (path === 'Object.entries') return 2 + inside(this.of(first));
    if (/^(Weak)?Map$/.test(path)) return 2 + inside(inside(this.of(first)));
    if (path === 'Object.fromEntries') return 1 + inside(inside(this.of(first)));
    return /^((Weak)?Set|Object\.values)$/.test(path) ? 1 + inside(this.of(first)) : 1 + this.most(node.arguments);
  }

  /** `new RegExp(other)` takes the other's flags. */
  private isStateless(source: t.Node | undefined, flags: t.Node | undefined): boolean {
    if (flags) return flags.type === 'StringLiteral' && !/[gy]/.test(flags.value);
    return !source || isSubtype(describe(source, this.unit).type, PRIMITIVE) || asMethodCall(source)?.name === 'join';
  }

  private method({ call, receiver, name }: MethodCall): Freshness {
    const [first, second] = call.arguments;
    const element = (): Freshness => this.element(receiver);
    if (SCALAR_METHODS.has(name)) return 0;
    if (PICKING_METHODS.has(name)) return freshnessPicked(name, this.of(receiver));
    if (name === 'sort' || name === 'reverse') return this.of(receiver);
    if (CHAINING_METHODS.has(name)) return Math.max(this.of(receiver), this.holding(call.arguments));
    if (name === 'map' || name === 'flatMap') return 1 + this.callbackResult(first, element);
    if (name.startsWith('reduce')) {
      const step = first && functionBehind(first, this.unit);
      const start = Math.max(this.of(second), second ? 0 : element());
      return step ? Math.max(start, this.result(step)) : Infinity;
    }
    if (name === 'split') return 1;
    if (name === 'match' || name === 'exec') return 2;
    if (!COPYING_METHODS.has(name)) return Infinity;
    return 1 + Math.max(element(), /^(filter|toSorted)$/.test(name) ? 0 : this.most(call.arguments));
  }
}
