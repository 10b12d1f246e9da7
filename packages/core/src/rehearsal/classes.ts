import type { t } from '../babel';
import { isTypeOnly } from '../scopes/syntax';
import { FRESH_OBJECT, FUNCTION, isSubtype, PRIMITIVE } from '../types';
import { invoke } from './calls';
import { isUnexposed } from './exposure';
import { evaluate, evaluateKey } from './expressions';
import { define, toKey } from './objects';
import { Stop, type Rehearsal } from './rehearsal';
import { executeAll } from './statements';
import { ABSENT, ANY_VALUE, mayBeAbsent, typeOf, VOID, type Env, type Heap, type Value } from './values';
import { closure, initialize } from './variables';

type Field = t.ClassProperty | t.ClassPrivateProperty;

const EXTENSIBLE_BUILTINS = /^(\w*Error|\w*Array|(Weak)?(Map|Set)|Date|Object|Promise|RegExp)$/;

const isField = (member: t.Node): member is Field =>
  (member.type === 'ClassProperty' || member.type === 'ClassPrivateProperty') && !isTypeOnly(member);

const isConstructor = (member: t.Node): member is t.ClassMethod & { kind: 'constructor' } =>
  member.type === 'ClassMethod' && member.kind === 'constructor';

const isDecorated = (node: t.Node): boolean =>
  ('decorators' in node && !!node.decorators?.length) || ('params' in node && node.params.some(isDecorated));

const isClass = (node: t.Node | undefined): node is t.Class =>
  node?.type === 'ClassDeclaration' || node?.type === 'ClassExpression';

/** A private name as a key that differs for each evaluation of its class. */
export function privateKey({ id }: t.PrivateName, from: Env): string {
  const declares = (member: t.Node): boolean =>
    'key' in member && member.key.type === 'PrivateName' && member.key.id.name === id.name;
  for (let env: Env | undefined = from; env; env = env.parent) {
    if (isClass(env.node) && env.node.body.body.some(declares)) return `#${id.name} of class ${env.born}`;
  }
  throw new Stop('reads');
}

export function defineMethod(run: Rehearsal, owner: Heap, node: t.ObjectMethod | t.ClassMethod, env: Env): void {
  const name = toKey(run, evaluateKey(run, node, env));
  const method = closure(run, node, env);
  // A static member named `prototype` throws.
  if (owner.type === FUNCTION && (name ?? 'prototype') === 'prototype') throw new Stop('throws');
  if (node.kind !== 'get' && node.kind !== 'set') return define(run, owner, name, method);
  if (name === undefined || owner.fields.has(name)) throw new Stop('unknown');
  owner.accessors ??= new Map();
  owner.accessors.set(name, { ...owner.accessors.get(name), [node.kind]: method });
}

function defineField(run: Rehearsal, owner: Heap, field: Field, outer: Env): void {
  const name = 'computed' in field && field.computed ? undefined : toKey(run, evaluateKey(run, field, outer));
  if (name === undefined || name === '__proto__') throw new Stop('unknown');
  // Some compilers assign fields, which would reach a setter.
  for (let holder = owner.prototype; holder; holder = holder.prototype) {
    if (holder.accessors?.has(name)) throw new Stop('unknown');
  }
  const env = Object.assign(run.enter(field, outer), { self: { cell: run.cell(owner) } });
  const value = field.value ? evaluate(run, field.value, env) : owner.fields.has(name) ? ANY_VALUE : VOID;
  if (owner.readOnly) throw new Stop('throws');
  define(run, owner, name, value);
}

/** What a class inherits from. Of a built-in, only that it is a constructor is known. */
function evaluateHeritage(run: Rehearsal, node: t.Expression, env: Env): Heap {
  if (EXTENSIBLE_BUILTINS.test(run.unit.builtins.pathOf(node) ?? '')) return run.allocate(FUNCTION);
  const parent = evaluate(run, node, env);
  if (parent.kind !== 'heap' || !isClass(parent.code?.node)) throw new Stop('throws');
  return parent;
}

export function defineClass(run: Rehearsal, node: t.Class, outer: Env): Heap {
  const members = node.body.body.filter((member) => !isTypeOnly(member));
  if (isDecorated(node) || node.body.body.some(isDecorated)) throw new Stop('calls');
  const env = run.enter(node, outer);
  const [self, prototype] = [closure(run, node, env), run.allocate(FRESH_OBJECT)];
  if (node.superClass) self.prototype = evaluateHeritage(run, node.superClass, env);
  for (const member of members) {
    run.step();
    if (member.type === 'ClassAccessorProperty' && (member.static || member.computed)) throw new Stop('unknown');
    if (member.type === 'ClassProperty' && member.computed) toKey(run, evaluate(run, member.key, env));
    if (member.type === 'ClassMethod' && !isConstructor(member)) {
      defineMethod(run, member.static ? self : prototype, member, env);
    }
  }
  define(run, prototype, 'constructor', self);
  prototypes.set(self, prototype);
  if (node.id && node.type === 'ClassExpression') initialize(run, node.id, self, env);
  for (const member of members) {
    if (isField(member) && member.static) defineField(run, self, member, env);
    if (member.type !== 'StaticBlock') continue;
    executeAll(run, member.body, { ...run.enter(member, env), self: { cell: run.cell(self) }, exits: undefined });
  }
  return self;
}

/** Kept apart from the fields, so that rehearsed code cannot get at a prototype and change it. */
const prototypes = new WeakMap<Heap, Heap>();

/** An outer class or function with its properties, provided that no code can have changed them. */
export function opened(run: Rehearsal, fn: Heap): Heap {
  const binding = fn.origin?.binding;
  if (!fn.origin || !binding) return fn;
  const earlier = run.opened.get(binding);
  if (earlier) return earlier;
  if (binding.scope.kind === 'name') throw new Stop('calls');
  const isAsDeclared = !run.isInterrupted && !!run.moment && isUnexposed(run.unit, binding, run.moment);
  if (!isAsDeclared && !run.terms.isUnused(binding)) throw new Stop('calls');
  const node = fn.code?.node;
  if (!isClass(node)) return fn;
  // A static initialiser could have made state that has changed since.
  const isStateless = (member: t.Node): boolean =>
    isField(member)
      ? !member.static || !member.value || /^(String|Numeric|Boolean|Null)Literal$|Function/.test(member.value.type)
      : member.type !== 'StaticBlock';
  if (!node.body.body.every(isStateless)) throw new Stop('calls');
  const { reopening, depth } = run;
  Object.assign(run, { reopening: true, depth: depth + 1 });
  const self = defineClass(run, node, run.root);
  Object.assign(run, { reopening, depth });
  self.readOnly = true;
  run.opened.set(binding, self);
  return self;
}

export function construct(run: Rehearsal, callee: Heap, args: readonly Value[]): Value {
  const instance = run.allocate(FRESH_OBJECT);
  let last = instance;
  for (let fn: Heap | undefined = callee; fn; fn = fn.prototype) {
    run.step();
    fn = opened(run, fn);
    if (!fn.code) throw new Stop('calls');
    last = last.prototype = { ...(prototypes.get(fn) ?? run.allocate(FRESH_OBJECT)), prototype: undefined };
  }
  initializeInstance(run, callee, instance, args);
  return instance;
}

function initializeInstance(run: Rehearsal, callee: Heap, instance: Heap, args: readonly Value[]): void {
  const { code, prototype: parent } = opened(run, callee);
  if (!code) throw new Stop('calls');
  const { node, env } = code;
  const members = isClass(node) ? node.body.body : [];
  const cell = run.cell(ABSENT);
  const runSuper = (passed: readonly Value[]): Value => {
    if (cell.value !== ABSENT) throw new Stop('throws');
    if (parent) initializeInstance(run, parent, instance, passed);
    run.write(cell, instance);
    for (const member of members) {
      if (member.type === 'ClassAccessorProperty') throw new Stop('unknown');
      if (isField(member) && !member.static) defineField(run, instance, member, env);
    }
    return instance;
  };
  const body = isClass(node) ? members.find(isConstructor) : node;
  if (!body || !parent) runSuper(args);
  if (!body) return;
  if (body.async || body.generator || !(isClass(node) || /^Function/.test(body.type))) throw new Stop('throws');
  const result = invoke(run, body, env, { cell, runSuper }, args);
  const isIgnored = parent ? result === VOID : isSubtype(typeOf(result), PRIMITIVE);
  if (!isIgnored || mayBeAbsent(cell.value)) throw new Stop('calls');
}
