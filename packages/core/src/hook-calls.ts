import type { t } from './babel';
import { isCall, isMember, memberName, unwrap } from './walk';

/** A call of a React hook, which must run on every render and in the same order. */
export function isHookCall(node: t.Node): boolean {
  const callee = isCall(node) ? unwrap(node.callee) : undefined;
  if (callee?.type === 'Identifier') return /^use([A-Z0-9]|$)/.test(callee.name);
  return !!callee && isMember(callee) && /^use[A-Z0-9]/.test(memberName(callee) ?? '');
}
