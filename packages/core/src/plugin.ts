import type { BabelFile, ConfigAPI, PluginObj } from '@babel/core';
import { t } from './babel';
import { SourceError } from './errors';
import { checkOptions, COMMON_RULES, type CommonOptions, type OptionRules } from './options';
import { describeSite, formatSite, type PassName, type Site } from './report';
import { Unit } from './unit';

export interface Pass<Options extends object = Record<never, never>> {
  readonly name: PassName;
  readonly options: OptionRules<Options>;
  run(unit: Unit, options: Options): void;
}

export type PluginApi = ConfigAPI & { assumption(name: string): boolean | undefined };
export type Step = (unit: Unit) => void;

/** Plugins that are listed one by one still share a file's analysis. */
const units = new WeakMap<BabelFile, Unit>();

/** A pass as a Babel plugin that works alone. */
export function pluginOf<Options extends object>(pass: Pass<Options>) {
  return (api: PluginApi, options: Options & CommonOptions): PluginObj => {
    checkOptions(`residuum/plugin-${pass.name}`, options, { ...COMMON_RULES, ...pass.options });
    return pluginOfSteps(`residuum-${pass.name}`, api, options, [stepOf(pass, options)]);
  };
}

export const stepOf =
  <Options extends object>(pass: Pass<Options>, options: Options): Step =>
  (unit) => {
    unit.refresh();
    unit.attempt({ pass: pass.name, node: unit.program }, () => pass.run(unit, options));
  };

export function pluginOfSteps(name: string, api: PluginApi, options: CommonOptions, steps: readonly Step[]): PluginObj {
  const pureGetters = api.assumption('pureGetters') ?? false;
  return {
    name,
    // By `Program.enter`, other plugins may already have rewritten the file.
    pre(file) {
      try {
        const settings = { ...options, pureGetters, filename: file.opts.filename ?? undefined };
        const unit = units.get(file) ?? new Unit(file.ast, settings);
        units.set(file, unit);
        unit.settings = settings;
        runSteps(file, unit, steps);
      } catch (error) {
        throw error instanceof SourceError ? withCodeFrame(file, error) : error;
      }
    },
    visitor: {},
  };
}

function runSteps(file: BabelFile, unit: Unit, steps: readonly Step[]): void {
  const { version, sites } = unit;
  const earlierSites = sites.length;
  for (const step of steps) step(unit);
  Object.assign(file.metadata, { residuum: sites });
  for (const site of sites.slice(earlierSites)) {
    if (site.status === 'failed') console.warn(`residuum: ${formatSite(site)}`);
    if (unit.settings.strict && site.annotated && site.status !== 'applied') throw strictError(site);
  }
  if (unit.version !== version) updateBabelScopes(file);
}

/** Later plugins trust `path.scope`, which knows nothing of the edits. */
function updateBabelScopes(file: BabelFile): void {
  const usedImports = Object.values(file.scope.bindings).filter(
    ({ kind, referenced }) => kind === 'module' && referenced,
  );
  const declarations = usedImports.map(({ path, identifier }) => ({ path: path.parentPath, name: identifier.name }));
  file.scope.crawl();
  // TypeScript drops an import that looks unused, and its side effects with it.
  const orphaned = new Set(
    declarations.filter(({ name }) => file.scope.getBinding(name)?.referenced === false).map(({ path }) => path),
  );
  for (const path of orphaned) {
    if (!path?.isImportDeclaration() || !/\.[cm]?tsx?$/.test(file.opts.filename ?? '')) continue;
    const { body } = file.ast.program;
    body.splice(body.indexOf(path.node), 0, {
      ...t.cloneNode(path.node, true, true),
      specifiers: [],
      leadingComments: null,
      trailingComments: null,
    });
  }
}

function strictError(site: Site): SourceError {
  const loc = {
    start: { line: site.line, column: site.column - 1 },
    end: { line: site.endLine, column: site.endColumn - 1 },
  };
  return new SourceError(describeSite(site), { loc } as t.Node);
}

function withCodeFrame(file: BabelFile, { at, message }: SourceError): Error {
  const start = at.loc?.start;
  const where = start ? ` (${start.line}:${start.column})` : '';
  const [first, ...rest] = message.split('\n');
  const error = file.hub.buildError({ loc: at.loc } as t.Node, [`${first}${where}`, ...rest].join('\n'), SyntaxError);
  return Object.assign(error, { loc: start });
}
