import { decide, literal, NULLISH, t, unwrap } from '@residuum/core';
import { replaced } from './expressions';
import type { Folder, Use } from './folder';
import { innerOf, isLink, missingRootOf, residueOf, type Link } from './residue';
import { foldInside } from './walk';

/** The links of a chain, first to last. `a?.b!.c` is one chain. */
function linksOf(last: Link): Link[] {
  const links = [];
  for (let link: t.Node = last; isLink(link); link = unwrap(innerOf(link))) links.push(link);
  return links.reverse();
}

/** Whether a link is the last of its chain. The walk comes to the others afterwards. */
function endsChain({ unit: { scopes } }: Folder, link: Link): boolean {
  const node = scopes.wrapped(link);
  const parent = scopes.parentOf(node);
  return !parent || !isLink(parent) || innerOf(parent) !== node;
}

// known?.a?.b  →  known.a?.b        missing?.a.b(c)  →  void 0
export function foldChain(folder: Folder, chain: Link, use: Use): t.Node {
  const links = endsChain(folder, chain) ? linksOf(chain) : [];
  // `x?.a` is shorter than `void 0`.
  const root = links.length > 1 && use !== 'reference' ? missingRootOf(folder, chain) : undefined;
  if (root && residueOf(folder, root).length === 0)
    return replaced(folder, chain, 'the chain always stops at its first `?.`', [literal(undefined)]);
  foldInside(folder, chain);
  const isNeedless = (link: Link): boolean =>
    decide(folder.typeOf(innerOf(link)), NULLISH) === false && !t.isIdentifier(unwrap(innerOf(link)), { name: 'eval' });
  const needless = new Set(links.filter((link) => link.optional && isNeedless(link)));
  if (needless.size === 0) return chain;
  const before = folder.unit.settings.sizes ? folder.unit.copy(chain) : chain;
  folder.later(() => {
    let mayStop = false;
    for (const link of links) {
      if (needless.has(link)) link.optional = false;
      mayStop ||= link.optional;
      if (!mayStop) Object.assign(link, { type: link.type.replace('Optional', '') });
    }
  });
  folder.record(chain, 'the value before `?.` is never missing', [chain], [before]);
  return chain;
}
