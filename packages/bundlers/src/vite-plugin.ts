import { normalize } from 'node:path';
import type { UnpluginOptions } from 'unplugin';
import type { ResolvedConfig } from 'vite';
import type { HostOptions } from '@residuum/host';
import { resolveId, rollupLikePlugin } from './rollup-like';
import { pathOf } from './session';

export function vitePlugin(options: HostOptions): UnpluginOptions {
  let config: ResolvedConfig | undefined;
  let resolveUnbundled: ReturnType<ResolvedConfig['createResolver']> | undefined;
  /** For each module, the files it read and whether any of their code or data may now be in it. */
  const readers = new Map<string, { files: readonly string[]; specialized: boolean }>();

  const plugin = rollupLikePlugin(options, {
    async resolve(context, request) {
      const id = await resolveId(context, request);
      if (!id || config?.command !== 'serve') return id;
      // The dev server answers with its own bundle of a package, or with a version after the path.
      if (!id.startsWith(config.cacheDir)) return /\?v=\w+$/.test(id) ? pathOf(id) : id;
      resolveUnbundled ??= config.createResolver();
      return resolveUnbundled(request.specifier, request.importer);
    },
    transformed(_context, id, { dependencies, sites }) {
      const specialized = sites.some(({ pass, status }) => pass === 'specialize' && status === 'applied');
      readers.set(id, { files: dependencies, specialized });
    },
  });

  return {
    ...plugin,
    vite: {
      configResolved: (resolved) => void (config = resolved),
      // Left to itself, Vite only refreshes the URLs in a module whose import changed, and keeps its transformed code.
      hotUpdate({ file, modules, timestamp }) {
        const graph = this.environment.moduleGraph;
        const stale = [...readers].flatMap(([id, { files, specialized }]) => {
          const module = files.includes(normalize(file)) ? graph.getModuleById(id) : undefined;
          if (module) graph.invalidateModule(module, new Set(), timestamp, specialized);
          return module && specialized ? [module] : [];
        });
        return stale.length > 0 ? [...new Set([...modules, ...stale])] : undefined;
      },
    },
  };
}
