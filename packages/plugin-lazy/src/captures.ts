import { asMethodCall, CALLING_METHODS, callMadeWith, Declined, isCall, isConstant } from '@residuum/core';
import { isValueIgnored, t, walk } from '@residuum/core';
import type { Binding, Reference, Unit } from '@residuum/core';

/** A variable that deferred code uses and does not declare. */
export interface Capture {
  readonly binding: Binding;
  readonly references: Reference[];
  /** It may hold another value by the time the code runs, and the code must see the present one. */
  readonly varies: boolean;
}

export interface FreeNames {
  readonly captures: Capture[];
  readonly globals: string[];
}

export function freeNamesOf(code: t.Node, unit: Unit): FreeNames {
  const declared = new Set<Binding | undefined>();
  const uses = new Map<Binding, Reference[]>();
  const globals = new Set<string>();
  walk(code, (node) => {
    const reference = unit.scopes.referenceOf(node);
    if (!reference) declared.add(unit.scopes.bindingOf(node));
    else if (!reference.binding) globals.add(reference.node.name);
    else if (!uses.get(reference.binding)?.push(reference)) uses.set(reference.binding, [reference]);
  });
  const captures = [...uses]
    .filter(([binding]) => !declared.has(binding))
    .map(([binding, references]) => ({ binding, references, varies: varies(binding, references, code, unit) }));
  return { captures, globals: [...globals] };
}

function varies(binding: Binding, references: Reference[], code: t.Node, unit: Unit): boolean {
  const { scopes } = unit;
  if (binding.kind === 'import') {
    // Another module can assign what it exports. For a namespace or a function it is not worth a copy.
    const isData = ({ node }: Reference): boolean => node.type === 'Identifier' && !callMadeWith(node, unit);
    const runsNow = (reference: Reference): boolean => !isInKeptClosure(reference, code, unit);
    return (
      binding.declaration.type !== 'ImportNamespaceSpecifier' && references.some(isData) && references.every(runsNow)
    );
  }
  if (binding.kind === 'function' && !binding.reassigned) return false;
  // One `var` serves every pass of a loop.
  if (isConstant(binding) && binding.kind !== 'var') return false;
  if (!references.some(({ writes }) => writes))
    return binding.reassigned || !references.some((reference) => isInKeptClosure(reference, code, unit));
  const isCount = ({ node, writes }: Reference): boolean =>
    writes && isValueIgnored(scopes.parentOf(node) ?? node, unit);
  if (references.every(isCount) || references.length === binding.references.length) return false;
  throw new Declined(
    `it both assigns \`${binding.name}\` and uses its value, so the time at which it runs decides the result`,
    `Assign \`${binding.name}\` in a statement of its own.`,
  );
}

/** Whether a reference stands in a function, made by `code`, that may be called after `code` has run. */
function isInKeptClosure(reference: Reference, code: t.Node, { scopes }: Unit): boolean {
  const home = scopes.scopeAt(code).fn;
  for (let { fn } = reference.scope; fn !== home && fn.parent; fn = fn.parent.fn) {
    const closure = scopes.wrapped(fn.node);
    const call = scopes.parentOf(closure);
    if (!t.isFunction(fn.node) || fn.node.async || fn.node.generator || !call || !isCall(call)) return true;
    const name = asMethodCall(call)?.name ?? '';
    if (call.callee !== closure && !CALLING_METHODS.has(name) && name !== 'from') return true;
  }
  return false;
}

/** Declines where a copy of the variable would not do for the variable. */
export function checkCopyable({ binding, references }: Capture, code: t.Node, unit: Unit): void {
  if (references.some((reference) => isInKeptClosure(reference, code, unit))) {
    throw new Declined(
      `a function in it reads \`${binding.name}\`, which changes, and may want either its present or a later value`,
      `Copy \`${binding.name}\` to a \`const\` first, or declare the function on its own.`,
    );
  }
}
