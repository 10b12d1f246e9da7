import { t, walk } from '@residuum/core';
import { negate } from './conditions';
import { forEachList, statementsOf, type Draft } from './draft';

// for (;;) { …; i = i + 1; }  →  for (;; i = i + 1) { … }
export function extractUpdates(draft: Draft): void {
  walk(draft.root, (node) => {
    if (node.type !== 'LabeledStatement' || node.body.type !== 'ForStatement' || draft.jumpsTo(node.label.name) > 0)
      return;
    const body = statementsOf(node.body.body);
    const step = draft.definition(body.at(-1));
    const value = step?.node.right;
    if (
      step?.variable.kind !== 'carried' ||
      !t.isBinaryExpression(value) ||
      draft.residual.variableOf(value.left) !== step.variable
    )
      return;
    if (!t.isNumericLiteral(value.right)) return;
    node.body.update = step.node;
    body.pop();
  });
}

// for (;;) { if (!a) break; … }  →  for (; a; ) { … }
export function extractTests(draft: Draft): void {
  walk(draft.root, (node) => {
    if (node.type !== 'ForStatement') return;
    const body = statementsOf(node.body);
    const [first] = body;
    const [exit] = first?.type === 'IfStatement' && !first.alternate ? statementsOf(first.consequent) : [];
    if (first?.type !== 'IfStatement' || exit?.type !== 'BreakStatement' || exit.label) return;
    node.test = negate(first.test);
    body.shift();
  });
}

/** Moves a counter's declaration into its loop, and writes a loop without one as `while`. */
export function completeLoops(draft: Draft): void {
  forEachList(draft.root, (list) => {
    for (let index = 0; index < list.length; index++) {
      const holder = list[index] as t.Statement;
      const loop = holder.type === 'LabeledStatement' ? holder.body : holder;
      if (loop.type !== 'ForStatement') continue;
      if (loop.test && !loop.update) Object.assign(loop, { type: 'WhileStatement' });
      const counter =
        loop.update?.type === 'AssignmentExpression' ? draft.residual.variableOf(loop.update.left) : undefined;
      const previous = list[index - 1];
      const isDeclared =
        previous?.type === 'VariableDeclaration' && draft.residual.variableOf(previous.declarations[0]?.id) === counter;
      if (!counter || !isDeclared || list.slice(index + 1).some((later) => draft.mentions(later, counter))) continue;
      loop.init = previous;
      list.splice(--index, 1);
    }
  });
}
