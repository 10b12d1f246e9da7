import { t } from '../babel';
import { isHookCall } from '../hook-calls';
import { isWriteTarget } from '../primitives/builtins';
import { STANDARD_GLOBALS } from '../primitives/table';
import { isConstant, type Binding } from '../scopes/model';
import type { Unit } from '../unit';
import { contains, isCall, isMember, literalKey, memberName, unwrap, walk, type Call, type Member } from '../walk';
import { CALLING_METHODS, CHANGING_BUILTIN, CHANGING_METHODS, CREATING_BUILTIN } from './methods';
import { isReadingMethod, SCALAR_BUILTIN } from './methods';
import { ownersOf } from './owners';
import { callMadeWith, positionsOf, bindingOfFunction } from './sources';
import { asMethodCall, calleePath, functionBehind, isValueIgnored, constantValue, type MethodCall } from './sources';

/**
 * - `writes`: changes an object that may have come from elsewhere.
 * - `unseen`: runs code that is not in the file, where nothing suggests that it only computes.
 * - `computes`: runs code that is not in the file for its result, with data to work on.
 * - `varies`: depends on chance, the clock or a global.
 * - `logs`: writes to the console.
 * - `suspends`: awaits or yields.
 * - `properties`: reads a property or calls a method, which an object can make do anything.
 * - `iterates`: keeps what it takes from an iterable, which for a Map is a new pair each time.
 * - `this`: uses `this`, `super`, `arguments` or `new.target`.
 */
export type Deed =
  'writes' | 'unseen' | 'computes' | 'varies' | 'logs' | 'suspends' | 'properties' | 'iterates' | 'this';

/**
 * What some code visibly does, with the file's functions that it names. Getters, coercions and iterators are
 * not followed, and a method with a built-in's name is taken for the built-in unless the file defines one.
 * The variables are those declared outside the code. Each entry has the first node responsible.
 */
export interface Footprint {
  readonly reads: Map<Binding, t.Node>;
  readonly assigns: Map<Binding, t.Node>;
  /** Variables whose own objects are changed: see `ownersOf`. */
  readonly changes: Map<Binding, t.Node>;
  readonly deeds: Map<Deed, t.Node>;
}

/** Past this many functions the rest counts as unseen, which keeps each question cheap. */
const MOST_FUNCTIONS = 200;
const VARYING = /^(Math\.random|Date(\.now)?|performance\.now)$/;
const ADVANCING_METHOD = /^(next|return|throw|then|catch|finally|call|apply|read|write|set[A-Z]\w*)$/;

const emptyFootprint = (): Footprint => ({
  reads: new Map(),
  assigns: new Map(),
  changes: new Map(),
  deeds: new Map(),
});
const note = <Key>(map: Map<Key, t.Node>, key: Key, node: t.Node): void => void (map.has(key) || map.set(key, node));
const scansByFunction = (): Map<t.Node, Scan> => new Map();

/** `except` leaves out some parts of one of the functions. */
export function footprintOf(
  roots: readonly t.Node[],
  unit: Unit,
  except?: { fn: t.Function; parts: ReadonlySet<t.Node> },
): Footprint {
  const own = new Scan(roots, unit);
  const known = unit.derived(scansByFunction);
  const total = emptyFootprint();
  const scans = [own];
  const reached = new Set<t.Node>();
  for (const { found, declared, callees } of scans) {
    for (const kind of ['reads', 'assigns', 'changes'] as const) {
      for (const [binding, node] of found[kind])
        if (!declared.has(binding) && !own.declared.has(binding)) note(total[kind], binding, node);
    }
    for (const [deed, node] of found.deeds) note(total.deeds, deed, node);
    for (const fn of callees) {
      if (reached.has(fn)) continue;
      if (reached.add(fn).size > MOST_FUNCTIONS) note(total.deeds, 'unseen', fn);
      else {
        const skipped = fn === except?.fn ? except.parts : undefined;
        const scan = (!skipped && known.get(fn)) || new Scan([...fn.params, fn.body], unit, skipped);
        if (fn.type !== 'ArrowFunctionExpression') scan.found.deeds.delete('this');
        if (!skipped) known.set(fn, scan);
        scans.push(scan);
      }
    }
  }
  return total;
}

/** The functions that the file gives to each property name. */
function findMethods(unit: Unit): Map<string, t.Function[]> {
  const methods = new Map<string, t.Function[]>();
  const add = (name: string | undefined, value: t.Node | null | undefined): void => {
    const fn = value && functionBehind(value, unit);
    if (name !== undefined && fn && !methods.get(name)?.push(fn)) methods.set(name, [fn]);
  };
  walk(unit.program, (node) => {
    if (node.type === 'ObjectMethod' || node.type === 'ClassMethod') add(literalKey(node.key, node.computed), node);
    else if (node.type === 'ObjectProperty' || node.type === 'ClassProperty')
      add(literalKey(node.key, node.computed), node.value);
    else if (node.type === 'AssignmentExpression' && isMember(node.left)) add(memberName(node.left), node.right);
  });
  return methods;
}

/** The file's own functions that a method call may reach. */
export function ownMethodsBehind({ receiver, name }: MethodCall, unit: Unit): readonly t.Function[] {
  const made = constantValue(receiver, unit);
  const isBuiltIn = made.type === 'NewExpression' ? !!calleePath(made.callee, unit) : made.type === 'ArrayExpression';
  return isBuiltIn ? [] : (unit.derived(findMethods).get(name) ?? []);
}

/** Also through `f.bind(…)`, written in place or held by a constant. */
function calledFunction(expression: t.Node, unit: Unit): t.Function | undefined {
  const method = asMethodCall(constantValue(expression, unit));
  return functionBehind(method?.name === 'bind' ? method.receiver : expression, unit);
}

/** One piece of code, without the functions that it names. */
class Scan {
  readonly found = emptyFootprint();
  readonly declared = new Set<Binding>();
  readonly callees = new Set<t.Function>();

  constructor(
    roots: readonly t.Node[],
    private readonly unit: Unit,
    skipped?: ReadonlySet<t.Node>,
  ) {
    for (const root of roots) walk(root, (node) => !skipped?.has(node) && this.visit(node));
  }

  private did(deed: Deed, node: t.Node): void {
    note(this.found.deeds, deed, node);
  }

  private visit(node: t.Node): void {
    switch (node.type) {
      case 'Identifier':
      case 'JSXIdentifier':
        return this.name(node);
      case 'MemberExpression':
      case 'OptionalMemberExpression':
        return this.member(node);
      case 'CallExpression':
      case 'OptionalCallExpression':
      case 'NewExpression':
        return this.call(node);
      case 'ForOfStatement':
        return this.did(node.await ? 'suspends' : 'iterates', node);
      case 'SpreadElement':
        return this.did('iterates', node);
      case 'ObjectPattern':
      case 'ArrayPattern':
      case 'ForInStatement':
        return this.did('properties', node);
      case 'BinaryExpression':
        return node.operator === 'in' || node.operator === 'instanceof' ? this.did('properties', node) : undefined;
      case 'AwaitExpression':
      case 'YieldExpression':
        return this.did('suspends', node);
      case 'ThisExpression':
      case 'Super':
      case 'MetaProperty':
        return this.did('this', node);
      case 'VariableDeclaration':
        return node.kind.endsWith('using') ? this.did('unseen', node) : undefined;
      case 'JSXElement':
      case 'JSXFragment':
        return this.did('varies', node);
      case 'TaggedTemplateExpression':
      case 'ImportExpression':
      case 'WithStatement':
      case 'Decorator':
        return this.did('unseen', node);
      default:
    }
  }

  private name(node: t.Identifier | t.JSXIdentifier): void {
    const reference = this.unit.scopes.referenceOf(node);
    const binding = this.unit.scopes.bindingOf(node);
    if (!reference) return void (binding && this.declared.add(binding));
    if (reference.dynamic) this.did('unseen', node);
    if (!binding) {
      if (reference.writes) this.did('writes', node);
      else if (node.name === 'arguments') this.did('this', node);
      else if (node.name === 'console') this.did('logs', node);
      else if (node.name === 'globalThis' || !(STANDARD_GLOBALS.has(node.name) || node.name === 'Intl'))
        this.did('varies', node);
      return;
    }
    if (reference.writes) note(this.found.assigns, binding, node);
    // `count++` on its own tells the code nothing about `count`.
    if (!reference.writes || !isValueIgnored(this.unit.scopes.parentOf(node) ?? node, this.unit))
      note(this.found.reads, binding, node);
    const value = constantValue(node, this.unit);
    // Every use of a sticky expression starts where the last one ended.
    if (value.type === 'RegExpLiteral' && value.flags.includes('y')) this.did('varies', node);
    const fn = calledFunction(node, this.unit);
    if (fn) this.callees.add(fn);
  }

  private member(node: Member): void {
    const { scopes, builtins } = this.unit;
    const target = scopes.wrapped(node);
    const path = builtins.pathOf(node);
    if (isWriteTarget(target, scopes.parentOf(target), scopes)) this.change(node.object, node);
    if (path === undefined) this.did('properties', node);
    // `RegExp.$1` is whatever matched last.
    else if (VARYING.test(path) || path.startsWith('RegExp.')) this.did('varies', node);
  }

  private change(object: t.Node, node: t.Node): void {
    const owners = ownersOf(object, this.unit);
    if (!owners) this.did('writes', node);
    for (const owner of owners ?? []) note(this.found.changes, owner, node);
  }

  private call(node: Call | t.NewExpression): void {
    const { scopes } = this.unit;
    const callee = unwrap(node.callee);
    const method = asMethodCall(node);
    const host = method && scopes.globalName(unwrap(method.receiver));
    const path = calleePath(callee, this.unit);
    if (host === 'console') return;
    if (isHookCall(node)) this.did('varies', node);
    if (path !== undefined) this.builtin(path, node);
    else if (method && !host) this.method(method);
    else if (node.type === 'NewExpression') this.did('unseen', node);
    else if (!calledFunction(callee, this.unit)) this.foreign(node, callee);
  }

  private builtin(path: string, node: Call | t.NewExpression): void {
    const [first, second] = node.arguments;
    if (/^(Array\.from|JSON\.\w+|\w+Array\.from)$/.test(path) && second) this.callback(second, node);
    if (!/^(Math|Number|String|parse|is)/.test(path)) this.did('properties', node);
    if (path === 'Array.from') this.did('iterates', node);
    if (path === 'Date' && node.type === 'NewExpression' && first) return;
    if (VARYING.test(path) || path === 'Symbol') this.did('varies', node);
    else if (CHANGING_BUILTIN.test(path) && first) this.change(first, node);
    else if (/^Object\.prototype\.(hasOwnProperty|toString)\.call$/.test(path)) return;
    else if (!SCALAR_BUILTIN.test(path) && !CREATING_BUILTIN.test(path)) this.did('unseen', node);
  }

  private method(method: MethodCall): void {
    const { call, receiver, name } = method;
    if (calledFunction(call, this.unit)) return;
    // A date format without an argument shows the present.
    if (name === 'format' && call.arguments.length === 0) this.did('varies', call);
    const defined = ownMethodsBehind(method, this.unit);
    const isBuiltIn = CHANGING_METHODS.has(name) || isReadingMethod(name);
    for (const fn of defined) this.callees.add(fn);
    if (CHANGING_METHODS.has(name)) this.change(receiver, call);
    else if (name === '' || ADVANCING_METHOD.test(name)) this.did('unseen', call);
    else if (name === 'test' || name === 'exec') this.match(receiver, call);
    else if (!isBuiltIn) this.foreign(call, receiver, defined.length > 0);
    const callback = call.arguments[name.startsWith('replace') ? 1 : 0];
    if (CALLING_METHODS.has(name) && callback) this.callback(callback, call);
  }

  /** A match moves the `lastIndex` of a `/g` expression, and starts from there the next time. */
  private match(pattern: t.Node, call: t.Node): void {
    const value = constantValue(pattern, this.unit);
    if (value.type === 'RegExpLiteral' && !/[gy]/.test(value.flags)) return;
    if (ownersOf(pattern, this.unit)) this.change(pattern, call);
    else this.did('varies', call);
  }

  /** A parameter to which every call in the file passes a function that is scanned there. */
  private isKnownCallback(node: t.Node): boolean {
    const binding = this.unit.scopes.bindingOf(node);
    const fn = binding?.kind === 'param' && isConstant(binding) && this.declared.has(binding) && binding.declaration;
    if (!fn || !t.isFunction(fn) || this.unit.scopes.parentOf(binding.identifier) !== fn) return false;
    const [position = 0] = positionsOf(fn, [binding.name]);
    return !!bindingOfFunction(fn, this.unit)?.references.every(({ node: name }) => {
      const args = callMadeWith(name, this.unit)?.arguments.slice(0, position + 1) ?? [];
      const given = args[position];
      return !!given && !args.some((each) => t.isSpreadElement(each)) && !!calledFunction(given, this.unit);
    });
  }

  /** A function that a built-in calls. One written in the file is scanned where it is named. */
  private callback(argument: t.Node, call: t.Node): void {
    const node = unwrap(argument);
    if (t.isLiteral(node) || t.isBinaryExpression(node) || calledFunction(node, this.unit)) return;
    const path = this.unit.builtins.pathOf(node);
    if (path === undefined) this.foreign(call, node);
    else if (!SCALAR_BUILTIN.test(path) && path !== 'undefined') this.did('unseen', call);
  }

  /** A call of code that the file does not show, reached through `source`. */
  private foreign(call: t.Node, source: t.Node, isDefined = false): void {
    const { scopes } = this.unit;
    let root = unwrap(source);
    const isMethod = asMethodCall(call)?.receiver === source;
    if (!isMethod && this.isKnownCallback(root)) return;
    while (isMember(root)) root = unwrap(root.object);
    const binding = scopes.bindingOf(root);
    const from = binding?.kind === 'import' ? scopes.parentOf(binding.declaration) : undefined;
    const isHost = t.isImportDeclaration(from) && /^(node:|(fs|crypto|os|child_process)$)/.test(from.source.value);
    // An object of the module's, such as a generator of random numbers, is likely to have state.
    const isOnData = isMethod && (isDefined || binding?.scope.kind !== 'program');
    // A function that arrives as a value may be any closure of this file, effects and all.
    const isPlain = binding?.kind === 'import' ? !isHost && isCall(call) && call.arguments.length > 0 : isOnData;
    // With no data of the caller's, as in `random(0, 1)`, its result must come from somewhere else.
    const hasData = contains(
      call,
      (node) => (scopes.referenceOf(node)?.binding?.scope.kind ?? 'program') !== 'program',
    );
    this.did(isPlain && hasData && !isValueIgnored(call, this.unit) ? 'computes' : 'unseen', call);
  }
}
