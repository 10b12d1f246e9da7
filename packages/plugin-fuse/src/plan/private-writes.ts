import { isCall, isMember, memberName, t, unwrap, type Binding, type Unit } from '@residuum/core';
import { partsOf } from './shapes';

const METHODS: Readonly<Record<string, RegExp>> = {
  Array: /^(push|includes)$/,
  Set: /^(add|has|delete)$/,
  Map: /^(set|get|has|delete)$/,
};

/**
 * State that the last callback of a chain can change unseen: a local that no other function names,
 * and that is lost if the chain throws. Earlier stages cannot tell when such a write happens.
 */
export class PrivateWrites {
  private readonly known = new Map<Binding, boolean>();

  constructor(
    private readonly unit: Unit,
    /** The call of `forEach`, or the for-of loop. */
    private readonly site: t.Node,
    private readonly callback: t.Node,
  ) {}

  /** A variable such as `total` in `total += x`. */
  ownsVariable(node: t.Node): boolean {
    const binding = this.localNamedBy(node);
    return binding?.kind === 'let' || binding?.kind === 'var';
  }

  /** An array, object, Set or Map that was made here and has not been handed to anyone. */
  ownsContainer(node: t.Node): boolean {
    const binding = this.localNamedBy(node);
    if (binding?.kind !== 'const') return false;
    if (!this.known.has(binding)) this.known.set(binding, this.staysHere(binding));
    return this.known.get(binding) === true;
  }

  private localNamedBy(node: t.Node): Binding | undefined {
    const { scopes } = this.unit;
    const reference = scopes.referenceOf(node);
    const binding = reference?.binding;
    if (!binding || binding.opaque || binding.exported || !scopes.isSafeToRead(reference)) return undefined;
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
    const kind = isPlain ? this.kindOf(unwrap(isPlain)) : undefined;
    if (!kind || this.isInside(t.isLoop, scope.node)) return false;
    const last = references.findLastIndex(({ node }) => this.isInCallback(node));
    return references.slice(0, last + 1).every(({ node }) => this.keepsInside(node, kind));
  }

  private isInCallback(node: t.Node | undefined): boolean {
    return !!node && (node === this.callback || this.isInCallback(this.unit.scopes.parentOf(node)));
  }

  private kindOf(init: t.Node): string | undefined {
    if (init.type === 'ArrayExpression') return 'Array';
    if (init.type === 'ObjectExpression') return partsOf(init) && 'Object';
    const name = init.type === 'NewExpression' ? this.unit.builtins.pathOf(init.callee) : undefined;
    return name && name in METHODS && this.unit.builtins.isWhollyIntact(name) ? name : undefined;
  }

  private keepsInside(name: t.Node, kind: string): boolean {
    const { scopes, pureGetters } = this.unit;
    const member = scopes.parentOf(name);
    if (!member || !isMember(member) || member.object !== name) return false;
    const call = scopes.parentOf(scopes.wrapped(member));
    // Any key may be `__proto__`, which could bring in accessors.
    if (!call || !isCall(call) || unwrap(call.callee) !== member)
      return pureGetters && !t.isTaggedTemplateExpression(call);
    const method = memberName(member) ?? '';
    const user = scopes.parentOf(call);
    const leaksItself = /^(add|set)$/.test(method) && user !== this.callback && !t.isExpressionStatement(user);
    return METHODS[kind]?.test(method) === true && !leaksItself;
  }
}
