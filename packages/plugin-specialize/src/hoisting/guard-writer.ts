import { template } from '@babel/core';
import { literal, locatedAt, t, type Unit } from '@residuum/core';
import type { Guard } from './guards';

const findDeclaredNames = ({ scopes }: Unit): Set<string> =>
  new Set(Array.from(scopes.allBindings(), ({ name }) => name));

const globalPath = (name: string, unit: Unit): string =>
  unit.derived(findDeclaredNames).has(name) ? `globalThis.${name}` : name;

/** A built-in, even where the file has a variable of that name. */
export const builtIn = (name: string, unit: Unit): t.Expression => template.expression.ast(globalPath(name, unit));

const CHECKS: Readonly<Record<Guard['kind'], { readonly hint: string; readonly source: string }>> = {
  collection: {
    hint: 'vetted',
    source: `(cache, items, method = Symbol.iterator) {
      const kind = Array.isArray(items) ? items.constructor === Array && Array
        : ArrayBuffer.isView(items) ? Uint8Array
        : typeof items === 'string' ? String
        : typeof items === 'number' ? Number
        : items instanceof Date ? Date
        : items instanceof Set ? Set
        : items instanceof Map && Map;
      if (!kind || items[method] !== kind.prototype[method]) cache.shared = false;
      return items;
    }`,
  },
  pairless: {
    hint: 'pairless',
    source: `(cache, items) {
      if (items instanceof Map) cache.shared = false;
      return items;
    }`,
  },
  pattern: {
    hint: 'vettedPattern',
    source: `(cache, pattern) {
      if (pattern instanceof RegExp ? pattern.sticky : Object(pattern) === pattern) cache.shared = false;
      return pattern;
    }`,
  },
  text: {
    hint: 'vettedText',
    source: `(cache, text) {
      if (typeof text !== 'string') cache.shared = false;
      return text;
    }`,
  },
  key: {
    hint: 'vettedKey',
    source: `(cache, key) {
      if (typeof key === 'string' ? key === 'buffer' : typeof key !== 'number' && Object(key) === key) cache.shared = false;
      return key;
    }`,
  },
};

/** Writes the checks of one file, which share a function for each kind. */
export class GuardWriter {
  private readonly names: Partial<Record<Guard['kind'], string>> = {};

  constructor(private readonly unit: Unit) {}

  // items.map(…)  →  vetted(cache, items, 'map').map(…)        table[key]  →  table[vettedKey(cache, key)]
  wrap(operand: t.Node, { kind, method }: Guard, cache: string): t.Expression {
    const args = [t.identifier(cache), operand as t.Expression, ...(method ? [literal(method)] : [])];
    return locatedAt(operand, t.callExpression(t.identifier((this.names[kind] ??= this.declare(kind))), args));
  }

  private declare(kind: Guard['kind']): string {
    const { hint, source } = CHECKS[kind];
    const name = this.unit.names.fresh(hint);
    const rest = source.replace(/\b[A-Z]\w+/g, (global) => globalPath(global, this.unit));
    this.unit.program.body.push(template.statement.ast(`function ${name}${rest}`));
    return name;
  }
}
