import { alternativesOf, asMethodCall, bindingsDeclaredBy, CREATING_BUILTIN, describe } from '@residuum/core';
import { freshnessOf, functionBehind, isCall, isConstant, isMember, isReadingMethod, isSubtype } from '@residuum/core';
import { isWriteTarget, ITERATING_METHODS, memberName, ownMethodsBehind, PICKING_METHODS } from '@residuum/core';
import {
  freshnessUnder,
  isCount,
  literalKey,
  PRIMITIVE,
  SCALAR_BUILTIN,
  SCALAR_METHODS,
  t,
  unwrap,
  valueParameters,
} from '@residuum/core';
import { CALLING_METHODS, freshnessPicked, mayCallBack, mayHaveMethods, mayReachHasInstance } from '@residuum/core';
import { SEARCHING_METHODS } from '@residuum/core';
import type { Binding, Call, Freshness, Member, MethodCall, Unit } from '@residuum/core';

const MOST_STEPS = 10_000;
const COMPARES_ARGUMENT = /^(has|includes|indexOf|lastIndexOf)$/;
const INTL_FUNCTION = /^(compare|format)$/;

/**
 * Follows a value to all its uses, to prove that nothing changes it or lets it out. One such object can
 * stand for all those that the calls of a function would each have made. `depth` is its freshness.
 */
export class ReadOnlyProof {
  /** `test` or `exec` is called, which moves the `lastIndex` of a `/g` expression. */
  advances = false;
  /** The member expressions and pattern properties that read the value, or a new object inside it. */
  readonly reads: t.Node[] = [];
  /** The calls that get the value, and only look at it if the method is the built-in one. */
  readonly trusted: MethodCall[] = [];
  private steps = 0;
  /** The functions that the value was followed into, with the call that receives what they return. */
  private readonly calls = new Map<t.Node, t.Node>();

  constructor(private readonly unit: Unit) {}

  variable(binding: Binding, depth: Freshness, references = binding.references): boolean {
    if (depth <= 0) return true;
    if (binding.exported || binding.opaque) return false;
    return references.every(({ node, reads }) => !reads || this.value(node, depth));
  }

  value(expression: t.Node, depth: Freshness): boolean {
    if (depth <= 0) return true;
    if (++this.steps > MOST_STEPS) return false;
    const node = this.unit.scopes.wrapped(expression);
    const parent = this.unit.scopes.parentOf(node);
    if (!parent || mayReachHasInstance(node, parent, this.unit)) return false;
    if (isMember(parent)) return parent.object !== node || this.member(parent, depth);
    if (isCall(parent) || parent.type === 'NewExpression') return this.argument(node, parent, depth);
    switch (parent.type) {
      case 'BinaryExpression':
      case 'UnaryExpression':
      case 'IfStatement':
      case 'WhileStatement':
      case 'ForInStatement':
      case 'ExpressionStatement':
        return true;
      case 'TemplateLiteral':
        return this.unit.scopes.parentOf(parent)?.type !== 'TaggedTemplateExpression';
      case 'ConditionalExpression':
      case 'LogicalExpression':
      case 'SequenceExpression':
        return !alternativesOf(parent)?.includes(node) || this.value(parent, depth);
      case 'AssignmentExpression':
        return !['=', '&&=', '||=', '??='].includes(parent.operator);
      case 'VariableDeclarator':
        return this.pattern(parent.id, depth);
      case 'ForOfStatement':
        return depth === 1 || (depth < Infinity && this.loopVariable(parent, depth - 1));
      case 'SpreadElement':
        return depth === 1 || (depth < Infinity && this.container(parent, depth));
      case 'ArrayExpression':
        return this.value(parent, depth + 1);
      case 'ObjectProperty':
        return parent.value !== node || this.container(parent, depth + 1);
      case 'ReturnStatement':
      case 'ArrowFunctionExpression': {
        const call = this.calls.get(this.unit.scopes.scopeAt(node).fn.node);
        return !!call && this.value(call, depth);
      }
      default:
        return false;
    }
  }

  private container(part: t.Node, depth: Freshness): boolean {
    const whole = this.unit.scopes.parentOf(part);
    return (
      (t.isArrayExpression(whole) || (t.isObjectExpression(whole) && !mayHaveMethods(whole))) &&
      this.value(whole, depth)
    );
  }

  private loopVariable({ left }: t.ForOfStatement, depth: Freshness): boolean {
    return left.type === 'VariableDeclaration' && left.declarations.every(({ id }) => this.pattern(id, depth));
  }

  private pattern(node: t.Node | null, depth: Freshness): boolean {
    if (!node || depth <= 0) return true;
    switch (node.type) {
      case 'ArrayPattern':
        return depth < Infinity && node.elements.every((element) => this.pattern(element, depth - 1));
      case 'ObjectPattern':
        this.reads.push(...node.properties);
        return node.properties.every((part) =>
          part.type === 'RestElement'
            ? this.pattern(part, depth - 1)
            : this.pattern(part.value, freshnessUnder(literalKey(part.key, part.computed), depth)),
        );
      case 'RestElement':
        return this.pattern(node.argument, depth + 1);
      case 'AssignmentPattern':
        return this.pattern(node.left, depth);
      default:
        return bindingsDeclaredBy(node, this.unit).every((binding) => this.variable(binding, depth));
    }
  }

  private member(member: Member, depth: Freshness): boolean {
    const { scopes } = this.unit;
    const node = scopes.wrapped(member);
    const user = scopes.parentOf(node);
    if (isWriteTarget(node, user, scopes) || user?.type === 'TaggedTemplateExpression') return false;
    const method = user && isCall(user) && user.callee === node ? asMethodCall(user) : undefined;
    if (method) return this.method(method, depth);
    this.reads.push(member);
    return isCount(member, this.unit) || this.value(member, freshnessUnder(memberName(member), depth));
  }

  private method(method: MethodCall, depth: Freshness): boolean {
    const { call, name } = method;
    if (!isReadingMethod(name) || ownMethodsBehind(method, this.unit).length > 0) return false;
    const advances = name === 'test' || name === 'exec';
    // Unknown objects include iterators, which these would use up.
    if (depth === Infinity && (advances || ITERATING_METHODS.has(name))) return false;
    this.advances ||= advances;
    if (ITERATING_METHODS.has(name) || name === 'toSorted') {
      if (!this.callback(call.arguments[0], name, depth)) return false;
      // These give what the callback returns, and one that returns an element has been refused.
      if (/^(map|flatMap)$/.test(name) || (name.startsWith('reduce') && call.arguments.length > 1)) return true;
    }
    if (SCALAR_METHODS.has(name) || depth === 1) return true;
    if (PICKING_METHODS.has(name)) return this.value(call, freshnessPicked(name, depth));
    return this.value(call, name === 'entries' ? depth + 1 : depth);
  }

  private callback(argument: t.Node | undefined, method: string, depth: Freshness): boolean {
    if (!argument || SCALAR_BUILTIN.test(this.unit.builtins.pathOf(argument) ?? '')) return true;
    const fn = functionBehind(argument, this.unit);
    const element = depth - 1;
    const depths = method === 'toSorted' ? [element, element] : [element, element, depth];
    if (method.startsWith('reduce')) depths.unshift(element);
    return !!fn && depths.every((each, position) => this.parameter(fn, position, each));
  }

  private parameter(fn: t.Function, position: number, depth: Freshness): boolean {
    const params = valueParameters(fn);
    const takesRest = params.slice(0, position + 1).some((param) => param.type === 'RestElement');
    if (depth > 0 && (takesRest || this.unit.scopes.scopeOf(fn).usesArguments)) return false;
    return this.pattern(params[position] ?? null, depth);
  }

  private argument(node: t.Node, call: Call | t.NewExpression, depth: Freshness): boolean {
    const position = call.arguments.findIndex((argument) => argument === node);
    if (position < 0 || call.arguments.slice(0, position).some((other) => t.isSpreadElement(other))) return false;
    const path = this.unit.builtins.pathOf(call.callee);
    const method = asMethodCall(call);
    if (path !== undefined) {
      if (SCALAR_BUILTIN.test(path) || path === 'Object.keys') return !mayCallBack(path, call);
      const copies = /^(Array\.from|Set|Map|Object\.(values|entries))$/.test(path) && call.arguments.length === 1;
      return copies && depth < Infinity && (depth === 1 || this.value(call, depth + 1));
    }
    if (method?.name === 'bind') return this.boundArgument(method, position, depth);
    if (method) {
      const isBuiltIn = ownMethodsBehind(method, this.unit).length === 0 && position === 0 && depth < Infinity;
      const isCallback =
        CALLING_METHODS.has(method.name) && isMember(node) && INTL_FUNCTION.test(memberName(node) ?? '');
      const dropsIt = isCallback || SEARCHING_METHODS.has(method.name) || COMPARES_ARGUMENT.test(method.name);
      return isBuiltIn && dropsIt && this.trusted.push(method) > 0;
    }
    const fn = isCall(call) ? functionBehind(call.callee, this.unit) : undefined;
    if (!fn || fn.async || fn.generator || this.calls.has(fn)) return false;
    this.calls.set(fn, call);
    const isRead = this.parameter(fn, position, depth);
    this.calls.delete(fn);
    return isRead;
  }

  private boundArgument({ receiver }: MethodCall, position: number, depth: Freshness): boolean {
    const fn = functionBehind(receiver, this.unit);
    return !!fn && position > 0 && !this.calls.has(fn) && this.parameter(fn, position - 1, depth);
  }
}

const verdicts = (): Map<Binding, boolean> => new Map();

/** Whether a constant holds data that no code can change: made here from primitives, and only ever read. */
export function isPrivateData(binding: Binding, unit: Unit): boolean {
  const known = unit.derived(verdicts);
  const { declaration, identifier } = binding;
  const init = declaration.type === 'VariableDeclarator' && declaration.id === identifier && declaration.init;
  if (!init || !isConstant(binding)) return false;
  const verdict = known.get(binding) ?? (isMadeOfPrimitives(init, unit) && isOnlyRead(binding, init, unit));
  known.set(binding, verdict);
  return verdict;
}

function isOnlyRead(binding: Binding, init: t.Node, unit: Unit): boolean {
  const proof = new ReadOnlyProof(unit);
  const isRead = proof.variable(
    binding,
    freshnessOf(init, unit, () => 0),
  );
  return isRead && (proof.trusted.length === 0 || t.isRegExpLiteral(unwrap(init)));
}

function isMadeOfPrimitives(expression: t.Node | null, unit: Unit): boolean {
  const node = expression && unwrap(expression);
  const all = (parts: readonly (t.Node | null)[]): boolean => parts.every((part) => isMadeOfPrimitives(part, unit));
  if (!node || node.type === 'RegExpLiteral' || isSubtype(describe(node, unit).type, PRIMITIVE)) return true;
  if (node.type === 'ArrayExpression') return all(node.elements);
  if (node.type === 'ObjectExpression')
    return node.properties.every((part) => t.isObjectProperty(part) && all([part.value]));
  const path = isCall(node) || node.type === 'NewExpression' ? unit.builtins.pathOf(node.callee) : undefined;
  const isCollection = path !== undefined && (CREATING_BUILTIN.test(path) || path === 'Object.freeze');
  return isCollection && 'arguments' in node && (path === 'JSON.parse' || all(node.arguments));
}
