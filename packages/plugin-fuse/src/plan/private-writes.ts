import { isCall, isMember, memberName, t, unwrap, walk, type Binding, type Unit } from '@residuum/core';
import type { Lambda } from '../chain/model';
import { partsOf } from './shapes';

const METHODS: Readonly<Record<string, RegExp>> = {
  Array: /^(push|includes)$/,
  Set: /^(add|has|delete)$/,
  Map: /^(set|get|has|delete)$/,
};

/** Keeps the work linear where thousands of chains name one variable. */
const MOST_REFERENCES = 200;

/**
 * State that the last callback of a chain can change unseen: no other function can reach it, and it is
 * lost if the chain throws. Earlier stages cannot tell when such a write happens.
 */
export interface PrivateWrites {
  /** A variable such as `total` in `total += x`. */
  ownsVariable(node: t.Node): boolean;
  /** An array, object, Set or Map that was made here and has not been handed to anyone. */
  ownsContainer(node: t.Node): boolean;
}

function containerKind(expression: t.Node, unit: Unit): string | undefined {
  const init = unwrap(expression);
  if (init.type === 'ArrayExpression') return 'Array';
  if (init.type === 'ObjectExpression') return partsOf(init) && 'Object';
  const name = init.type === 'NewExpression' ? unit.builtins.pathOf(init.callee) : undefined;
  return name && name in METHODS && unit.builtins.isWhollyIntact(name) ? name : undefined;
}

/** `add` and `set` give their receiver. */
const givesItself = (node: t.Node): node is t.CallExpression & { callee: t.MemberExpression } =>
  node.type === 'CallExpression' && isMember(node.callee) && /^(add|set)$/.test(memberName(node.callee) ?? '');

/** Whether this use of a container hands it to no one. `dropped` is a call whose value goes nowhere else. */
function keepsInside(name: t.Node, kind: string, dropped: t.Node | undefined, { scopes, pureGetters }: Unit): boolean {
  const member = scopes.parentOf(name);
  if (member?.type !== 'MemberExpression' || member.object !== name) return false;
  const call = scopes.parentOf(scopes.wrapped(member));
  // Any key may be `__proto__`, which could bring in accessors.
  if (!call || !isCall(call) || unwrap(call.callee) !== member)
    return pureGetters && !t.isTaggedTemplateExpression(call);
  const leaks = givesItself(call) && call !== dropped && !t.isExpressionStatement(scopes.parentOf(call));
  return (
    call.type === 'CallExpression' &&
    call.callee === member &&
    METHODS[kind]?.test(memberName(member) ?? '') === true &&
    !leaks
  );
}

/** The seed of `reduce((all, x) => { all.push(x); return all; }, [])`, if every call gives it back. */
export function privateAccumulator(
  { params: [param], body }: Lambda,
  seed: t.Node,
  unit: Unit,
): PrivateWrites | undefined {
  const binding = param?.type === 'Identifier' ? unit.scopes.bindingOf(param) : undefined;
  const kind = containerKind(seed, unit);
  if (!binding || !kind || binding.captured || binding.opaque) return undefined;
  const ownsContainer = (node: t.Node | null | undefined): boolean => !!node && unit.scopes.bindingOf(node) === binding;
  const returned = new Set<t.Node | null | undefined>();
  walk(body, (node) => {
    if (node.type === 'ReturnStatement') returned.add(node.argument);
    return !t.isFunction(node);
  });
  const givesItBack =
    body.type === 'BlockStatement'
      ? t.isReturnStatement(body.body.at(-1)) && [...returned].every(ownsContainer)
      : givesItself(body) && ownsContainer(body.callee.object);
  const isPrivate = binding.references.every(({ node }) => returned.has(node) || keepsInside(node, kind, body, unit));
  return givesItBack && isPrivate ? { ownsVariable: () => false, ownsContainer } : undefined;
}

/** The locals of the function around a `forEach` or a for-of loop. */
export class PrivateLocals implements PrivateWrites {
  constructor(
    private readonly unit: Unit,
    /** The call of `forEach`, or the for-of loop. */
    private readonly site: t.Node,
    private readonly callback: t.Node,
  ) {}

  ownsVariable(node: t.Node): boolean {
    const binding = this.localNamedBy(node);
    return binding?.kind === 'let' || binding?.kind === 'var';
  }

  ownsContainer(node: t.Node): boolean {
    const binding = this.localNamedBy(node);
    return binding?.kind === 'const' && this.staysHere(binding);
  }

  private localNamedBy(node: t.Node): Binding | undefined {
    const { scopes } = this.unit;
    const reference = scopes.referenceOf(node);
    const binding = reference?.binding;
    if (!binding || binding.opaque || binding.exported || !scopes.isSafeToRead(reference)) return undefined;
    if (binding.references.length > MOST_REFERENCES) return undefined;
    const { fn } = binding.scope;
    if (fn !== scopes.scopeAt(this.site).fn || this.isInside(t.isTryStatement, fn.node)) return undefined;
    return binding.references.every(({ scope }) => scope.fn === fn || scope.fn.node === this.callback)
      ? binding
      : undefined;
  }

  private isInside(test: (node: t.Node) => boolean, limit: t.Node): boolean {
    const { scopes } = this.unit;
    for (let node = scopes.parentOf(this.site); node && node !== limit; node = scopes.parentOf(node)) {
      if (test(node)) return true;
    }
    return false;
  }

  private staysHere({ declaration, identifier, references, scope }: Binding): boolean {
    const isPlain = declaration.type === 'VariableDeclarator' && declaration.id === identifier && declaration.init;
    const kind = isPlain ? containerKind(isPlain, this.unit) : undefined;
    if (!kind || this.isInside(t.isLoop, scope.node)) return false;
    const last = references.findLastIndex(({ node }) => this.isInCallback(node));
    const dropped = t.isArrowFunctionExpression(this.callback) ? this.callback.body : undefined;
    return references.slice(0, last + 1).every(({ node }) => keepsInside(node, kind, dropped, this.unit));
  }

  private isInCallback(node: t.Node | undefined): boolean {
    return !!node && (node === this.callback || this.isInCallback(this.unit.scopes.parentOf(node)));
  }
}
