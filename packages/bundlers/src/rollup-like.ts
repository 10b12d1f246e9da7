import { isAbsolute, normalize } from 'node:path';
import type { PluginContext, TransformPluginContext } from 'rollup';
import type { UnpluginOptions } from 'unplugin';
import { isInPackage, stampOf, type HostOptions, type Request, type Result } from '@residuum/host';
import { fileOf, Session } from './session';

export interface Dialect {
  resolve(context: PluginContext, request: Request): Promise<string | undefined>;
  transformed?(context: PluginContext, id: string, result: Result): void;
}

/** Asks the other plugins and the bundler. Each of them reads its own way of saying `require`. */
export async function resolveId(context: PluginContext, { specifier, importer, kind }: Request) {
  const isRequire = kind === 'require';
  const how = { kind: isRequire ? 'require-call' : 'import-statement', custom: { 'node-resolve': { isRequire } } };
  const resolved = await context.resolve(specifier, importer, how);
  return resolved && !resolved.external ? resolved.id : undefined;
}

/** The plugin for Rollup, Rolldown and Vite, which share an interface. */
export function rollupLikePlugin(options: HostOptions, dialect: Dialect): UnpluginOptions {
  // All three take every position in a transform's map to be in the transformed file.
  const session = new Session(options, { singleSource: true, silenceTypeChecker: true });
  return {
    name: 'residuum',
    enforce: 'pre',
    transform: {
      // Unlike `enforce`, this also counts in Rollup and Rolldown.
      ...{ order: 'pre' },
      filter: { id: /\.[cm]?[jt]sx?(\?|$)/ },
      async handler(source, id) {
        if (!session.accepts(id)) return undefined;
        const context = this as unknown as TransformPluginContext & { environment?: { name: string } };
        const result = await session.transform(source, id, {
          environment: context.environment?.name,
          warn: (message) => this.warn(message),
          async resolve(request) {
            const file = fileOf(await dialect.resolve(context, request));
            return file && isAbsolute(file) ? normalize(file) : undefined;
          },
        });
        for (const path of result.dependencies) this.addWatchFile(path);
        dialect.transformed?.(context, id, result);
        return result.output;
      },
    },
    watchChange: () => session.forgetResolutions(),
    buildEnd: () => session.endBuild(),
  };
}

/**
 * To resolve an `import`, Rollup's CommonJS plugin waits for the module to be transformed, which in a cycle of
 * imports is for ever. It does not wait for a `require`, and only a package can tell the two apart.
 */
async function resolveWithoutLoading(context: PluginContext, request: Request): Promise<string | undefined> {
  const required = await resolveId(context, { ...request, kind: 'require' });
  if (request.kind === 'require' || (required && !isInPackage(required))) return required;
  return (await resolveId(context, request))?.replace(/^\0(.*)\?commonjs-es-import$/, '$1');
}

/** Rollup's `cache` option knows nothing of watched files, so each module records what it read. */
export function rollupPlugin(options: HostOptions): UnpluginOptions {
  const plugin = rollupLikePlugin(options, {
    resolve: resolveWithoutLoading,
    transformed(context, id, { dependencies }) {
      const stamps = dependencies.map((path) => [path, stampOf(path)]);
      Object.assign(context.getModuleInfo(id)?.meta ?? {}, { residuum: stamps });
    },
  });
  return {
    ...plugin,
    rollup: {
      shouldTransformCachedModule({ meta }) {
        const stamps: [string, string | undefined][] = meta['residuum'] ?? [];
        return stamps.some(([path, stamp]) => stampOf(path) !== stamp) || null;
      },
    },
  };
}
