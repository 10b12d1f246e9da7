import { isMember, property, t, unwrap } from '@residuum/core';
import { createArray, createObject, isVirtual, isWhollyVirtual, ownKeys, setOwn } from '../machine/heap';
import { branch } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { use } from '../machine/residual';
import { born, residualize } from '../machine/residualize';
import { ABSENT, isConstant, isDynamic, isObj, type Dynamic, type Env, type Value } from '../machine/values';
import { evaluate, evaluateKey, locate, unsupported } from './expressions';
import { cursorOf, drain } from './iteration';
import { applyBinary } from './operators';
import { dependsOnMode, getProperty, memberOf, setProperty } from './properties';
import { assignVariable, initializeVariable, readVariable, runTimeName } from './variables';

export type Role = 'declares' | 'assigns';

export interface Place {
  readonly get: () => Value;
  readonly set: (value: Value) => void;
  /** The place as code, if nothing about it is static. */
  readonly asCode: () => t.Expression | undefined;
}

/** Evaluates the object and the key of an assignment's target, once. */
export function referenceTo(m: Machine, env: Env, target: t.Node, role: Role = 'assigns'): Place {
  const node = unwrap(target);
  if (node.type === 'Identifier') {
    return {
      get: () => readVariable(m, env, node),
      asCode: () => runTimeName(m, env, node),
      set: (value) => (role === 'declares' ? initializeVariable : assignVariable)(m, env, node, value),
    };
  }
  if (!isMember(node) || node.object.type === 'Super') return unsupported(node);
  const [object, key] = [evaluate(m, env, node.object), evaluateKey(m, env, node.property, node.computed)];
  return {
    get: () => getProperty(m, object, key),
    set: (value) => setProperty(m, object, key, value, { env, node }),
    asCode: () =>
      (isDynamic(object) ? !object.holds : isObj(object) && !object.existing && !isVirtual(m, object))
        ? (dependsOnMode(m, env, node), memberOf(m, residualize(m, object), key))
        : undefined,
  };
}

const nameOf = (target: t.Node): string => (target.type === 'Identifier' ? target.name : '');

/** The target is evaluated before its value is fetched. */
function bindElement(m: Machine, env: Env, element: t.Node, fetch: () => Value, role: Role): void {
  const node = element.type === 'TSParameterProperty' ? element.parameter : element;
  const target = node.type === 'AssignmentPattern' ? node.left : node;
  const place = t.isPattern(target) ? undefined : referenceTo(m, env, target, role);
  let value = fetch();
  if (node.type === 'AssignmentPattern') {
    const given = value;
    value = branch(
      m,
      applyBinary(m, '===', given, undefined),
      () => evaluate(m, env, node.right, nameOf(target)),
      () => given,
    );
  }
  if (place) place.set(value);
  else if (target.type === 'ArrayPattern') bindArray(m, env, target, value, role);
  else if (target.type === 'ObjectPattern') bindObject(m, env, target, value, role);
}

export const bindPattern = (m: Machine, env: Env, pattern: t.Node, value: Value, role: Role): void =>
  bindElement(m, env, pattern, () => value, role);

function bindArray(m: Machine, env: Env, pattern: t.ArrayPattern, value: Value, role: Role): void {
  const cursor = cursorOf(m, value);
  if (!cursor) return bindNatively(m, env, pattern, value, role);
  const next = (): Value => {
    const item = cursor();
    return item === ABSENT ? undefined : item;
  };
  for (const element of pattern.elements) {
    if (!element) next();
    else if (element.type !== 'RestElement') bindElement(m, env, element, next, role);
    else bindElement(m, env, element.argument, () => born(m, createArray(m, m.site(element), drain(m, cursor))), role);
  }
}

function bindObject(m: Machine, env: Env, pattern: t.ObjectPattern, value: Value, role: Role): void {
  const [first] = pattern.properties;
  const hasRest = pattern.properties.some((part) => part.type === 'RestElement');
  const startsWithRead =
    first?.type === 'ObjectProperty' && !first.computed && (role === 'declares' || first.value.type === 'Identifier');
  if (!isWhollyVirtual(m, value) && (hasRest || !first)) return bindNatively(m, env, pattern, value, role);
  // Null is refused before any key or target is evaluated.
  if (!isWhollyVirtual(m, value) && !startsWithRead) bindNatively(m, env, t.objectPattern([]), value, role);
  const taken = new Set<string>();
  for (const part of pattern.properties) {
    if (part.type === 'RestElement') {
      bindElement(m, env, part.argument, () => restOf(m, value, taken, part), role);
      continue;
    }
    const key = evaluateKey(m, env, part.key, part.computed);
    // The key would be converted after the target is evaluated.
    if ((hasRest || (role === 'assigns' && part.value.type !== 'Identifier')) && !isConstant(key)) unsupported(pattern);
    taken.add(isConstant(key) ? String(key) : '');
    locate(m, env, part);
    bindElement(m, env, part.value, () => getProperty(m, value, key), role);
  }
}

function restOf(m: Machine, source: Value, taken: ReadonlySet<string>, node: t.Node): Value {
  if (!isWhollyVirtual(m, source)) return unsupported(node);
  const rest = createObject(m, 'plain', m.site(node));
  for (const key of ownKeys(m, source)) if (!taken.has(key)) setOwn(m, rest, key, getProperty(m, source, key));
  return born(m, rest);
}

/** Iterators and rest properties of a run-time value are left to the engine: the pattern is kept, with new names. */
function bindNatively(m: Machine, env: Env, pattern: t.ArrayPattern | t.ObjectPattern, value: Value, role: Role): void {
  const bound: [t.Identifier, Dynamic][] = [];
  const simple = (node: t.Node, name: string): t.Expression => {
    const code: t.Statement[] = [];
    let result: t.Expression | undefined;
    const earlier = bound.findLast(([id]) => t.isIdentifier(node, { name: id.name }));
    if (earlier) return use(earlier[1].variable);
    if (t.isArrayExpression(node) && node.elements.length === 0) return t.arrayExpression([]);
    if (t.isObjectExpression(node) && node.properties.length === 0) return t.objectExpression([]);
    if (role === 'assigns' && bound.length > 0 && !t.isLiteral(node)) return unsupported(pattern);
    const version = m.store.snapshot();
    m.into(code, () => {
      const operand = evaluate(m, env, node, name);
      if (isConstant(operand) || isDynamic(operand)) result = residualize(m, operand);
    });
    return result && code.length === 0 && m.store.snapshot() === version ? result : unsupported(pattern);
  };
  const rebuild = (node: t.Node): t.Node => {
    switch (node.type) {
      case 'Identifier': {
        const variable = Object.assign(m.variable('temporary', node.name), { named: true });
        bound.push([node, m.dynamic(variable)]);
        return use(variable);
      }
      case 'AssignmentPattern': {
        const right = simple(node.right, nameOf(node.left));
        return t.assignmentPattern(rebuild(node.left) as t.Identifier, right);
      }
      case 'RestElement':
        return t.restElement(rebuild(node.argument) as t.Identifier);
      case 'ArrayPattern':
        return t.arrayPattern(node.elements.map((element) => element && (rebuild(element) as t.Identifier)));
      case 'ObjectPattern':
        return t.objectPattern(node.properties.map((part) => rebuild(part) as t.ObjectProperty));
      case 'ObjectProperty': {
        const key = node.computed ? simple(node.key, '') : undefined;
        const target = rebuild(node.value) as t.Identifier;
        return key
          ? t.objectProperty(key, target, true)
          : property(String(evaluateKey(m, env, node.key, false)), target);
      }
      default:
        return unsupported(pattern);
    }
  };
  const source = residualize(m, value);
  locate(m, env, pattern);
  m.push(t.expressionStatement(t.assignmentExpression('=', rebuild(pattern) as t.ArrayPattern, source)), true);
  for (const [id, part] of bound) referenceTo(m, env, id, role).set(part);
}
