// A generated program is a tree of fragments, so that it can shrink without losing its types or its loop bounds.
import type { Variable } from './scope';

export interface Mention {
  readonly variable: Variable;
  readonly declares?: boolean;
}

export interface Fragment {
  /** Fragments of one rule can stand in for each other. */
  readonly rule?: string;
  readonly simplest?: string;
  readonly parts: Part[];
}

export type Part = string | Mention | Fragment;

const isFragment = (part: Part): part is Fragment => typeof part !== 'string' && 'parts' in part;

export const print = (part: Part): string =>
  typeof part === 'string' ? part : isFragment(part) ? part.parts.map(print).join('') : part.variable.name;

const fragmentsOf = (root: Fragment): Fragment[] => [root, ...root.parts.filter(isFragment).flatMap(fragmentsOf)];

function replace(root: Fragment, target: Fragment, replacement: Fragment): Fragment {
  if (root === target) return replacement;
  return { ...root, parts: root.parts.map((part) => (isFragment(part) ? replace(part, target, replacement) : part)) };
}

function declaresAllItUses(root: Fragment) {
  const parts = fragmentsOf(root).flatMap((fragment) => fragment.parts);
  const mentions = parts.filter((part) => typeof part !== 'string' && 'variable' in part);
  const declared = new Set(mentions.filter(({ declares }) => declares).map(({ variable }) => variable));
  return mentions.every(({ variable }) => declared.has(variable));
}

function smallerThan(fragment: Fragment): Fragment[] {
  const { rule, simplest } = fragment;
  const inner = fragmentsOf(fragment).filter((other) => rule !== undefined && other.rule === rule);
  const size = print(fragment).length;
  return [...(simplest === undefined ? [] : [{ rule, parts: [simplest] }]), ...inner].filter(
    (other) => print(other).length < size,
  );
}

/** Programs with one fragment made smaller. Starting at the last success avoids retrying what just failed. */
export function* shrinks(root: Fragment, start: number): Generator<{ root: Fragment; position: number }> {
  const fragments = fragmentsOf(root);
  for (let step = 0; step < fragments.length; step++) {
    const position = (start + step) % fragments.length;
    for (const replacement of smallerThan(fragments[position])) {
      const smaller = replace(root, fragments[position], replacement);
      if (declaresAllItUses(smaller)) yield { root: smaller, position };
    }
  }
}
