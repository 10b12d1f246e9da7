import type { TransformOptions } from '@jest/transform';
import { nodeResolver, type Resolve } from '@residuum/host';

type Config = TransformOptions['config'];

/** What `moduleNameMapper` makes of a specifier: the places to try, in order. */
function candidatesFor(specifier: string, { moduleNameMapper }: Config): string[] {
  for (const [pattern, replacement] of moduleNameMapper) {
    const match = new RegExp(pattern).exec(specifier);
    if (match) return [replacement].flat().map((name) => name.replace(/\$(\d+)/g, (_, group) => match[group] ?? ''));
  }
  return [specifier];
}

/** Jest lends transformers no resolver, so this one follows its settings. A custom resolver could mean anything. */
export function jestResolver(config: Config): Resolve | undefined {
  if (config.resolver || config.automock) return undefined;
  const resolve = nodeResolver({
    extensions: config.moduleFileExtensions.map((extension) => `.${extension}`),
    modules: [...config.moduleDirectories, ...(config.modulePaths ?? [])],
  });
  return (request) =>
    candidatesFor(request.specifier, config)
      .map((specifier) => resolve({ ...request, specifier }))
      .find(Boolean);
}
