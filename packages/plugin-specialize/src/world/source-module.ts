import {
  forEachChild,
  isMember,
  memberName,
  t,
  type Annotations,
  type Builtins,
  type Scopes,
  type Unit,
} from '@residuum/core';
import type { Env } from '../machine/values';

let classCount = 0;

interface Owner {
  readonly body: t.Node;
  readonly number: number;
}

/** A file whose code is evaluated: the one being built, one that it imports, or the self-hosted built-ins. */
export class SourceModule {
  readonly scopes: Scopes;
  readonly annotations: Annotations;
  readonly builtins: Builtins;
  /** Holds no variable, so every name is looked up as an outer one. */
  readonly topLevel: Env = { module: this, scope: undefined, cells: undefined, parent: undefined, receiver: undefined };
  /** It reads `RegExp.$1` or the like, which only a match at run time sets. */
  readonly readsLastMatch: boolean;
  private readonly owners = new Map<t.Node, Owner | undefined>();

  constructor(
    readonly unit: Unit,
    readonly path: string | undefined,
  ) {
    ({ scopes: this.scopes, annotations: this.annotations, builtins: this.builtins } = unit);
    this.readsLastMatch = (this.scopes.globals.get('RegExp') ?? []).some(({ node }) => {
      const parent = this.scopes.parentOf(node);
      return !!parent && isMember(parent) && memberName(parent) !== 'prototype';
    });
  }

  *ancestors(node: t.Node): Iterable<t.Node> {
    for (let inner: t.Node | undefined = node; inner; inner = this.scopes.parentOf(inner)) yield inner;
  }

  isInside(node: t.Node, test: (ancestor: t.Node) => boolean): boolean {
    for (const ancestor of this.ancestors(node)) if (test(ancestor)) return true;
    return false;
  }

  /** The class that a private name belongs to. */
  classDeclaring(name: t.PrivateName): Owner | undefined {
    if (this.owners.size === 0) this.findOwners(this.unit.program, new Map());
    return this.owners.get(name);
  }

  private findOwners(node: t.Node, outer: ReadonlyMap<string, Owner>): void {
    if (node.type === 'PrivateName') this.owners.set(node, outer.get(node.id.name));
    const own =
      node.type === 'ClassBody'
        ? node.body.flatMap((member) => ('key' in member && t.isPrivateName(member.key) ? member.key.id.name : []))
        : [];
    const owner = own.length > 0 ? { body: node, number: ++classCount } : undefined;
    const visible = owner ? new Map([...outer, ...own.map((name) => [name, owner] as const)]) : outer;
    forEachChild(node, (child) => this.findOwners(child, visible));
  }
}
