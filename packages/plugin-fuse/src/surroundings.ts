import { isCall, isMember, type Annotation, type t, type Unit } from '@residuum/core';
import { isGuard } from './emit/runtime';

export function* outwardsFrom(start: t.Node, { scopes }: Unit): Iterable<t.Node> {
  for (let node: t.Node | undefined = start; node; node = scopes.parentOf(node)) yield node;
}

/** The nearest `@fuse` or `@nofuse` around a node. One between two links of a chain counts for the chain. */
export function annotationAround(start: t.Node, unit: Unit): Annotation | undefined {
  const on = (node: t.Node): Annotation | undefined =>
    unit.annotations.on(node, 'nofuse') ?? unit.annotations.on(node, 'fuse');
  let isSpine = true;
  let child: t.Node | undefined;
  for (const node of outwardsFrom(start, unit)) {
    isSpine &&= !child || (isMember(node) ? node.object === child : isCall(node) && node.callee === child);
    const annotation = on(node) ?? (isSpine && isMember(node) ? on(node.property) : undefined);
    if (annotation) return annotation;
    child = node;
  }
  return undefined;
}

/** Whether a node stands in the arm that a failed guard takes, in the output of this or an earlier run. */
export function isInFallback(start: t.Node, unit: Unit): boolean {
  let child: t.Node | undefined;
  for (const node of outwardsFrom(start, unit)) {
    const isChoice = node.type === 'IfStatement' || node.type === 'ConditionalExpression';
    if (isChoice && node.alternate === child && isGuard(node.test)) return true;
    child = node;
  }
  return false;
}
