import { isDataProperty, literalKey, unwrap, type t, type Unit } from '@residuum/core';

/** One value in a literal that is taken apart at once, and the name that receives it, if any. */
export interface Part {
  /** The elements or properties, of the literal and of the pattern, that go together. */
  readonly nodes: readonly t.Node[];
  readonly value: t.Node;
  readonly name: t.Identifier | undefined;
}

function partsOfArray({ elements: targets }: t.ArrayPattern, { elements }: t.ArrayExpression): Part[] {
  const isRegular = (node: t.Node | null): boolean =>
    !!node && node.type !== 'SpreadElement' && node.type !== 'RestElement';
  if (!elements.every(isRegular) || !targets.every((target) => !target || isRegular(target))) return [];
  return elements.flatMap((value, index): Part[] => {
    const name = targets[index];
    if (value && index >= targets.length) return [{ nodes: [value], value, name: undefined }];
    return value && name?.type === 'Identifier' ? [{ nodes: [value, name], value, name }] : [];
  });
}

/** The properties by name, if each has its own and is a plain `key: value`. */
function byKey(properties: readonly t.Node[]): Map<string, t.ObjectProperty> | undefined {
  const found = new Map<string, t.ObjectProperty>();
  for (const property of properties) {
    if (property.type !== 'ObjectProperty' || !isDataProperty(property)) return undefined;
    const key = literalKey(property.key, property.computed);
    if (key === undefined || found.has(key)) return undefined;
    found.set(key, property);
  }
  return found;
}

function partsOfObject(pattern: t.ObjectPattern, literal: t.ObjectExpression): Part[] {
  const [targets, sources] = [byKey(pattern.properties), byKey(literal.properties)];
  if (!targets || !sources) return [];
  return [...sources].flatMap(([key, source]): Part[] => {
    const target = targets.get(key);
    if (!target) return [{ nodes: [source], value: source.value, name: undefined }];
    return target.value.type === 'Identifier'
      ? [{ nodes: [source, target], value: source.value, name: target.value }]
      : [];
  });
}

// const [unused, b] = [1, f()];  →  const [b] = [f()];
export function partsOf({ id, init }: t.VariableDeclarator, unit: Unit): Part[] {
  const value = init && unwrap(init);
  if (id.type === 'ArrayPattern' && value?.type === 'ArrayExpression') {
    return unit.builtins.hasPlainPrototypes ? partsOfArray(id, value) : [];
  }
  if (id.type !== 'ObjectPattern' || value?.type !== 'ObjectExpression') return [];
  return unit.builtins.hasPlainPrototypes ? partsOfObject(id, value) : [];
}
