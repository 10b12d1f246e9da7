import type { BabelFile, PluginObj } from '@babel/core';

type Loaded = PluginObj & { readonly generatorOverride?: unknown };

const ownHooks = new WeakSet<object>();

export const registerOwn = ({ pre }: PluginObj): void => void (pre && ownHooks.add(pre));

/** Ours, or one that only turns on some syntax. Babel keeps its own marks in a visitor under names with `_`. */
const needsNoScopes = ({ pre, post, visitor, generatorOverride }: Loaded): boolean =>
  pre ? ownHooks.has(pre) : !post && !generatorOverride && Object.keys(visitor).every((key) => key.startsWith('_'));

/** Whether the tree goes from Residuum straight to the printer, so that nothing looks at Babel's paths or scopes. */
export function isSoleTransform({ opts }: BabelFile): boolean {
  // Once loaded, `plugins` includes those of the presets, and `presets` holds only further passes.
  return !opts.ast && !opts.presets?.length && ((opts.plugins ?? []) as Loaded[]).every(needsNoScopes);
}
