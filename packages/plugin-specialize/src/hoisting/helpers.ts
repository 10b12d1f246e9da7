import { asMethodCall, bindingOfFunction, CALLING_METHODS, callMadeWith, functionBehind } from '@residuum/core';
import { walk, type t, type Unit } from '@residuum/core';
import type { Guard } from './guards';

/** A place where some code names a function that is written outside it. */
export interface Mention {
  readonly name: t.Node;
  readonly helper: t.Function;
  readonly user: t.Node;
}

function isInside(node: t.Node, around: t.Node, { scopes }: Unit): boolean {
  for (let at = scopes.parentOf(node); at; at = scopes.parentOf(at)) if (at === around) return true;
  return false;
}

/** The mentions in some code, and in the functions that it reaches through them. */
export function mentionsFrom(code: readonly t.Node[], unit: Unit): Mention[] {
  const mentions: Mention[] = [];
  const users = new Set(code);
  for (const user of users) {
    walk(user, (name) => {
      const helper = unit.scopes.referenceOf(name) && functionBehind(name, unit);
      if (!helper || isInside(helper, user, unit)) return;
      mentions.push({ name, helper, user });
      users.add(helper);
    });
  }
  return mentions;
}

function canTakeCache({ name, helper }: Mention, unit: Unit): boolean {
  const { usesArguments, usesThis, seenByEval } = unit.scopes.scopeOf(helper);
  if (usesArguments || seenByEval || !bindingOfFunction(helper, unit)) return false;
  if (callMadeWith(name, unit)) return true;
  const method = asMethodCall(unit.scopes.parentOf(unit.scopes.wrapped(name)));
  return !!method && !usesThis && (CALLING_METHODS.has(method.name) || method.name === 'from');
}

/**
 * A guard needs the cache, so a helper that holds one is copied to take it, as is each helper on the way there.
 * Gives the mentions that must name a copy, or nothing if one cannot.
 */
export function routesTo(
  guards: readonly Guard[],
  mentions: readonly Mention[],
  fn: t.Function,
  unit: Unit,
): Mention[] | undefined {
  const holdsGuard = (helper: t.Node): boolean => guards.some(({ operand }) => isInside(operand, helper, unit));
  const reached = new Set<t.Node>([...new Set(mentions.map(({ helper }) => helper))].filter(holdsGuard));
  for (const target of reached) for (const { helper, user } of mentions) if (helper === target) reached.add(user);
  // A function inside `fn` sees the cache already.
  const routes = mentions.filter(({ helper }) => reached.has(helper) && !isInside(helper, fn, unit));
  return routes.every((mention) => canTakeCache(mention, unit)) ? routes : undefined;
}
