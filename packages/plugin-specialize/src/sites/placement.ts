import { Declined, statementAround, t, type Binding, type Call, type Scope } from '@residuum/core';
import { use } from '../machine/residual';
import { finish } from '../tidy';
import type { SourceModule } from '../world/source-module';
import type { Residue } from './residual-function';

export interface Placement {
  /** The function is declared before the statement that holds this node. */
  readonly anchor: t.Node;
  /** Local constants that the caller passes first. */
  readonly lifted: readonly Binding[];
  /** The outer names that the code uses. */
  readonly bindings: readonly Binding[];
  readonly needsStrict: boolean;
}

const RENAME = 'Rename the variable that hides it.';

/** The outermost statement around the call that sees the variables of a scope. */
function anchorIn(scope: Scope, call: Call, module: SourceModule): t.Node {
  const statements = [...module.ancestors(call)].filter((node) => statementAround(node, module.unit) === node);
  const anchor = statements.findLast((node) => scope.encloses(module.scopes.scopeAt(node)));
  if (!anchor)
    throw new Declined(
      'it uses a parameter of the function around it, from among the parameters',
      'Move the call into the body.',
    );
  return anchor;
}

function needsStrict({ draft, entry }: Residue, scope: Scope): boolean {
  const { modes } = draft.residual;
  const needed = modes.has('strict') && !scope.strict;
  if (modes.has('sloppy') && (scope.strict || needed))
    throw new Declined('it mixes strict and sloppy code', "Add 'use strict' to the sloppy code.");
  if (needed && entry.params.some((param) => t.isRestElement(param)))
    throw new Declined('a strict function is called with a spread from sloppy code', "Add 'use strict' to the file.");
  return needed;
}

/** Finds where the residual function can see all that it uses, and makes it valid code for that place. */
export function place(residue: Residue, call: Call, module: SourceModule): Placement {
  const { draft, entry } = residue;
  const { program } = module.scopes;
  const callScope = module.scopes.scopeAt(call);
  const outer = draft.outerVariables();
  const locals = outer.flatMap((variable) =>
    variable.binding && variable.binding.scope !== program ? { variable, binding: variable.binding } : [],
  );
  const fixed = locals.filter(
    ({ variable, binding }) => !variable.stable || callScope.lookup(binding.name) !== binding,
  );
  const innermost = fixed.reduce(
    (scope, { binding }) => (scope.encloses(binding.scope) ? binding.scope : scope),
    program,
  );
  const anchor = anchorIn(innermost, call, module);
  const scope = module.scopes.scopeAt(anchor);
  const lifted = locals.filter(({ binding }) => !binding.scope.encloses(scope));
  for (const { variable } of lifted) Object.assign(variable, { kind: 'native' });
  for (const { hint, binding, kind } of outer) {
    // Tables stand at the top of the file.
    const isHidden = scope.lookup(hint) !== binding || (!binding && !!program.lookup(hint));
    if (kind !== 'native' && isHidden) throw new Declined(`\`${hint}\` means something else at the call`, RENAME);
  }
  for (let inner: Scope | undefined = callScope; inner; inner = inner.parent) {
    if (inner.dynamic)
      throw new Declined('`eval` or `with` hides what names mean at the call', 'Move the call away from it.');
  }
  entry.params.unshift(...lifted.map(({ variable }) => use(variable)));
  const strict = needsStrict(residue, scope);
  finish(draft);
  return {
    anchor,
    lifted: lifted.map(({ binding }) => binding),
    bindings: outer.flatMap(({ binding }) => binding ?? []),
    needsStrict: strict,
  };
}
