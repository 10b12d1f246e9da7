import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import type { UnpluginBuildContext, UnpluginContextMeta, UnpluginOptions } from 'unplugin';
import type { LoaderContext } from 'webpack';
import { configurationOf, type HostOptions, type Request } from '@residuum/host';
import { fileOf, Session } from './session';

const loaderOf = (context: UnpluginBuildContext): LoaderContext<unknown> =>
  (context.getNativeBuildContext?.() as { loaderContext: LoaderContext<unknown> }).loaderContext;

async function resolve(loader: LoaderContext<unknown>, { specifier, importer, kind }: Request) {
  const resolver = loader.getResolve({ dependencyType: kind === 'import' ? 'esm' : 'commonjs' });
  // webpack escapes a `#` in a path, to tell it from a fragment.
  return fileOf(((await resolver(dirname(importer), specifier)) || '').replaceAll('\0#', '#'));
}

/**
 * Between builds, ts-loader replays the loaders that came before it through a compilation that has ended, which
 * fails the watcher. Ours has done its work by now, and ts-loader is better off checking the original.
 */
function hideFromTsLoader({ loaders }: LoaderContext<unknown>, ident: string): void {
  if (loaders.at(-1)?.ident === ident && loaders.some(({ path }) => path.includes('ts-loader'))) loaders.pop();
}

/** The plugins for webpack and Rspack, which share an interface. */
export function webpackLikePlugins(options: HostOptions, { framework }: UnpluginContextMeta): UnpluginOptions[] {
  const session = new Session(options, { silenceTypeChecker: true });
  const dependencies = new Map<string, readonly string[]>();
  // The name is part of each module's identifier, so a persistent cache misses after a change of options or version.
  const name = `residuum-${createHash('sha256').update(configurationOf(options)).digest('hex').slice(0, 8)}`;
  const optimize: UnpluginOptions = {
    name,
    enforce: 'pre',
    transformInclude: (id) => session.accepts(id),
    async transform(source, id) {
      const loader = loaderOf(this);
      if (loader._module?.type.startsWith('asset')) return undefined;
      const warn = (message: string) => loader.emitWarning(Object.assign(new Error(message), { stack: '' }));
      const result = await session.transform(source, id, { warn, resolve: (request) => resolve(loader, request) });
      dependencies.set(id, result.dependencies);
      for (const path of result.dependencies) this.addWatchFile(path);
      return result.output;
    },
    buildEnd: () => session.endBuild(),
    watchChange: () => session.forgetResolutions(),
  };
  // ts-loader clears the dependencies that earlier loaders added.
  const watch: UnpluginOptions = {
    name: `${name}-watch`,
    enforce: 'post',
    transformInclude: (id) => session.accepts(id),
    transform(_source, id) {
      for (const path of dependencies.get(id) ?? []) this.addWatchFile(path);
      if (framework === 'webpack') hideFromTsLoader(loaderOf(this), name);
      return undefined;
    },
  };
  return [optimize, watch];
}
