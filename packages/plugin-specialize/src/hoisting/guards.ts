import { template } from '@babel/core';
import { asMethodCall, CREATING_BUILTIN, describe, FRESH, isCall, isSubtype, ITERATING_METHODS } from '@residuum/core';
import { ITERATOR_METHODS, literal, locatedAt, STRING, t, unwrap } from '@residuum/core';
import { calleePath, constantValue, isReadingMethod, walk } from '@residuum/core';
import type { MethodCall, Unit } from '@residuum/core';

/**
 * A collection that drives a loop or a callback. A look-alike may run any code between two elements, or keep
 * the callback, so the cache is switched off at run time unless the method is the built-in one.
 */
export interface Guard {
  readonly collection: t.Node;
  /** Missing for the iterator. */
  readonly method?: string;
}

function guardsOn(collection: t.Node, method: string | undefined, unit: Unit): Guard[] {
  const node = unwrap(collection);
  const maker = isCall(node) || node.type === 'NewExpression' ? unit.builtins.pathOf(node.callee) : undefined;
  const isKnown =
    node.type === 'ArrayExpression' ||
    (maker !== undefined && CREATING_BUILTIN.test(maker) && !/^(JSON|Object\.(create|fromEntries))/.test(maker)) ||
    (node.type !== 'ObjectExpression' && isSubtype(describe(node, unit).type, STRING | FRESH));
  return isKnown ? [] : [{ collection, method }];
}

/** `for (… of items)` and `for (… of items.entries())`. */
export function iterationGuards(iterable: t.Node, unit: Unit): Guard[] {
  const method = asMethodCall(unwrap(iterable));
  const isView =
    method?.call.type === 'CallExpression' &&
    ITERATOR_METHODS.has(method.name) &&
    !unit.builtins.pathOf(method.call.callee);
  return isView && method.receiver.type !== 'Super'
    ? guardsOn(method.receiver, method.name, unit)
    : guardsOn(iterable, undefined, unit);
}

/** Wrapping `a?.b` in `a?.b.map(…)` would end the chain early. */
const canWrapReceiver = ({ call, receiver }: MethodCall): boolean =>
  receiver.type !== 'Super' &&
  (!receiver.type.startsWith('Optional') || t.isOptionalMemberExpression(call.callee, { optional: true }));

/**
 * For work whose result is let out. A look-alike's `get` or `search` may make a new object each time, where the
 * built-in gives an old one or a primitive. Gives nothing if a call cannot be guarded.
 */
export function lookAlikeGuards(code: readonly t.Node[], unit: Unit): Guard[] | undefined {
  const methods: MethodCall[] = [];
  const collect = (node: t.Node): void => {
    const method = asMethodCall(node);
    if (method && isReadingMethod(method.name) && calleePath(method.call.callee, unit) === undefined)
      methods.push(method);
  };
  for (const root of code) walk(root, collect);
  if (!methods.every(canWrapReceiver)) return undefined;
  const isKnown = ({ receiver, name }: MethodCall): boolean =>
    guardsOn(constantValue(receiver, unit), name, unit).length === 0;
  return methods.flatMap((method) => (isKnown(method) ? [] : { collection: method.receiver, method: method.name }));
}

/** The call that takes a function as its callback, if a built-in would be done with it when it returns. */
export function callbackUse(callback: t.Node, unit: Unit): { call: t.Node; guards: Guard[] } | undefined {
  const argument = unit.scopes.wrapped(callback);
  const method = asMethodCall(unit.scopes.parentOf(argument));
  if (!method) return undefined;
  const { call, receiver, name } = method;
  const [first, second] = call.arguments;
  if (unit.builtins.pathOf(call.callee) === 'Array.from' && first && second === argument && !t.isSpreadElement(first)) {
    const isLength =
      t.isObjectExpression(first) && first.properties.every((part) => t.isObjectProperty(part, { computed: false }));
    return { call, guards: isLength ? [] : iterationGuards(first, unit) };
  }
  const callsBack = ITERATING_METHODS.has(name) || name === 'sort' || name === 'toSorted';
  if (!callsBack || first !== argument || !canWrapReceiver(method)) return undefined;
  return unit.builtins.isIntact(`Array.prototype.${name}`)
    ? { call, guards: guardsOn(receiver, name, unit) }
    : undefined;
}

const findDeclaredNames = ({ scopes }: Unit): Set<string> =>
  new Set(Array.from(scopes.allBindings(), ({ name }) => name));

const globalPath = (name: string, unit: Unit): string =>
  unit.derived(findDeclaredNames).has(name) ? `globalThis.${name}` : name;

/** A built-in, even where the file has a variable of that name. */
export const builtIn = (name: string, unit: Unit): t.Expression => template.expression.ast(globalPath(name, unit));

/** Writes the checks of one file, which share a function. */
export class GuardWriter {
  private name: string | undefined;

  constructor(private readonly unit: Unit) {}

  // items.map(…)  →  vetted(cache, items, 'map').map(…)
  wrap(collection: t.Node, { method }: Guard, cache: string): t.Expression {
    const args = [t.identifier(cache), collection as t.Expression, ...(method ? [literal(method)] : [])];
    return locatedAt(collection, t.callExpression(t.identifier((this.name ??= this.declare())), args));
  }

  private declare(): string {
    const { program, names } = this.unit;
    const name = names.fresh('vetted');
    const source = `function ${name}(cache, items, method = Symbol.iterator) {
      const kind = Array.isArray(items) ? Array
        : ArrayBuffer.isView(items) ? Uint8Array
        : typeof items === 'string' ? String
        : typeof items === 'number' ? Number
        : items instanceof Date ? Date
        : items instanceof Set ? Set
        : items instanceof Map && Map;
      if (!kind || items[method] !== kind.prototype[method]) cache.shared = false;
      return items;
    }`.replace(/\b[A-Z]\w+/g, (global) => globalPath(global, this.unit));
    program.body.push(template.statement.ast(source));
    return name;
  }
}
