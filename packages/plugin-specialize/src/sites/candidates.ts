import {
  asMethodCall,
  constantValue,
  isCall,
  isMember,
  literalKey,
  memberName,
  t,
  unwrap,
  type Call,
} from '@residuum/core';
import { requestOf, type Imports } from '../world/imports';
import type { SourceModule } from '../world/source-module';

/** A call that may reach an annotated function, or that is annotated itself. Only evaluation can tell. */
export interface Candidate {
  readonly call: Call;
  readonly isAnnotated: boolean;
  /** The annotated function that the text of the call names, if it does. */
  readonly target?: { readonly fn: t.Function; readonly module: SourceModule };
  readonly binds: boolean;
  /** The target is an export that other modules could replace. */
  readonly isCommonJs?: boolean;
}

const MOST_ALIASES = 8;
const mayLeadToAnnotation = (source: string): boolean => /@specialize|\bexport\s*[*{]/.test(source);

const annotatedFunctions = ({ annotations }: SourceModule): t.Function[] =>
  annotations.all('specialize').flatMap(({ target }) => (t.isFunction(target) ? target : []));

/** The key under which a function is written as a method or a property. */
export function methodNameOf(fn: t.Function, { scopes }: SourceModule): string | undefined {
  const holder = t.isMethod(fn) ? fn : scopes.parentOf(scopes.wrapped(fn));
  if (holder?.type === 'AssignmentExpression') return isMember(holder.left) ? memberName(holder.left) : undefined;
  return holder && 'key' in holder ? literalKey(holder.key, 'computed' in holder && holder.computed) : undefined;
}

const rootOf = (node: t.Node): t.Node =>
  isMember(node) ? rootOf(unwrap(node.object)) : node.type === 'NewExpression' ? unwrap(node.callee) : node;

type Lead = Pick<Candidate, 'target' | 'isCommonJs'> | undefined;

function leadOf(expression: t.Node, module: SourceModule, imports: Imports, steps = MOST_ALIASES): Lead {
  const node = unwrap(expression);
  if (steps === 0) return undefined;
  if (t.isFunction(node)) return module.annotations.on(node, 'specialize') && { target: { fn: node, module } };
  const binding = module.scopes.bindingOf(rootOf(node));
  const request = binding && requestOf(binding, module);
  const key = isMember(node) ? memberName(node) : undefined;
  const hasMethod = (owner: SourceModule): boolean =>
    key !== undefined &&
    annotatedFunctions(owner).some((fn) => (methodNameOf(fn, owner) ?? ('id' in fn && fn.id?.name)) === key);
  if (request) {
    const isPicked = request.name === '*' && key !== undefined;
    const found = imports.resolve(
      module,
      isPicked ? { ...request, name: key } : request,
      'project',
      mayLeadToAnnotation,
    );
    if (found && key !== undefined && !isPicked) return hasMethod(found.module) ? {} : undefined;
    const lead = found && leadOf(found.node, found.module, imports, steps - 1);
    return lead && { ...lead, isCommonJs: found.isCommonJs };
  }
  if (isMember(node)) return hasMethod(module) ? {} : undefined;
  // A factory may return an annotated closure.
  if (isCall(node))
    return annotatedFunctions(module).some((fn) => module.scopes.scopeAt(fn).fn.kind !== 'program') ? {} : undefined;
  const isGlobal = binding?.kind === 'function' && !binding.reassigned;
  const value = isGlobal ? binding.declaration : constantValue(node, module.unit);
  return value === node ? undefined : leadOf(value, module, imports, steps - 1);
}

/** The tagged templates whose tag may be an annotated function. */
export const findTagged = (main: SourceModule, imports: Imports): t.TaggedTemplateExpression[] =>
  main.scopes.calls
    .filter((node) => node.type === 'TaggedTemplateExpression')
    .filter(({ tag }) => leadOf(tag, main, imports)?.target);

export function findCandidates(calls: readonly Call[], main: SourceModule, imports: Imports): Candidate[] {
  const leads = new Map<unknown, Lead>();
  const leadTo = (callee: t.Node): Lead => {
    const key = main.scopes.bindingOf(unwrap(callee)) ?? callee;
    if (!leads.has(key)) leads.set(key, leadOf(callee, main, imports));
    return leads.get(key);
  };
  return calls.flatMap((call) => {
    const isAnnotated = !!main.annotations.on(call, 'specialize');
    const method = asMethodCall(call);
    const bound = method?.name === 'bind' && !isAnnotated ? leadTo(method.receiver) : undefined;
    const lead = bound?.target ? bound : leadTo(call.callee);
    return lead || isAnnotated ? { call, isAnnotated, binds: !!bound?.target, ...lead } : [];
  });
}
