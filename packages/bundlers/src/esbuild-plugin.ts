import { dirname, extname } from 'node:path';
import type { BuildOptions, Loader, PluginBuild } from 'esbuild';
import type { UnpluginOptions } from 'unplugin';
import { relativeTo, type HostOptions, type Request } from '@residuum/host';
import { pathOf, Session } from './session';

async function resolve(build: PluginBuild, { specifier, importer, kind }: Request): Promise<string | undefined> {
  const how = kind === 'import' ? 'import-statement' : 'require-call';
  const found = await build.resolve(specifier, {
    importer,
    namespace: 'file',
    resolveDir: dirname(importer),
    kind: how,
  });
  return found.namespace === 'file' && !found.external && !found.suffix ? found.path : undefined;
}

/** The warnings of a file that no plugin loads reach the build's result, but too late for esbuild to print them. */
async function showWarnings({ esbuild, initialOptions }: PluginBuild, warnings: readonly string[]): Promise<void> {
  const { logLevel, color = process.stderr.isTTY } = initialOptions;
  if (warnings.length === 0 || logLevel === 'silent' || logLevel === 'error') return;
  const messages = warnings.map((text) => ({ text, pluginName: 'residuum' }));
  process.stderr.write((await esbuild.formatMessages(messages, { kind: 'warning', color })).join(''));
}

export function esbuildPlugin(options: HostOptions): UnpluginOptions {
  const session = new Session(options, {});
  let loaders: BuildOptions['loader'];
  const loaderFor = (id: string): Loader => {
    const extension = extname(pathOf(id));
    return loaders?.[extension] ?? (extension.replace(/^\.[cm]?/, '') as Loader);
  };
  return {
    name: 'residuum',
    transformInclude: (id) => session.accepts(id) && /^[jt]sx?$/.test(loaderFor(id)),
    async transform(source, id) {
      const { build } = this.getNativeBuildContext?.() as { build: PluginBuild };
      const warnings: string[] = [];
      const { output, dependencies } = await session.transform(source, id, {
        warn: (message) => warnings.push(message),
        resolve: (request) => resolve(build, request),
      });
      for (const message of warnings) this.warn(message);
      if (!output) await showWarnings(build, warnings);
      // Any answer would hide the file from later plugins. Its imports are intact, so esbuild watches them itself.
      if (!output) return undefined;
      for (const path of dependencies) this.addWatchFile(path);
      return { code: output.code, map: relativeTo(dirname(id), output.map) };
    },
    buildEnd: () => session.endBuild(),
    esbuild: {
      onLoadFilter: /\.[cm]?[jt]sx?$/,
      config: (buildOptions) => void (loaders = buildOptions.loader),
      loader: (_code, id) => loaderFor(id),
    },
  };
}
