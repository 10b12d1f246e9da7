import * as core from '@residuum/core';
import {
  isCall,
  isMember,
  isWriteTarget,
  literalKey,
  memberName,
  t,
  unwrap,
  type Binding,
  type Call,
  type Member,
} from '@residuum/core';
import { isStateful } from '../builtins/regexps';
import { ABSENT, isObj, type Obj } from '../machine/values';
import { constantOf } from './constants';
import { contentsOf, direct, itemsOf, partsOf, wrap, type Held } from './held';
import type { SourceModule } from './source-module';
import { childrenOf, reachesMemory, runsOwnCode, type World } from './world';

const ONLY_LOOKS =
  /^(Object\.(keys|isFrozen|getOwnPropertyNames|prototype\.(hasOwnProperty|toString)\.call)|structuredClone|console\.\w+)$/;
const COLLECTS = /^(Object\.(values|entries)|Array\.from|Set)$/;
const READS_PAIRS = /^(Object\.fromEntries|Map)$/;
const IGNORES_VALUE =
  /^(UnaryExpression|BinaryExpression|ExpressionStatement|IfStatement|(Do)?WhileStatement|For(In)?Statement|Switch(Statement|Case))$/;

const MOST_LINKS = 8;

function isMadeArray(expression: t.Node, unit: core.Unit, linksLeft = MOST_LINKS): boolean {
  const node = core.constantValue(expression, unit);
  const path = isCall(node) ? unit.builtins.pathOf(node.callee) : undefined;
  if (path === 'Object.freeze' && isCall(node)) return t.isArrayExpression(node.arguments[0]);
  if (path !== undefined) return /^(Object\.(keys|values|entries)|Array\.(from|of))$/.test(path);
  const method = core.asMethodCall(node);
  if (!method) return node.type === 'ArrayExpression';
  return linksLeft > 0 && core.COPYING_METHODS.has(method.name) && isMadeArray(method.receiver, unit, linksLeft - 1);
}

/** Whether what a callback returns is only tested or collected. A look-alike could do anything with it. */
const keepsResults = ({ name, receiver }: core.MethodCall, unit: core.Unit): boolean =>
  core.ITERATING_METHODS.has(name) && !name.startsWith('reduce') && isMadeArray(receiver, unit);

/**
 * Follows existing objects through the code that stays in the output, and notes where it writes one or lets
 * one escape. `isGone` tells the code that specialisation removes.
 */
export function checkWatches(
  world: World,
  isGone: (node: t.Node, module: SourceModule, outlivesFunction: boolean) => boolean,
): void {
  const followers = new Map<SourceModule, Follower>();
  const followerOf = (module: SourceModule): Follower =>
    followers.get(module) ?? (followers.set(module, new Follower(world, module, followerOf)), followerOf(module));
  for (const { module, nodes, object, outlivesFunction = false } of world.watches) {
    if (object.closure && !object.existing?.wasRead && childrenOf(object).length === 0) continue;
    for (const node of nodes) {
      if (!isGone(node, module, outlivesFunction) && !isModelled(world, module, node))
        followerOf(module).follow(node, direct(object));
    }
  }
}

/** Whether evaluating a constant's declaration has shown what this use does. */
function isModelled(world: World, module: SourceModule, use: t.Node): boolean {
  for (const node of module.ancestors(use)) {
    if (t.isFunction(node) || node.type === 'ClassBody') return false;
    const [binding] = node.type === 'VariableDeclarator' ? core.bindingsDeclaredBy(node.id, module.unit) : [];
    // Evaluation is more exact only where the value may be static, as it is at the top level.
    if (binding?.scope.kind === 'program') constantOf(world, module, binding);
    if (world.modelled.has(node)) return true;
  }
  return false;
}

class Follower {
  private readonly seen = new Map<t.Node, Set<Obj>[]>();
  private readonly pending: [t.Node, Held][] = [];

  constructor(
    private readonly world: World,
    private readonly module: SourceModule,
    private readonly followerOf: (module: SourceModule) => Follower,
  ) {}

  /** The expression may have this value. */
  follow(inner: t.Node, held: Held): void {
    const node = this.module.scopes.wrapped(inner);
    const seen = this.seen.get(node) ?? [];
    this.seen.set(node, seen);
    const objects = (seen[held.hasMethods ? 2 : Number(held.wrapped)] ??= new Set());
    if (objects.has(held.object)) return;
    objects.add(held.object);
    if (this.pending.push([node, held]) > 1) return;
    for (const entry of this.pending) this.step(...entry);
    this.pending.length = 0;
  }

  private followAll(node: t.Node, all: readonly Held[]): void {
    for (const held of all) this.follow(node, held);
  }

  private escape(node: t.Node, ...all: Held[]): void {
    for (const { object } of all)
      this.world.noteEscape(object, `is handed on line ${node.loc?.start.line} to code that could change it`);
  }

  private write(node: t.Node, held: Held, key: string | undefined): void {
    if (!held.wrapped) this.world.noteWrite(held.object, key, `is changed on line ${node.loc?.start.line}`);
    else if (key !== undefined && core.isMethodName(key)) this.escape(node, held);
  }

  private step(node: t.Node, held: Held): void {
    const parent = this.module.scopes.parentOf(node);
    if (!parent || runsOwnCode(held.object)) return this.escape(node, held);
    if (core.mayReachHasInstance(node, parent, this.module.unit)) return this.escape(node, held);
    if (IGNORES_VALUE.test(parent.type)) return;
    if (isMember(parent)) return parent.object === node ? this.member(parent, held) : undefined;
    if (isCall(parent) || parent.type === 'NewExpression')
      return parent.callee === node ? this.called(parent, held) : this.argument(parent, node, held);
    switch (parent.type) {
      case 'ConditionalExpression':
        return parent.test === node ? undefined : this.follow(parent, held);
      case 'LogicalExpression':
      case 'SequenceExpression':
      case 'AwaitExpression':
        return this.follow(parent, held);
      case 'TemplateLiteral':
        return t.isTaggedTemplateExpression(this.module.scopes.parentOf(parent)) ? this.escape(node, held) : undefined;
      case 'VariableDeclarator':
        return this.bind(parent.id, held);
      case 'AssignmentPattern':
        return this.bind(parent.left, held);
      case 'AssignmentExpression':
        if (!/^(&&|\|\||\?\?)?=$/.test(parent.operator)) return;
        if (parent.right === node) this.bind(parent.left, held);
        return this.follow(parent, held);
      case 'ForOfStatement': {
        const target =
          parent.left.type === 'VariableDeclaration' ? (parent.left.declarations[0]?.id ?? parent.left) : parent.left;
        return itemsOf(held).forEach((item) => this.bind(target, item));
      }
      case 'ArrayExpression':
        return this.follow(parent, wrap(held));
      case 'ObjectProperty':
        return parent.value === node ? this.collected(parent, [held]) : undefined;
      case 'SpreadElement':
        return this.collected(parent, itemsOf(held));
      case 'ReturnStatement':
      case 'ArrowFunctionExpression':
        return this.returned(this.module.scopes.scopeAt(node).fn.node, held);
      default:
        return this.escape(node, held);
    }
  }

  /** Methods of a literal could do anything to what it holds. */
  private collected(part: t.Node, all: readonly Held[]): void {
    const literal = this.module.scopes.parentOf(part);
    if (literal?.type === 'ArrayExpression') return this.followAll(literal, all.map(wrap));
    if (literal?.type !== 'ObjectExpression' || core.contains(literal, t.isFunction)) return this.escape(part, ...all);
    if (core.keysOf(literal).some(core.isHookName)) return this.escape(part, ...all);
    const hasMethods = core.mayHaveMethods(literal);
    for (const held of all) this.follow(literal, { ...wrap(held), hasMethods: hasMethods || held.hasMethods });
  }

  private variable(binding: Binding | undefined, at: t.Node, held: Held): void {
    if (!binding || binding.exported || binding.opaque) return this.escape(at, held);
    for (const { node, reads } of binding.references) if (reads) this.follow(node, held);
  }

  private bind(target: t.Node, held: Held): void {
    const node = unwrap(target);
    if (node.type === 'Identifier') return this.variable(this.module.scopes.bindingOf(node), node, held);
    if (node.type === 'AssignmentPattern') return this.bind(node.left, held);
    if (node.type === 'RestElement') return this.bind(node.argument, wrap(held));
    if ((node.type !== 'ArrayPattern' && node.type !== 'ObjectPattern') || runsOwnCode(held.object))
      return this.escape(node, held);
    for (const part of node.type === 'ArrayPattern' ? node.elements : node.properties) {
      if (part?.type === 'ObjectProperty')
        for (const each of this.read(held, part.key, part.computed)) this.bind(part.value, each);
      else if (part) for (const each of itemsOf(held)) this.bind(part, each);
    }
  }

  private read(held: Held, key: t.Node, computed: boolean): Held[] {
    const name = literalKey(key, computed);
    const parts = partsOf(held, name);
    if (held.object.shape !== 'typed') return parts;
    return reachesMemory(held.object, name ?? core.describe(key, this.module.unit).type) ? [held, ...parts] : parts;
  }

  private member(node: Member, held: Held): void {
    const { scopes, unit } = this.module;
    const key = memberName(node);
    const outer = scopes.wrapped(node);
    const parent = scopes.parentOf(outer);
    const call = core.callMadeWith(node, unit);
    if (call) return this.method(call, key, held);
    if (t.isTaggedTemplateExpression(parent) || (!held.wrapped && (key === '__proto__' || key === 'constructor')))
      return this.escape(node, held);
    if (isWriteTarget(outer, parent, scopes)) this.write(node, held, key);
    if (!isWriteTarget(outer, parent, scopes) || (parent?.type === 'AssignmentExpression' && parent.operator !== '=')) {
      this.followAll(node, this.read(held, node.property, node.computed));
      // The prototype of a plain function may not have been made yet.
      if (key === 'prototype' && !held.wrapped && partsOf(held, key).length === 0) this.escape(node, held);
    }
  }

  private method(call: Call, name: string | undefined, held: Held): void {
    const { object, wrapped } = held;
    if (!wrapped && (object.shape === 'plain' || object.closure)) return this.ownMethod(call, name, held);
    if (name === undefined || held.hasMethods) return this.escape(call, held);
    if (object.pattern && !wrapped)
      return isStateful(object) || name === 'compile'
        ? this.write(call, held, name === 'compile' ? undefined : 'lastIndex')
        : undefined;
    const changes = core.CHANGING_METHODS.has(name);
    if (changes) this.write(call, held, undefined);
    else if (!core.isReadingMethod(name) || object.properties.get(name)?.state instanceof Object)
      return this.escape(call, held);
    const parts = name === 'flat' ? contentsOf(held) : partsOf(held);
    const [callback] = core.CALLING_METHODS.has(name) ? call.arguments : [];
    const itemCount = name.startsWith('reduce') ? 3 : 2;
    for (let index = 0; callback && index <= itemCount; index++) {
      for (const each of index < itemCount ? parts : [held]) this.parameter(callback, index, each);
    }
    if (core.CHAINING_METHODS.has(name)) this.follow(call, held);
    if (core.PICKING_METHODS.has(name) || name.startsWith('reduce')) this.followAll(call, parts);
    else if (!core.SCALAR_METHODS.has(name)) this.followAll(call, parts.map(wrap));
  }

  private ownMethod(call: Call, name: string | undefined, held: Held): void {
    let holder: Obj['proto'] = held.object;
    const methods: unknown[] = [];
    for (; isObj(holder); holder = holder.proto) {
      const slots = name === undefined ? [...holder.properties.values()] : [holder.properties.get(name)];
      methods.push(...slots.flatMap((slot) => (slot && slot.state !== ABSENT ? [slot.state] : [])));
      if (name !== undefined && this.world.isOpenKey(holder, name)) methods.push(holder);
    }
    if (name?.startsWith('__')) return this.escape(call, held);
    if (name === 'valueOf') this.follow(call, held);
    for (const method of methods) {
      const closure = isObj(method) ? method.closure : undefined;
      if (closure && !closure.bound) this.followerOf(closure.env.module).receiver(closure.node, held);
      else if (method instanceof Object && !closure) this.escape(call, held);
    }
  }

  private receiver(fn: t.Node, held: Held): void {
    if (fn.type === 'ArrowFunctionExpression') return;
    core.walk(fn, (node) => {
      if (node.type === 'ThisExpression') this.follow(node, held);
      if (node.type === 'Super') this.escape(node, held);
      return node === fn || !t.isFunction(node) || node.type === 'ArrowFunctionExpression';
    });
  }

  /** An instance leads back to its class only through `constructor` or `new.target`. */
  private called(call: t.Node, held: Held): void {
    const node = held.object.closure?.node;
    const looksBack = (part: t.Node): boolean =>
      part.type === 'MetaProperty' || (isMember(part) && memberName(part) === 'constructor');
    if (call.type !== 'NewExpression') return;
    if (node && core.contains(node, looksBack)) this.escape(call, held);
    // What the prototype holds is shared with the instance.
    this.escape(call, ...partsOf(held, 'prototype').flatMap((prototype) => partsOf(prototype)));
  }

  private parameter(callee: t.Node, index: number, held: Held): void {
    const fn = core.functionBehind(callee, this.module.unit);
    if (!fn && core.SCALAR_BUILTIN.test(this.module.builtins.pathOf(callee) ?? '')) return;
    if (!fn || this.module.scopes.scopeOf(fn).usesArguments) return this.escape(callee, held);
    const params = core.valueParameters(fn);
    const param = params[index] ?? params.find((each) => each.type === 'RestElement');
    if (param) this.bind(param, held);
  }

  private argument(call: Call | t.NewExpression, node: t.Node, held: Held): void {
    const callee = unwrap(call.callee);
    const index = call.arguments.findIndex((argument) => argument === node);
    const root = this.module.scopes.globalName(isMember(callee) ? callee.object : callee);
    const path = this.module.builtins.pathOf(callee) ?? (root === 'console' ? 'console.log' : '');
    if (core.mayCallBack(path, call) || call.arguments.slice(0, index).some((argument) => t.isSpreadElement(argument)))
      return this.escape(node, held);
    if (core.SCALAR_BUILTIN.test(path) || ONLY_LOOKS.test(path)) return;
    if (COLLECTS.test(path)) return this.followAll(call, partsOf(held).map(wrap));
    if (READS_PAIRS.test(path)) return this.followAll(call, contentsOf(held).map(wrap));
    if (path === 'Object.assign' && index > 0) return this.escape(node, ...partsOf(held));
    if (core.CHANGING_BUILTIN.test(path)) return (this.write(node, held, undefined), this.follow(call, held));
    // These leave `lastIndex` at zero.
    const searches = isMember(callee) && core.SEARCHING_METHODS.has(memberName(callee) ?? '');
    if (searches && !held.wrapped && held.object.pattern && !held.object.pattern.flags.includes('y')) return;
    this.parameter(callee, index, held);
  }

  private returned(fn: t.Node, held: Held): void {
    const { unit } = this.module;
    if (!t.isFunction(fn) || fn.async || fn.generator || (fn.type === 'FunctionExpression' && fn.id))
      return this.escape(fn, held);
    const binding = core.bindingOfFunction(fn, unit);
    if (binding?.exported || binding?.opaque) return this.escape(fn, held);
    for (const use of binding?.references.map(({ node }) => node) ?? [fn]) {
      const call = core.callMadeWith(use, unit);
      const iteration = core.methodCallTaking(use, unit);
      if (call) this.follow(call, held);
      else if (!iteration || !keepsResults(iteration, unit)) this.escape(use, held);
      else if (/map$/i.test(iteration.name)) this.followAll(iteration.call, [held, ...partsOf(held)].map(wrap));
    }
  }
}
