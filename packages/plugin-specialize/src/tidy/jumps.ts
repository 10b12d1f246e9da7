import { countNodes, t, walk } from '@residuum/core';
import { block, named } from '../machine/residual';
import { negate } from './conditions';
import { refill, statementsOf, type Draft } from './draft';

/** Jumps that do the same as reaching the end of some code, outermost first: `break a`, `continue b`, `return`. */
type Ways = readonly string[];

function wayOf(statement: t.Node | undefined): string | undefined {
  if (statement?.type === 'ReturnStatement') return statement.argument ? undefined : 'return';
  return t.isBreakStatement(statement)
    ? `break ${statement.label?.name}`
    : t.isContinueStatement(statement)
      ? `continue ${statement.label?.name}`
      : undefined;
}

/** With more jumps than this, a label reads better than nested `else`s. */
const MAX_NESTED_EXITS = 2;
const MAX_TEST_SIZE = 30;

/** Removes jumps that go where control goes anyway, and labels that are left unused. */
export class JumpTidier {
  private readonly aliases = new Map<string, string>();

  constructor(
    private readonly draft: Draft,
    /** The last pass also writes plain `break` and `continue` where they do. */
    private readonly isLast: boolean,
  ) {}

  run(): void {
    walk(this.draft.root, (node) => {
      if (t.isFunction(node)) this.list(statementsOf(node.body as t.Statement), ['return'], {});
    });
  }

  private list(list: t.Statement[], ways: Ways, plain: Plain): void {
    const { draft } = this;
    const last = list.at(-1);
    if (last && ways.includes(wayOf(last) ?? '')) this.drop(list);
    const exit = list.findIndex((statement, index) => index < list.length - 1 && this.exitsEarly(statement, ways));
    if (exit >= 0) Object.assign(list[exit] ?? {}, { alternate: block(list.splice(exit + 1)) });
    const tidied = list.flatMap((statement, index) => {
      const next = wayOf(list[index + 1]);
      return this.statement(statement, index === list.length - 1 ? ways : next ? [next] : [], plain);
    });
    draft.changed ||= exit >= 0;
    refill(list, tidied);
    this.mergeExits(list);
  }

  // if (a) break x; if (b) break x;  →  if (a || b) break x;
  private mergeExits(list: t.Statement[]): void {
    const exitOf = (node: t.Statement | undefined): t.Statement | undefined => {
      const [only, other] = node?.type === 'IfStatement' && !node.alternate ? statementsOf(node.consequent) : [];
      const isShort = t.isReturnStatement(only)
        ? !only.argument || t.isImmutable(only.argument)
        : wayOf(only) !== undefined;
      return isShort && !other && !t.isJSX(t.isReturnStatement(only) ? only.argument : undefined) ? only : undefined;
    };
    const merged: t.Statement[] = [];
    for (const node of list) {
      const [previous, exit] = [merged.at(-1), exitOf(node)];
      const earlier = exitOf(previous);
      const isSame =
        exit && earlier && t.isNodesEquivalent(exit, earlier) && t.isIfStatement(previous) && t.isIfStatement(node);
      if (!isSame || countNodes(previous.test) > MAX_TEST_SIZE) merged.push(node);
      else {
        previous.test = t.logicalExpression('||', previous.test, node.test);
        this.draft.count(exit, -1);
        this.draft.changed = true;
      }
    }
    refill(list, merged);
  }

  private drop(list: t.Statement[]): void {
    this.draft.count(list.pop() as t.Statement, -1);
    this.draft.changed = true;
  }

  // a: { if (c) { x; break a; } y }  →  if (c) { x } else { y }
  private exitsEarly(statement: t.Statement, ways: Ways): boolean {
    const jump =
      statement.type === 'IfStatement' && !statement.alternate ? statementsOf(statement.consequent).at(-1) : undefined;
    return (
      t.isBreakStatement(jump) &&
      !!jump.label &&
      ways.includes(wayOf(jump) ?? '') &&
      this.draft.jumpsTo(jump.label.name) <= MAX_NESTED_EXITS
    );
  }

  private statement(node: t.Statement, ways: Ways, plain: Plain): t.Statement[] {
    switch (node.type) {
      case 'BlockStatement':
        this.list(node.body, ways, plain);
        return node.body;
      case 'IfStatement':
        for (const arm of [node.consequent, node.alternate]) this.list(statementsOf(arm), ways, plain);
        return this.arrange(node);
      case 'LabeledStatement':
        return this.labelled(node, ways, plain);
      case 'SwitchStatement':
        for (const clause of node.cases)
          this.list(clause.consequent, clause === node.cases.at(-1) ? ways : [], { ...plain, breaks: ways });
        if (node.cases.at(-1)?.test === null && node.cases.at(-1)?.consequent.length === 0 && this.isLast)
          node.cases.pop();
        return [node];
      case 'TryStatement':
        for (const part of [node.block, node.handler?.body]) this.list(statementsOf(part), ways, plain);
        // A jump out of `finally` drops the error on its way.
        this.list(statementsOf(node.finalizer), [], plain);
        return [node];
      case 'BreakStatement':
      case 'ContinueStatement':
        return [this.jump(node, plain)];
      default:
        if (t.isLoop(node)) this.list(statementsOf(node.body), [], { breaks: ways });
        return [node];
    }
  }

  private jump(node: t.BreakStatement | t.ContinueStatement, plain: Plain): t.Statement {
    const written = wayOf(node) ?? '';
    const way = this.aliases.get(written) ?? written;
    const [kind, label = ''] = way.split(' ');
    let jump: t.Statement =
      kind === 'return'
        ? t.returnStatement()
        : kind === 'break'
          ? t.breakStatement(named(label))
          : t.continueStatement(named(label));
    if (this.isLast && kind !== 'return' && plain.breaks?.includes(way)) jump = t.breakStatement();
    else if (this.isLast && plain.continues === way) jump = t.continueStatement();
    this.draft.count(node, -1);
    this.draft.count(jump, 1);
    this.draft.changed ||= way !== written;
    return jump;
  }

  private labelled(node: t.LabeledStatement, ways: Ways, plain: Plain): t.Statement[] {
    const { body, label } = node;
    if (t.isLoop(body)) {
      const continues = `continue ${label.name}`;
      this.list(statementsOf(body.body), [continues], { breaks: ways, continues });
      // Until the end a loop keeps its label, by which the blocks inside it can continue.
      return this.isLast && this.draft.jumpsTo(label.name) === 0 ? [body] : [node];
    }
    const way = `break ${label.name}`;
    const outer = ways.find((each) => this.isLast || each.startsWith('break'));
    if (outer) this.aliases.set(way, this.aliases.get(outer) ?? outer);
    this.list(statementsOf(body), [...ways, way], plain);
    if (this.draft.jumpsTo(label.name) > 0) return [node];
    this.draft.changed = true;
    return statementsOf(body);
  }

  /** Puts an arm that leaves first, with no `else` after it. */
  private arrange(node: t.IfStatement): t.Statement[] {
    const { draft } = this;
    let [yes, no] = [statementsOf(node.consequent), statementsOf(node.alternate)];
    const leaves = (arm: t.Statement[]): boolean =>
      this.isLast ? t.isCompletionStatement(arm.at(-1)) : draft.terminates(arm.at(-1));
    const swaps =
      no.length > 0 &&
      (yes.length === 0 || (leaves(no) && (!leaves(yes) || countNodes(block(no)) < countNodes(block(yes)))));
    if (swaps) [node.test, yes, no] = [negate(node.test), no, yes];
    const [inner] = yes;
    if (no.length === 0 && yes.length === 1 && inner?.type === 'IfStatement' && !inner.alternate) {
      [node.test, yes] = [t.logicalExpression('&&', node.test, inner.test), statementsOf(inner.consequent)];
    }
    node.consequent = block(yes);
    node.alternate = no.length === 0 || leaves(yes) ? null : block(no);
    return node.alternate ? [node] : [node, ...no];
  }
}

/** The jumps that need no label here. */
interface Plain {
  readonly breaks?: Ways;
  readonly continues?: string;
}
