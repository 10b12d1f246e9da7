import { ALLOCATES, literal, member, NONE, property, t, type Constant, type Type } from '@residuum/core';
import { constructorNameOf } from '../builtins/host';
import { buildClosure } from '../evaluate/functions';
import { hasName, nameOfExisting, noteEscape } from '../world/existing';
import { childrenOf, reachesMemory, runsOwnCode } from '../world/world';
import { typeOf } from './facts';
import { elementsOf, entryKeys, isIndexed, isWhollyVirtual, namedKeys, ownKeys, readEntry, readOwn } from './heap';
import type { Machine } from './machine';
import { use } from './residual';
import { ABSENT, builtin, isAccessor, isBuiltin, isConstant, isDynamic, isObj } from './values';
import type { Content, Dynamic, Home, Obj, Value } from './values';

export const needsBuilding = (object: Obj): boolean => !object.existing && !object.bornReal;

export function builtinExpression(m: Machine, path: string): t.Expression {
  const [root = path, ...keys] = path.split('.');
  return keys.reduce<t.Expression>((object, key) => m.residual.pure(member(object, key)), m.global(root));
}

/** The value as an operand. A virtual object escapes: it is built here, and is dynamic from now on. */
export function residualize(m: Machine, value: Value): t.Expression {
  if (isConstant(value)) return constant(m, value);
  if (value.kind === 'builtin') return builtinExpression(m, value.path);
  if (value.kind === 'dynamic') return (value.holds?.forEach((object) => noteEscape(m, object)), use(value.variable));
  if (value.existing) return nameOfExisting(m, value, 'escapes');
  return use((value.bornReal ?? m.read(value.real) ?? build(m, value)).variable);
}

function constant(m: Machine, value: Constant): t.Expression {
  if (typeof value === 'string') m.grow(value.length >> 7);
  return m.residual.pure(literal(value), typeOf(m, value));
}

/** The value as an operand that is only read. A table of static data is built once for all calls. */
export function residualizeForReading(m: Machine, value: Value): t.Expression {
  if (isDynamic(value) && !value.holds?.some(runsOwnCode)) return use(value.variable);
  if (!isObj(value)) return residualize(m, value);
  if (!value.existing && !m.discardsCode && !m.marks.perCall.has(value.site) && isTable(m, value, new Set()))
    shareTable(m, value);
  return value.existing ? nameOfExisting(m, value, 'is used') : residualize(m, value);
}

/** The value as an operand that is only tested or compared. */
export const residualizeForTest = (m: Machine, value: Value): t.Expression =>
  isDynamic(value)
    ? use(value.variable)
    : isObj(value) && hasName(m, value)
      ? nameOfExisting(m, value, 'is used')
      : residualize(m, value);

/** The existing objects that a run-time read of a value may give. Call it after `residualizeForReading`. */
export function heldBy(m: Machine, value: Value, key?: Value): Obj[] | undefined {
  const sources = isDynamic(value) ? (value.holds ?? []) : isObj(value) && value.existing ? [value] : [];
  const name = key !== undefined && isConstant(key) ? String(key) : undefined;
  const partsOf = (object: Obj): Obj[] =>
    reachesMemory(object, name ?? typeOf(m, key)) ? [object, ...childrenOf(object, name)] : childrenOf(object, name);
  const held = [...new Set(sources.flatMap(partsOf))];
  m.step(held.length >> 2);
  return held.length > 0 ? held : undefined;
}

export const toDynamic = (m: Machine, value: Value): Dynamic =>
  isDynamic(value)
    ? value
    : isObj(value) && !value.existing
      ? (value.bornReal ?? m.read(value.real) ?? build(m, value))
      : m.emit(residualize(m, value), { type: typeOf(m, value), effects: NONE });

/** A new object, or the run-time one if an earlier attempt found that it must exist from the start. */
export const born = (m: Machine, object: Obj): Value => (m.marks.dynamic.has(object.site) ? build(m, object) : object);

function contentsOf(m: Machine, object: Obj): Content[] {
  const fields = ownKeys(m, object).map((key) => readOwn(m, object, key));
  return [...fields, ...entryKeys(m, object).flatMap((key): Content[] => [key, readEntry(m, object, key)])];
}

/** A tree of data with nothing in it that differs between calls. */
export function isTable(m: Machine, value: Content, seen: Set<Obj>): boolean {
  if (value === ABSENT || isConstant(value) || isBuiltin(value)) return true;
  if (isDynamic(value)) return value.variable.kind === 'static';
  if (!isWhollyVirtual(m, value) || seen.has(value) || !hasLiteral(m, value) || /[gy]/.test(value.pattern?.flags ?? ''))
    return false;
  if (seen.size > 0 && hasName(m, value)) return false;
  if (entryKeys(m, value).some(isObj) || !isSettled(m, value)) return false;
  seen.add(value);
  return contentsOf(m, value).every((content) => isTable(m, content, seen));
}

export function shareTable(m: Machine, table: Obj): void {
  const variable = m.variable('static', table.hint ?? (table.pattern ? 'pattern' : 'table'), typeOf(m, table));
  variable.table = table;
  const homes: [Obj, Home][] = [[table, { table: variable }]];
  const nested =
    (parent: Obj) =>
    (content: Value, key: Value, inMap: boolean): t.Expression => {
      if (!isObj(content) || !isConstant(key)) return residualize(m, content);
      homes.push([content, { parent, key, inMap }]);
      return m.residual.pure(literalOf(m, content, nested(content)));
    };
  m.emit(literalOf(m, table, nested(table)), { type: variable.type, effects: ALLOCATES }, '', variable);
  for (const [object, home] of homes) {
    const before = object.existing;
    if (before) m.table(createCopies).set(object, home);
    else object.existing = { id: undefined, home, trusted: false, wasRead: true };
    m.onRollback(() => (before ? m.table(createCopies).delete(object) : (object.existing = undefined)));
  }
}

/** Homes of the copies of existing tables that this file cannot name. */
export const createCopies = (): Map<Obj, Home> => new Map();

const slotsOf = (object: Obj) => [
  object.keys,
  object.length,
  object.real,
  ...object.properties.values(),
  ...(object.entries?.slots.values() ?? []),
];

/** Sharing holds on every path, so no branch or loop may lie between the table's birth and its last write. */
function isSettled(m: Machine, object: Obj): boolean {
  const lastWrite = slotsOf(object).reduce((last, slot) => Math.max(last, slot.lastWrite), 0);
  return !!object.existing || !m.store.forkedBetween(object.birth, lastWrite);
}

function hasLiteral(m: Machine, object: Obj): boolean {
  const { shape, proto } = object;
  if (/^(function|iterator|arguments|symbol)$/.test(shape) || isObj(proto)) return false;
  if (object.isPrototype || object.isTemplateStrings) return false;
  const names = namedKeys(m, object);
  if (shape === 'plain') return !names.some((key) => isAccessor(readOwn(m, object, key)));
  return names.length === 0 && (shape !== 'regexp' || readOwn(m, object, 'lastIndex') === 0);
}

function build(m: Machine, object: Obj): Dynamic {
  if (object.closure) return buildClosure(m, object);
  const building = m.table(createBuilding);
  if (!hasLiteral(m, object)) m.marks.demote([object.site]);
  const type: Type = typeOf(m, object);
  const real = m.dynamic(m.variable('temporary', object.hint ?? (isIndexed(object) ? 'items' : 'object'), type));
  Object.assign(real.variable, { assigned: false, named: object.hint !== undefined });
  m.write(object.real, real);
  building.add(object);
  const value = literalOf(m, object, (content) => {
    if (isObj(content) && building.has(content)) m.marks.demote([content.site]);
    return residualize(m, content);
  });
  building.delete(object);
  m.emit(value, { type, effects: ALLOCATES }, '', real.variable);
  return real;
}

const createBuilding = (): Set<Obj> => new Set();

function literalOf(
  m: Machine,
  object: Obj,
  operand: (content: Value, key: Value, inMap: boolean) => t.Expression,
): t.Expression {
  const bare = bareLiteralOf(m, object, operand);
  const frozen = object.existing ? object.frozen.state : m.read(object.frozen);
  return frozen ? t.callExpression(builtinExpression(m, 'Object.freeze'), [m.residual.pure(bare)]) : bare;
}

/** A short literal is faster than `new Array(n).fill(value)`. */
const LONGEST_REPETITION = 64;

function bareLiteralOf(
  m: Machine,
  object: Obj,
  operand: (content: Value, key: Value, inMap: boolean) => t.Expression,
): t.Expression {
  const list = (items: (t.Expression | null)[]): t.Expression => (
    m.grow(items.length >> 4),
    m.residual.pure(t.arrayExpression(items))
  );
  const construct = (args: t.Expression[]): t.Expression => t.newExpression(m.global(constructorNameOf(object)), args);
  if (object.pattern) return t.regExpLiteral(object.pattern.source, object.pattern.flags);
  if (object.entries) {
    const entries = entryKeys(m, object).map((key) => {
      const first = operand(key, object, false);
      return object.shape === 'set' ? first : list([first, operand(readEntry(m, object, key) as Value, key, true)]);
    });
    return construct(entries.length > 0 ? [list(entries)] : []);
  }
  if (isIndexed(object)) {
    const items = elementsOf(m, object);
    const isBlank = items.length > 0 && items.every((item) => Object.is(item, object.shape === 'typed' ? 0 : ABSENT));
    if (isBlank) return construct([literal(items.length)]);
    const [first] = items;
    const isFilled =
      items.length > (object.shape === 'typed' ? 1 : LONGEST_REPETITION) &&
      items.every((item) => Object.is(item, first));
    if (isFilled && isConstant(first) && m.world.isWhollyIntact(constructorNameOf(object))) {
      const blank = m.residual.pure(construct([literal(items.length)]));
      return t.callExpression(m.residual.pure(member(blank, 'fill')), [constant(m, first)]);
    }
    const elements = list(
      items.map((item, index) => (item === ABSENT ? null : operand(item as Value, String(index), false))),
    );
    return object.shape === 'typed' ? construct([elements]) : elements;
  }
  const fields = namedKeys(m, object).map((key) =>
    property(key, operand(readOwn(m, object, key) as Value, key, false)),
  );
  m.grow(fields.length >> 3);
  if (object.proto === builtin('Object.prototype')) return t.objectExpression(fields);
  return t.objectExpression([t.objectProperty(t.identifier('__proto__'), residualize(m, object.proto)), ...fields]);
}
