import * as core from '@residuum/core';
import { ANY, isSubtype, member, NONE, NULLISH, NUMBER, STRING, t, UNKNOWN } from '@residuum/core';
import { builtinProperty, hostValueAt, inheritedFromBuiltin, prototypeOfPrimitive } from '../builtins/host';
import { bytesPerElement, convertElement } from '../builtins/typed-arrays';
import { learn, mapChoice, sharpen, typeOf } from '../machine/facts';
import * as heap from '../machine/heap';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { heldBy, residualize, residualizeForReading } from '../machine/residualize';
import { ABSENT, isAccessor, isBuiltin, isConstant, isDynamic, isObj, isOption } from '../machine/values';
import type { Choice, Content, Dynamic, Env, Obj, Value } from '../machine/values';
import { hasName, noteWrite } from '../world/existing';
import { callValue } from './calls';
import { prototypeProperty, suspends } from './closures';
import { checkLength } from './operators';

/** Only run time can tell. */
const UNSETTLED = Symbol('unsettled');

export function dependsOnMode(m: Machine, env: Env, node: t.Node): void {
  m.residual.modes.add(env.module.scopes.scopeAt(node).strict ? 'strict' : 'sloppy');
}

export function memberOf(m: Machine, object: t.Expression, key: Value): t.MemberExpression {
  if (heap.isPrivateKey(key)) throw new Unsupported('a private member of a run-time object is used');
  return typeof key === 'string' ? member(object, key) : t.memberExpression(object, residualize(m, key), true);
}

function ownProperty(m: Machine, object: Obj, key: string): Content | typeof UNSETTLED {
  if (m.world.isOpenKey(object, key) || object.shape === 'iterator') return UNSETTLED;
  if (key === 'length' && heap.isIndexed(object))
    return m.world.hasOpenKeys(object) ? UNSETTLED : heap.lengthOf(m, object);
  if (object.shape === 'typed' && key === 'BYTES_PER_ELEMENT') return bytesPerElement(object);
  if (key === 'size' && object.entries) return heap.entryKeys(m, object).length;
  if (object.pattern && key !== 'lastIndex') {
    const value: unknown = Reflect.get(new RegExp(object.pattern.source, object.pattern.flags), key);
    if (value !== undefined && isConstant(value)) return value;
  }
  const content = heap.readOwn(m, object, key);
  if (content !== ABSENT || !object.closure)
    return object.shape === 'arguments' && key === 'callee' ? UNSETTLED : content;
  if (key === 'name' && !object.closure.bound) return object.closure.name;
  // These inherit from prototypes that have no global name.
  if (/^(prototype|constructor)$/.test(key) && (object.closure.bound || suspends(object.closure.node)))
    return UNSETTLED;
  if (key === 'prototype') return prototypeProperty(m, object);
  return key === 'length' || key === 'name' ? UNSETTLED : ABSENT;
}

/** Whether the object has the key itself, if that is known. */
export function hasOwn(m: Machine, object: Value, key: Value): boolean | undefined {
  if (!isConstant(key) || !heap.isVirtual(m, object) || (object.shape !== 'plain' && object.shape !== 'array'))
    return undefined;
  const content = ownProperty(m, object, String(key));
  return content === UNSETTLED ? undefined : content !== ABSENT;
}

function lookUp(m: Machine, object: Obj, key: string): Content | typeof UNSETTLED {
  for (let holder: Obj['proto'] = object; holder; holder = holder.proto) {
    if (isBuiltin(holder)) {
      const inherited = inheritedFromBuiltin(m, holder.path, key);
      return inherited ? inherited.content : UNSETTLED;
    }
    if (!heap.isVirtual(m, holder)) return UNSETTLED;
    const content = ownProperty(m, holder, key);
    if (content !== ABSENT || heap.isPrivateKey(key)) return content;
  }
  return ABSENT;
}

function staticProperty(m: Machine, object: Value, key: string): Content | typeof UNSETTLED {
  if (isObj(object)) return lookUp(m, object, key);
  if (isBuiltin(object)) return (builtinProperty(m, object.path, key) ?? { content: UNSETTLED }).content;
  if (typeof object === 'string' && (key === 'length' || heap.indexOf(key) !== undefined))
    return Reflect.get(Object(object), key) as Value;
  const prototype = prototypeOfPrimitive(typeOf(m, object));
  const isOwn = key === 'length' || heap.indexOf(key) !== undefined;
  const inherited =
    prototype && !(isOwn && prototype === 'String.prototype') ? inheritedFromBuiltin(m, prototype, key) : undefined;
  return inherited ? inherited.content : UNSETTLED;
}

// (a ? LEFT : RIGHT).size  →  a ? 2 : 3
const propertyOfEach = (m: Machine, choice: Choice, key: string): Choice | undefined =>
  mapChoice(choice, (option) => {
    m.step();
    const isData =
      isObj(option) && !isDynamic(option.properties.get(key)?.state) && !isObj(option.proto) && !heap.isPrivateKey(key);
    const content = isData ? lookUp(m, option, key) : UNSETTLED;
    return content === ABSENT ? { value: undefined } : isOption(content) ? { value: content } : undefined;
  });

/** `receiver` differs from `object` for `super`. */
export function getProperty(m: Machine, object: Value, key: Value, receiver = object): Value {
  if (object === null || object === undefined)
    m.fail(memberOf(m, residualize(m, object), heap.isPrivateKey(key) ? 'field' : key));
  const chosen =
    isDynamic(object) && object.choice && isConstant(key) ? propertyOfEach(m, object.choice, String(key)) : undefined;
  if (chosen) return sharpen(m, chosen.join.choose(chosen, String(key)));
  const content = isConstant(key) ? staticProperty(m, object, String(key)) : UNSETTLED;
  if (content === UNSETTLED || (content === ABSENT && heap.isPrivateKey(key))) {
    if (receiver !== object) throw new Unsupported('`super` reaches a class that is not static');
    return emitRead(m, object, key);
  }
  if (isAccessor(content) && !content.get && heap.isPrivateKey(key)) return emitRead(m, object, key);
  if (isAccessor(content)) return content.get ? callValue(m, content.get, receiver, []) : undefined;
  return content === ABSENT ? undefined : sharpen(m, content);
}

export function emitRead(m: Machine, object: Value, key: Value): Dynamic {
  const [type, keyType] = [typeOf(m, object), typeOf(m, key)];
  let description = { type: ANY, effects: core.hiddenEffects(m.world.pureGetters) };
  if (isSubtype(type, STRING) && key === 'length') description = { type: NUMBER & ~core.NAN, effects: NONE };
  else if (isSubtype(type, STRING) && isSubtype(keyType, NUMBER))
    description = { type: STRING | core.UNDEFINED, effects: NONE };
  const isNamed = typeof key === 'string' && heap.indexOf(key) === undefined;
  const result = m.emit(memberOf(m, residualizeForReading(m, object), key), description, isNamed ? key : 'item');
  result.holds = heldBy(m, object, key);
  if (isDynamic(object)) learn(m, object, { type: ANY & ~NULLISH });
  return result;
}

/** Says whether the write could be done at compile time. */
function setStatically(m: Machine, object: Value, key: string, value: Value): boolean {
  if (!heap.isVirtual(m, object) || key === '__proto__') return false;
  const found = lookUp(m, object, key);
  if (isAccessor(found) && found.set) return (callValue(m, found.set, object, [value]), true);
  if (found === UNSETTLED || isAccessor(found) || !heap.isWritable(m, object)) return false;
  const isMethod = isObj(found) && found.closure?.node.type === 'ClassPrivateMethod';
  if (heap.isPrivateKey(key)) return found !== ABSENT && !isMethod && (heap.setOwn(m, object, key, value, false), true);
  const index = heap.indexOf(key);
  if (heap.isIndexed(object) && (key === 'length' || index !== undefined)) return setElement(m, object, index, value);
  if (
    object.shape === 'typed' ||
    (object.shape !== 'plain' && found !== ABSENT && heap.readOwn(m, object, key) === ABSENT)
  )
    return false;
  if (isObj(object.proto) && found !== ABSENT && inheritsFrozen(m, object)) return false;
  heap.setOwn(m, object, key, value, key !== 'lastIndex' || !object.pattern);
  return true;
}

const inheritsFrozen = (m: Machine, { proto }: Obj): boolean =>
  isObj(proto) && (!!(proto.existing ? proto.frozen.state : m.read(proto.frozen)) || inheritsFrozen(m, proto));

function setElement(m: Machine, array: Obj, index: number | undefined, value: Value): boolean {
  if (array.shape === 'arguments') return false;
  if (index === undefined) {
    if (array.shape !== 'array' || typeof value !== 'number' || heap.indexOf(String(value)) === undefined) return false;
    checkLength(m, value);
    return (heap.setLength(m, array, value), true);
  }
  if (array.shape === 'array') checkLength(m, index);
  const stored = array.shape === 'typed' ? convertElement(m, array, value) : value;
  if (stored === ABSENT) return false;
  if (array.shape === 'array' || index < heap.lengthOf(m, array)) heap.setOwn(m, array, String(index), stored);
  return true;
}

/** An existing object stays static apart from the key that is written. */
function writtenObject(m: Machine, object: Value, key: Value): t.Expression {
  for (const target of isDynamic(object) ? (object.holds ?? []) : [object]) {
    if (isObj(target) && target.existing) noteWrite(m, target, isConstant(key) ? String(key) : undefined);
  }
  return isObj(object) && hasName(m, object) ? residualizeForReading(m, object) : residualize(m, object);
}

/** Without a place in the source, the write comes from a built-in and so is strict. */
export function setProperty(
  m: Machine,
  object: Value,
  key: Value,
  value: Value,
  at?: { env: Env; node: t.Node },
): void {
  if (isConstant(key) && setStatically(m, object, String(key), value)) return;
  if (at) dependsOnMode(m, at.env, at.node);
  else m.residual.modes.add('strict');
  const target = memberOf(m, writtenObject(m, object, key), key);
  m.emit(t.assignmentExpression('=', target, residualize(m, value)), { type: ANY, effects: UNKNOWN });
}

export function deleteProperty(m: Machine, object: Value, key: Value, env: Env, node: t.Node): Value {
  if (isConstant(key) && heap.isWritable(m, object) && object.shape === 'plain' && !isObj(object.proto)) {
    heap.deleteOwn(m, object, String(key));
    return true;
  }
  dependsOnMode(m, env, node);
  return m.emit(t.unaryExpression('delete', memberOf(m, writtenObject(m, object, key), key)), {
    type: core.BOOLEAN,
    effects: UNKNOWN,
  });
}

/** `key in object`, unless nothing is static about it. */
export function hasProperty(m: Machine, object: Value, key: Value): Value {
  if (!heap.isVirtual(m, object)) return undefined;
  const content = isConstant(key) ? lookUp(m, object, String(key)) : UNSETTLED;
  if (content !== UNSETTLED) return content !== ABSENT;
  return m.emit(t.binaryExpression('in', residualize(m, key), residualizeForReading(m, object)), {
    type: core.BOOLEAN,
    effects: UNKNOWN,
  });
}

export function instanceOf(m: Machine, value: Value, constructor: Value): boolean | undefined {
  const isPlainFunction = isBuiltin(constructor)
    ? typeof hostValueAt(constructor.path) === 'function'
    : heap.isVirtual(m, constructor) && !constructor.closure?.bound;
  const prototype =
    isPlainFunction && !isDynamic(constructor) ? staticProperty(m, constructor, 'prototype') : UNSETTLED;
  if (!isObj(prototype) && !isBuiltin(prototype)) return undefined;
  if (isSubtype(typeOf(m, value), core.PRIMITIVE)) return false;
  let link: Value = value;
  while (heap.isWhollyVirtual(m, link) && link.shape !== 'iterator') {
    link = link.proto;
    if (link === prototype) return true;
  }
  if (link === value) return undefined;
  if (!isBuiltin(link)) return link === null ? false : undefined;
  return (
    isBuiltin(prototype) &&
    Object.prototype.isPrototypeOf.call(hostValueAt(prototype.path), hostValueAt(link.path) as object)
  );
}
