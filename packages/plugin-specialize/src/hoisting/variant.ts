import { arePrimitives, assign, atFirstUse, copyTree, declare, isCall, isMember, literal } from '@residuum/core';
import { locatedAt, member, Names, property, startValue, statementListOf, t, unwrap } from '@residuum/core';
import { bindingOfFunction, callMadeWith, valueParameters } from '@residuum/core';
import type { Unit } from '@residuum/core';
import type { GuardWriter } from './guard-writer';
import type { Mention } from './helpers';
import type { Run } from './runs';
import type { Condition, KeptExpression, Piece, Work } from './work';

const id = t.identifier;
const not = (test: t.Expression): t.Expression => t.unaryExpression('!', test);

// function f(x, y) { return y - mean(x); }
//   →
// function f$once(cache, x, y) {
//   if (!cache.shared) cache = { shared: false, mean: 0, meanReady: false };
//   return y - (cache.meanReady ? cache.mean : (cache.mean = mean(x), cache.meanReady = true, cache.mean));
// }
// A cache that is not shared gives way to a new one in each call, which then does all that `f` does.
export class Variant {
  readonly fn: t.Function;
  /** The copies of the helpers that hold guards, by their originals. */
  readonly helpers = new Map<t.Function, { readonly name: string; readonly fn: t.Function }>();
  private readonly helperNames = new Map<t.Function, string>();
  private readonly cache: string;
  private readonly fieldNames = new Names((name) => name === 'shared' || name === '__proto__');
  private readonly fields = new Map<string, t.Expression>();

  constructor(
    private readonly work: Work,
    private readonly guards: GuardWriter,
    private readonly unit: Unit,
  ) {
    this.cache = unit.names.fresh('cache');
    const fn = (this.fn = this.copy(work.fn));
    if (fn.body.type !== 'BlockStatement') fn.body = t.blockStatement([t.returnStatement(fn.body)]);
    fn.body.body.unshift(
      t.ifStatement(not(this.field('shared')), assign(id(this.cache), this.newCache(literal(false)))),
    );
    this.takeCache(fn);
    for (const [helper, name] of this.helperNames)
      this.helpers.set(helper, { name, fn: this.takeCache(this.copy(helper, false)) });
  }

  private takeCache(fn: t.Function): t.Function {
    fn.params.splice(fn.params.length - valueParameters(fn).length, 0, id(this.cache));
    return fn;
  }

  newCache(shared: t.Expression): t.Expression {
    const fields = [...this.fields].map(([name, start]) => property(name, copyTree(start)));
    return t.objectExpression([property('shared', shared), ...fields]);
  }

  private field(name: string): t.MemberExpression {
    return member(id(this.cache), name);
  }

  private addField(hint: string, start = literal(undefined)): string {
    const name = this.fieldNames.fresh(hint);
    this.fields.set(name, start);
    return name;
  }

  // helper(x)  →  helper$vetted(cache, x)        xs.map(helper)  →  xs.map(helper$vetted.bind(void 0, cache))
  private redirect(name: t.Node, helper: t.Function): t.Expression {
    const { unit, helperNames } = this;
    const copy = helperNames.get(helper) ?? unit.names.fresh(`${bindingOfFunction(helper, unit)?.name}$vetted`);
    helperNames.set(helper, copy);
    if (callMadeWith(name, unit)) return id(copy);
    return t.callExpression(member(id(copy), 'bind'), [literal(undefined), id(this.cache)]);
  }

  /** A helper keeps nothing, even if it is the marked function itself. */
  private copy<N extends t.Node>(root: N, keeps = true): N {
    const routeAt = (node: t.Node): Mention | undefined => this.work.routes.find(({ name }) => name === node);
    const substitute = (node: t.Node): t.Node | undefined => {
      const route = routeAt(node);
      if (route) return locatedAt(node, this.redirect(node, route.helper));
      const piece = keeps && this.work.expressions.get(node);
      const guards = this.work.guards.filter(({ operand }) => operand === node);
      if (node === root || (!piece && guards.length === 0)) return undefined;
      const copy = piece ? this.keepExpression(node as t.Expression, piece) : this.copy(node, keeps);
      const byKind = new Map(guards.map((guard) => [guard.kind, guard]));
      return [...byKind.values()].reduce((inner, guard) => this.guards.wrap(inner, guard, this.cache), copy);
    };
    return copyTree(root, substitute, (from, to) => {
      this.unit.annotations.copy(from, to);
      if (isCall(from) && isCall(to) && routeAt(unwrap(from.callee))) to.arguments.unshift(id(this.cache));
      const list = statementListOf(to);
      for (const run of (keeps && this.work.runs.get(from)?.toReversed()) || []) {
        const originals = statementListOf(from)?.slice(run.from, run.to) ?? [];
        const copies = list?.slice(run.from, run.to) ?? [];
        const isBystander = (_: t.Node, index: number): boolean => !this.work.parts.has(originals[index] as t.Node);
        const statements = copies.filter((copy, index) => !isBystander(copy, index));
        list?.splice(run.from, copies.length, ...copies.filter(isBystander), ...this.keepRun(run, statements));
      }
    });
  }

  private keepExpression(node: t.Expression, piece: KeptExpression): t.Expression {
    const value = this.addField(nameFor(node), startValue(node, this.unit));
    const ready = this.addField(`${value}Ready`, literal(false));
    const store = t.assignmentExpression('=', this.field(value), this.copy(node));
    const slot = { value: () => this.field(value), ready: () => this.field(ready) };
    const kept = atFirstUse(slot, store, this.test(piece.condition, value));
    return locatedAt(node, Object.assign(kept, { test: this.isReady(ready, piece) }));
  }

  // if (!cache.tableReady) { …; cache.table = table; cache.tableReady = true; }  const table = cache.table;
  private keepRun(run: Run & Piece, statements: t.Statement[]): t.Statement[] {
    const outputs = run.outputs.map(({ binding }) => {
      const { declaration } = binding;
      const init = declaration.type === 'VariableDeclarator' ? declaration.init : undefined;
      return { binding, field: this.addField(binding.name, init ? startValue(init, this.unit) : undefined) };
    });
    const ready = this.addField(`${outputs[0]?.field ?? 'checks'}Ready`, literal(false));
    const stores = outputs.map(({ binding, field }) => assign(this.field(field), id(binding.name)));
    const body = [...statements, ...stores, assign(this.field(ready), literal(true))];
    const loads = outputs.map(({ binding: { kind, name, identifier }, field }) =>
      locatedAt(identifier, declare(kind === 'var' || kind === 'let' ? kind : 'const', id(name), this.field(field))),
    );
    return [t.ifStatement(not(this.isReady(ready, run)), t.blockStatement(body)), ...loads];
  }

  private isReady(flag: string, { repeats }: Piece): t.Expression {
    return repeats ? t.logicalExpression('&&', this.field('shared'), this.field(flag)) : this.field(flag);
  }

  private test(condition: Condition, value: string): t.Expression {
    const flag = (name: string): t.Expression => member(this.field(value), name);
    switch (condition) {
      case 'always':
        return literal(true);
      case 'primitive':
        return arePrimitives([() => this.field(value)]);
      case 'not-global':
        return not(t.logicalExpression('||', flag('global'), flag('sticky')));
      case 'not-sticky':
        return not(flag('sticky'));
    }
  }
}

function nameFor(expression: t.Node): string {
  const node = unwrap(expression);
  if (isCall(node) || node.type === 'NewExpression') return nameFor(node.callee);
  if (isMember(node)) return node.computed ? nameFor(node.object) : nameFor(node.property);
  if (node.type === 'BinaryExpression') return nameFor(t.isLiteral(node.left) ? node.right : node.left);
  return node.type === 'Identifier' ? node.name.replace(/^./, (initial) => initial.toLowerCase()) : 'value';
}
