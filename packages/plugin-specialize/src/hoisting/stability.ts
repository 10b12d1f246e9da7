import { asMethodCall, callMadeWith, CHANGING_METHODS, Declined, describe, footprintOf } from '@residuum/core';
import { freshnessOf, functionBehind, isConstant, isMember, isSubtype, isWriteTarget, mayRepeat } from '@residuum/core';
import { isCount, memberName, PRIMITIVE, t, unwrap, walk } from '@residuum/core';
import type { Binding, Deed, Reference, Unit } from '@residuum/core';
import { isPrivateData } from './read-only';
import type { Region } from './regions';
import { listed, type Work } from './work';

/** What must stay the same for the kept results to hold. */
export interface Dependencies {
  /** Variables that must not be assigned. */
  readonly variables: ReadonlySet<Binding>;
  /** Variables through which the arguments were reached, whose objects must not be changed. */
  readonly roots: ReadonlySet<Binding>;
  /** Expressions that may give an object which other code can reach. */
  readonly exposed: readonly t.Node[];
}

const CAUSES: ReadonlyMap<Deed, string> = new Map([
  ['writes', 'changes an object'],
  ['unseen', 'calls unknown code'],
  ['computes', 'calls unknown code'],
  ['suspends', 'lets other code run'],
]);

const lineOf = (node: t.Node): string => (node.loc ? ` on line ${node.loc.start.line}` : '');

/** A name, a constant or a chain of properties: it gives the same thing as long as nothing changes. */
function isPath(expression: t.Node, unit: Unit): boolean {
  const node = unwrap(expression);
  if (isMember(node)) return isPath(node.object, unit) && (!node.computed || isPath(node.property, unit));
  if (node.type === 'Identifier') return !!unit.scopes.bindingOf(node) || unit.builtins.pathOf(node) !== undefined;
  const { type, effects } = describe(node, unit);
  return node.type === 'ThisExpression' || (isSubtype(type, PRIMITIVE) && effects === 0);
}

function isExposed(expression: t.Node, unit: Unit): boolean {
  let root = unwrap(expression);
  const isPrimitive = (node: t.Node): boolean => isSubtype(describe(node, unit).type, PRIMITIVE);
  if (!isMember(root) && isPrimitive(root)) return false;
  while (isMember(root) && !root.computed) root = unwrap(root.object);
  const binding = unit.scopes.bindingOf(root);
  return !binding || !isPrivateData(binding, unit);
}

export function dependenciesOf(args: readonly t.Node[], work: Work, unit: Unit): Dependencies {
  const variables = new Set<Binding>(work.inputs.keys());
  const exposed = args.filter((argument) => isExposed(argument, unit));
  for (const [binding, read] of work.inputs) {
    const isCode = functionBehind(read, unit) || binding.kind === 'class' || callMadeWith(read, unit);
    if (isCode && binding.kind === 'import') variables.delete(binding);
    if (!isCode && isExposed(read, unit)) exposed.push(read);
  }
  return { variables, exposed, roots: new Set([...variables, ...footprintOf(args, unit).reads.keys()]) };
}

/** Adds what a call needs, since unlike `bind` it evaluates its arguments each time. */
export function withArguments(dependencies: Dependencies, args: readonly t.Node[], unit: Unit): Dependencies {
  const variables = new Set(dependencies.variables);
  for (const argument of args) {
    if (!isPath(argument, unit)) {
      throw new Declined(
        'the argument is known only at run time, and is computed again for each call',
        'Put it in a `const` before the loop.',
      );
    }
    for (const binding of footprintOf([argument], unit).reads.keys()) variables.add(binding);
  }
  return { ...dependencies, variables };
}

/** Declines unless the variables keep their values. Gives the reason why an exposed object could change, if any. */
export function checkRegion(
  region: Region,
  { variables, roots, exposed }: Dependencies,
  work: Work,
  unit: Unit,
): Declined | undefined {
  const { scopes } = unit;
  const { assigns, changes, deeds } = footprintOf(region.code, unit, work);
  const inside = new Set<t.Node>();
  for (const part of region.code) walk(part, (node) => void inside.add(node));
  const where = region.kind === 'function' ? 'the code between the calls' : `the ${region.kind}`;
  const unknown = deeds.get('unseen') ?? deeds.get('computes') ?? deeds.get('suspends');
  const home = scopes.scopeAt(region.anchor).fn;

  for (const binding of variables) {
    const { name, kind, scope } = binding;
    const isElsewhere = binding.reassignedInClosure || (binding.reassigned && scope.fn !== home) || kind === 'import';
    const remedy = `Copy \`${name}\` to a \`const\` outside the code that repeats, or compute what depends on it there.`;
    if (assigns.has(binding) || inside.has(binding.identifier))
      throw new Declined(
        `${where} gives \`${name}\` a new value${lineOf(assigns.get(binding) ?? binding.identifier)}`,
        remedy,
      );
    if (
      (binding.opaque && !isConstant(binding) && !functionBehind(binding.identifier, unit)) ||
      (unknown && isElsewhere)
    )
      throw new Declined(`${where} could change \`${name}\` through code that cannot be seen`, remedy);
  }
  if (exposed.length === 0) return undefined;

  const subject = listed([...new Set(exposed.map(spell))]);
  const refusal = (cause: string, node: t.Node): Declined =>
    new Declined(
      `${where} could change ${subject}: it ${cause}${lineOf(node)}`,
      `Move that out of ${where}, or compute what depends on ${subject} before it.`,
    );
  for (const [deed, cause] of CAUSES) {
    const node = deeds.get(deed);
    if (node) return refusal(cause, node);
  }
  for (const { identifier } of roots) if (inside.has(identifier)) return refusal('declares it', identifier);
  for (const [owner, node] of changes)
    if (roots.has(owner) || !isApart(owner, region, inside, unit)) return refusal(`changes \`${owner.name}\``, node);
  return undefined;
}

function spell(expression: t.Node): string {
  const node = unwrap(expression);
  if (isMember(node)) return `${spell(node.object)}${node.computed ? '[…]' : `.${memberName(node) ?? '#'}`}`;
  return node.type === 'Identifier' ? node.name : node.type === 'ThisExpression' ? 'this' : 'the argument';
}

/** Whether a collection that the region fills cannot have become part of anything else by then. */
function isApart(owner: Binding, { anchor }: Region, inside: ReadonlySet<t.Node>, unit: Unit): boolean {
  const { scopes } = unit;
  let runsOnce = true;
  for (let child: t.Node | undefined = anchor; child && child !== owner.scope.node;) {
    const parent = scopes.parentOf(child);
    if (parent && parent !== owner.scope.node && mayRepeat(child, parent)) runsOnce = false;
    child = parent;
  }
  const first = owner.references.find(({ node }) => inside.has(node))?.order ?? Infinity;
  const isLate = ({ node, order, scope }: Reference): boolean =>
    runsOnce && (inside.has(node) || (order > first && scope.fn === owner.scope.fn));
  const keepsItIn = ({ node: use, scope, reads }: Reference): boolean => {
    const node = scopes.wrapped(use);
    const parent = scopes.parentOf(node);
    if (!reads || !parent || (parent.type === 'ReturnStatement' && scope.fn === owner.scope.fn)) return true;
    const receiver = asMethodCall(parent)?.receiver;
    if (receiver && scopes.globalName(receiver) === 'console') return true;
    if (!isMember(parent)) return false;
    const key = memberName(parent) ?? '';
    const isFilled =
      /^(push|unshift)$/.test(key) || isCount(parent, unit) || isWriteTarget(parent, scopes.parentOf(parent), scopes);
    const givesItself =
      CHANGING_METHODS.has(key) && !t.isExpressionStatement(scopes.parentOf(scopes.parentOf(parent) ?? parent));
    return isFilled || (!givesItself && freshnessOf(owner, unit, () => undefined) <= 1);
  };
  return !owner.exported && owner.references.every((reference) => isLate(reference) || keepsItIn(reference));
}
