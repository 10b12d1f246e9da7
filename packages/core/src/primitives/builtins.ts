import type { t } from '../babel';
import type { Scopes } from '../scopes/scopes';
import { isCall, isMember, memberName, unwrap } from '../walk';
import { STANDARD_GLOBALS } from './table';

const GLOBAL_OBJECTS = new Set(['globalThis', 'window', 'self', 'global']);
const DEFINES_ONE = /^(defineProperty|set|deleteProperty|spyOn|stub|method)$/;
const DEFINES_ANY = /^(assign|defineProperties|setPrototypeOf)$/;
const ONLY_INSPECTS = /^(create|getOwnProperty\w+|getPrototypeOf|keys|ownKeys|has|hasOwn|get|is|isPrototypeOf|freeze)$/;

/** No built-in lies deeper, and each link of a long `a.b.c.…` is asked about. */
const MOST_KEYS = 5;

const join = (path: string, key: string): string => (path ? `${path}.${key}` : key);

export function isWriteTarget(node: t.Node, parent: t.Node | undefined, scopes: Scopes): boolean {
  switch (parent?.type) {
    case 'AssignmentExpression':
    case 'AssignmentPattern':
    case 'ForInStatement':
    case 'ForOfStatement':
      return parent.left === node;
    case 'UnaryExpression':
      return parent.operator === 'delete';
    case 'ObjectProperty':
      return parent.value === node && scopes.parentOf(parent)?.type === 'ObjectPattern';
    case 'UpdateExpression':
    case 'ArrayPattern':
    case 'RestElement':
      return true;
    default:
      return false;
  }
}

/** Which built-ins this file may replace. The promise excludes only those that other files replace. */
export class Builtins {
  /** Paths such as `Array.prototype.map`. A last part of `*` stands for any key. */
  private readonly patched = new Set<string>();
  private readonly intact = new Map<string, boolean>();

  /** No built-in prototype is changed here, so a new array or object inherits only what the standard gives it. */
  readonly hasPlainPrototypes: boolean;

  constructor(private readonly scopes: Scopes) {
    for (const [name, references] of scopes.globals) {
      const isGlobalObject = GLOBAL_OBJECTS.has(name);
      if (!isGlobalObject && !STANDARD_GLOBALS.has(name)) continue;
      for (const { node } of references) this.follow(node, isGlobalObject ? '' : name, new Set());
    }
    this.hasPlainPrototypes = ![...this.patched].some((path) => /^[A-Z]\w+\.(prototype\b|\*$)/.test(path));
  }

  /** Whether the built-in at a path such as `Math.max`, `new Map` or `Object.prototype.x` is the engine's own. */
  isIntact(name: string): boolean {
    if (this.patched.size === 0) return true;
    let intact = this.intact.get(name);
    if (intact === undefined) this.intact.set(name, (intact = this.hasNoPatchedPart(name)));
    return intact;
  }

  private hasNoPatchedPart(name: string): boolean {
    let path = '';
    for (const key of name.replace(/^new /, '').split('.')) {
      if (path && this.patched.has(join(path, '*'))) return false;
      path = join(path, key);
      if (this.patched.has(path)) return false;
    }
    return true;
  }

  /** Whether nothing at or below a path such as `Array.prototype` is replaced or added. */
  isWhollyIntact(path: string): boolean {
    return this.isIntact(path) && ![...this.patched].some((patched) => patched.startsWith(`${path}.`));
  }

  /** The path of an intact built-in that an expression names, such as `Math.max`. */
  pathOf(expression: t.Node, keysLeft = MOST_KEYS): string | undefined {
    if (keysLeft < 0) return undefined;
    const node = unwrap(expression);
    let path: string | undefined;
    if (node.type === 'MemberExpression') {
      const object = this.pathOf(node.object, keysLeft - 1);
      const key = object && memberName(node);
      path = object === undefined || key === undefined ? undefined : join(object, key);
    } else {
      const name = this.scopes.globalName(node);
      path = name !== undefined && STANDARD_GLOBALS.has(name) ? name : undefined;
    }
    return path !== undefined && this.isIntact(path) ? path : undefined;
  }

  private follow(inner: t.Node, path: string, aliases: Set<t.Node>): void {
    const node = this.scopes.wrapped(inner);
    const parent = this.scopes.parentOf(node);
    if (!parent) return;
    if (isWriteTarget(node, parent, this.scopes)) {
      if (aliases.size === 0 || node.type !== 'Identifier') this.patched.add(path);
    } else if (isMember(parent) && parent.object === node) {
      this.follow(parent, join(path, memberName(parent) ?? '*'), aliases);
    } else if (parent.type === 'VariableDeclarator' && !aliases.has(parent)) {
      aliases.add(parent);
      for (const alias of this.scopes.bindingOf(parent.id)?.references ?? []) this.follow(alias.node, path, aliases);
    } else if (isCall(parent) && parent.callee !== node) {
      this.passedTo(parent, node, path);
    }
  }

  private passedTo(call: t.CallExpression | t.OptionalCallExpression, argument: t.Node, path: string): void {
    const callee = unwrap(call.callee);
    const name = (isMember(callee) ? memberName(callee) : callee.type === 'Identifier' ? callee.name : '') ?? '';
    const [target, key] = call.arguments;
    if (target === argument && DEFINES_ONE.test(name) && key) {
      this.patched.add(join(path, key.type === 'StringLiteral' ? key.value : '*'));
    } else if (
      DEFINES_ANY.test(name) ? target === argument : path.endsWith('.prototype') && !ONLY_INSPECTS.test(name)
    ) {
      this.patched.add(join(path, '*'));
    }
  }
}
