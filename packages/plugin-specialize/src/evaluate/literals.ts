import * as core from '@residuum/core';
import { ALLOCATES, literal, property, SHARED_ARRAY, SHARED_OBJECT, t, UNKNOWN } from '@residuum/core';
import { typeOf } from '../machine/facts';
import { createArray, createObject, isWhollyVirtual, ownKeys, setOwn } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { Unsupported, type Site } from '../machine/marks';
import { use } from '../machine/residual';
import { born, builtinExpression, heldBy, residualize, residualizeForReading } from '../machine/residualize';
import { ABSENT, isBuiltin, isConstant, isDynamic, isObj, type Env, type Obj, type Value } from '../machine/values';
import { noteEscape } from '../world/existing';
import { hasNoSpread, isSpread, type Argument, type Spread } from './calls';
import { defineMember, evaluateFunction } from './closures';
import { evaluate, evaluateKey } from './expressions';
import { staticItems } from './iteration';
import { checkLength } from './operators';
import { getProperty } from './properties';

/** An iterable that is not static is copied at once, since later arguments may change it. */
function spread(m: Machine, iterable: Value): readonly Argument[] {
  const items = staticItems(m, iterable);
  if (items) return items;
  const copy = t.arrayExpression([t.spreadElement(residualizeForReading(m, iterable))]);
  heldBy(m, iterable)?.forEach((object) => noteEscape(m, object));
  return [{ kind: 'spread', items: m.emit(copy, { type: SHARED_ARRAY, effects: UNKNOWN }, 'items') }];
}

export const evaluateArguments = (m: Machine, env: Env, nodes: readonly t.Node[]): Argument[] =>
  nodes.flatMap((node) =>
    node.type === 'SpreadElement' ? spread(m, evaluate(m, env, node.argument)) : [evaluate(m, env, node)],
  );

export function evaluateArray(m: Machine, env: Env, node: t.ArrayExpression): Value {
  const items = node.elements.flatMap<Argument | typeof ABSENT>((element) =>
    element ? evaluateArguments(m, env, [element]) : [ABSENT],
  );
  checkLength(m, items.length);
  if (hasNoSpread(items as Argument[])) return born(m, createArray(m, m.site(node), items as Value[]));
  const elementOf = (item: Value | Spread): t.Expression | t.SpreadElement =>
    isSpread(item) ? t.spreadElement(residualize(m, item.items)) : residualize(m, item);
  return m.emit(
    t.arrayExpression(items.map((item) => (item === ABSENT ? null : elementOf(item)))),
    { type: SHARED_ARRAY, effects: ALLOCATES },
    'items',
  );
}

type Part = { key: Value; kind: string; value: Value } | { spread: Value } | { proto: Value };

/** Converts a key now, before the values that follow it are evaluated. */
export function toPropertyKey(m: Machine, key: Value): Value {
  if (isConstant(key)) return String(key);
  if (core.isSubtype(typeOf(m, key), core.PRIMITIVE)) return key;
  const holder = t.objectProperty(residualize(m, key), literal(0), true);
  const keys = t.callExpression(builtinExpression(m, 'Reflect.ownKeys'), [t.objectExpression([holder])]);
  const conversion = t.memberExpression(keys, literal(0), true);
  m.residual.keyConversions.set(conversion, () => holder.key as t.Expression);
  return m.emit(conversion, { type: core.STRING | core.SYMBOL, effects: UNKNOWN }, 'key');
}

function spreadParts(m: Machine, source: Value): Part[] {
  if (isConstant(source))
    return Object.entries(Object(source) as Record<string, string>).map(([key, value]) => ({
      key,
      kind: 'init',
      value,
    }));
  if (isWhollyVirtual(m, source))
    return ownKeys(m, source).map((key) => ({ key, kind: 'init', value: getProperty(m, source, key) }));
  const copy = t.objectExpression([t.spreadElement(residualize(m, source))]);
  return [{ spread: m.emit(copy, { type: SHARED_OBJECT, effects: UNKNOWN }, 'fields') }];
}

function evaluateMember(m: Machine, env: Env, member: t.ObjectExpression['properties'][number]): Part[] {
  if (member.type === 'SpreadElement') return spreadParts(m, evaluate(m, env, member.argument));
  const key = toPropertyKey(m, evaluateKey(m, env, member.key, member.computed));
  const name = typeof key === 'string' ? key : '';
  if (member.type === 'ObjectMethod')
    return [{ key, kind: member.kind, value: evaluateFunction(m, env, member, name) }];
  const isPrototype = key === '__proto__' && !member.computed && !member.shorthand;
  const value = evaluate(m, env, member.value, isPrototype ? '' : name);
  const isAnonymous = t.isFunction(core.unwrap(member.value)) && isObj(value) && value.closure?.name === '';
  return [isPrototype ? { proto: value } : { key, kind: isAnonymous ? 'anonymous' : 'init', value }];
}

export function evaluateObject(m: Machine, env: Env, node: t.ObjectExpression): Value {
  const parts = node.properties.flatMap((member) => evaluateMember(m, env, member));
  const site = m.site(node);
  const proto = parts.find((part) => 'proto' in part)?.proto;
  const hasStaticProto = proto === null || isObj(proto) || isBuiltin(proto);
  const isStatic = parts.every((part) =>
    'proto' in part ? hasStaticProto : 'key' in part && typeof part.key === 'string',
  );
  if (!isStatic || m.marks.dynamic.has(site)) return extendCopy(m, parts) ?? emitObject(m, parts);
  return assemble(m, site, parts, hasStaticProto ? proto : undefined);
}

// { ...a, b: f(a.b) }  →  fields = { ...a }; fields.b = f(a.b);
// Code stands between the copy and the literal, and spreading the copy would make a second one.
function extendCopy(m: Machine, [first, ...rest]: readonly Part[]): Value {
  const copy = first && 'spread' in first ? first.spread : undefined;
  const fields = rest.flatMap((part) =>
    'key' in part && part.kind === 'init' && typeof part.key === 'string' && !(part.key in Object.prototype)
      ? { key: part.key, value: part.value }
      : [],
  );
  if (!isDynamic(copy) || fields.length < rest.length || m.residual.count === copy.variable.order + 1) return undefined;
  const assignments = fields.map(({ key, value }) =>
    t.assignmentExpression('=', core.member(use(copy.variable), key), residualize(m, value)),
  );
  for (const assignment of assignments) m.emit(assignment, { type: core.ANY, effects: core.WRITES });
  return copy;
}

function assemble(m: Machine, site: Site, parts: readonly Part[], proto: Obj['proto'] | undefined): Obj {
  const object = createObject(m, 'plain', site, proto);
  for (const part of parts) {
    if (!('key' in part)) continue;
    if (part.kind === 'get' || part.kind === 'set')
      defineMember(m, object, String(part.key), part.kind, part.value, true);
    else setOwn(m, object, String(part.key), part.value);
  }
  return object;
}

/** Functions that take their role or their name from the literal are written inside it. */
function inlineFunction(m: Machine, value: Value): t.FunctionExpression | t.ArrowFunctionExpression {
  if (!isObj(value) || value.bornReal) throw new Unsupported('an accessor is needed at run time before its object');
  residualize(m, value);
  const statement = m.code.pop();
  const built =
    t.isExpressionStatement(statement) && t.isAssignmentExpression(statement.expression)
      ? statement.expression.right
      : undefined;
  if (!t.isFunctionExpression(built) && !t.isArrowFunctionExpression(built))
    throw new Error('a closure was not emitted last');
  m.residual.closures.delete(built);
  return built;
}

function emitObject(m: Machine, parts: readonly Part[]): Value {
  const properties = parts.map((part) => {
    if ('spread' in part) return t.spreadElement(residualize(m, part.spread));
    if ('proto' in part) return t.objectProperty(t.identifier('__proto__'), residualize(m, part.proto));
    const { key, kind, value } = part;
    const isPlain = kind === 'init' || (typeof key === 'string' && kind !== 'get' && kind !== 'set');
    const content = isPlain ? residualize(m, value) : inlineFunction(m, value);
    const entry =
      typeof key === 'string' ? property(key, content) : t.objectProperty(residualize(m, key), content, true);
    if (isPlain || kind === 'anonymous' || content.type !== 'FunctionExpression') return entry;
    return t.objectMethod(
      kind as 'get',
      entry.key as t.Expression,
      content.params,
      content.body,
      entry.computed,
      content.generator,
      content.async,
    );
  });
  return m.emit(t.objectExpression(properties), { type: SHARED_OBJECT, effects: ALLOCATES }, 'object');
}
