import {
  declare,
  Declined,
  forEachChild,
  isMember,
  literal,
  memberName,
  suspendsItsFunction,
  t,
  unwrap,
  type Deliver,
  type Placement,
  type Unit,
} from '@residuum/core';
import { rootOf } from './chain/model';
import { withInnerChains } from './chain/yields';
import { guarded, headOf, weaveChain } from './emit/chains';
import { capitalized, code, expression, when, type Code } from './emit/code';
import { Inliner, isSettled } from './emit/inliner';
import type { Runtime } from './emit/runtime';
import { withStandIns } from './emit/stand-ins';
import { Workspace } from './emit/workspace';
import { settle, skippingOperand, wholeOptionalChain } from './optional';
import type { Plan } from './plan/model';

export interface Rewritten {
  readonly removed: t.Node[];
  readonly added: t.Node[];
}

const nameOf = (operand: t.Node): string | undefined => {
  const node = unwrap(operand);
  return isMember(node) ? memberName(node) : undefined;
};

/** Everything in `root` apart from `skipped`, as a list of subtrees. */
function allBut(root: t.Node, skipped: t.Node | undefined, unit: Unit): t.Node[] {
  const rest: t.Node[] = [];
  for (let node = skipped; node !== root;) {
    const [child, parent] = [node, node && unit.scopes.parentOf(node)];
    if (!parent) return [root];
    forEachChild(parent, (other) => other !== child && rest.push(other));
    node = parent;
  }
  return rest;
}

/** Replaces a chain with its loops. It throws `Declined` before it has changed anything. */
export function rewrite(plan: Plan, unit: Unit, placement: Placement, runtime: Runtime): Rewritten {
  const { steps, source } = plan.chain;
  const root = rootOf(plan.chain);
  const top = wholeOptionalChain(root, unit);
  const constants = new Map(
    steps.slice(1).flatMap(({ object, through }) => (through ? [[unwrap(object) as t.Node, through]] : [])),
  );
  const inits = [...constants.values()].map(({ declarations }) => declarations[0]?.init as t.Node);
  const helpers = withInnerChains(plan.chain).flatMap(
    (chain) => (chain.source.kind === 'range' && chain.source.helper?.body) || [],
  );
  const space = new Workspace(unit, placement, runtime, plan.chain, [top, ...inits, ...helpers]);
  const inliner = new Inliner(space);

  const operand = headOf(plan);
  const base = operand && source.kind === 'unknown' ? skippingOperand(operand, unit) : undefined;
  const named = operand && unwrap(operand);
  const own = named?.type === 'Identifier' && isSettled(named, unit) ? named.name : undefined;
  const items = operand ? (own ?? space.constantName(nameOf(operand) ?? 'items')) : '';
  const value = base ?? (own ? undefined : operand);
  const head = value && { name: base ? space.name(nameOf(base) ?? 'owner') : items, value };
  const origins = [top, ...inits].flatMap((node) => allBut(node, value, unit));
  if (!t.isStatement(top) && origins.some(suspendsItsFunction) && !placement.hostOf(top)) {
    throw new Declined(
      'its arguments `await` or `yield` inside a larger expression',
      'Assign the chain to a variable first.',
    );
  }

  const asWritten = (node: t.Node, copier: Inliner): t.Node =>
    copier.copy(node, (inner) => {
      if (inner === operand) return t.identifier(items);
      const init = constants.get(inner)?.declarations[0]?.init;
      return init ? asWritten(init, copier) : undefined;
    });
  const loops = (deliver: Deliver): Code => {
    const { code: woven, result } = weaveChain(plan, items, inliner);
    const outcome = result ? t.identifier(result) : literal(undefined);
    const fast = [
      ...woven,
      ...deliver(settle(inliner.copy(top, (node) => (node === root ? outcome : undefined))) as t.Expression),
    ];
    return guarded(plan, items, inliner, fast, () => {
      const out: Code = [];
      const written = settle(asWritten(top, withStandIns(inliner, origins, top, out)));
      return [...out, ...(t.isStatement(written) ? [written] : deliver(written as t.Expression))];
    });
  };
  const build = (deliver: Deliver): Code => {
    if (!base || !head || !operand) return loops(deliver);
    const present = t.identifier(head.name);
    const receiver = settle(
      inliner.copy(operand, (node) => (node === base ? present : undefined)),
      present,
    );
    return when(
      expression`${head.name} != null`,
      [...code`const ${items} = ${receiver};`, ...loops(deliver)],
      deliver(literal(undefined)),
    );
  };

  const name = steps
    .map(({ kind }, i) => (i === 0 ? kind : capitalized(kind)))
    .slice(0, 3)
    .join('');
  const added = placement.replace(top, { name: `${name}Loop`, head, origins, build });
  for (const declaration of constants.values()) placement.remove(declaration);
  const variables = space.fileVariables.map((one) => declare('var', t.identifier(one)));
  for (const variable of variables) placement.declareAtTopLevel(variable);
  const routines = [...space.routines].flatMap((one) => runtime.declare(one, placement));
  return { removed: [top, ...constants.values()], added: [...added, ...variables, ...routines] };
}
