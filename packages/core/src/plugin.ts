import type { BabelFile, ConfigAPI, PluginObj } from '@babel/core';
import type { t } from './babel';
import { pinHeader } from './code/licences';
import { keepTypesApart } from './code/parentheses';
import { SourceError } from './errors';
import { keepImportEffects, usedImports } from './imports';
import { checkOptions, COMMON_RULES, type CommonOptions, type OptionRules } from './options';
import { noteParser, restorerOf } from './original-tree';
import { isSoleTransform, registerOwn } from './other-plugins';
import { describeSite, formatSite, type PassName, type Site } from './report';
import { Unit } from './unit';

export interface Pass<Options extends object = Record<never, never>> {
  readonly name: PassName;
  readonly options: OptionRules<Options>;
  /** It edits only through `Unit.replace` and `StatementEdits`, or tells `Unit.changed` where. */
  readonly editsAreLocal?: boolean;
  run(unit: Unit, options: Options): void;
}

export type PluginApi = ConfigAPI & { assumption(name: string): boolean | undefined };
export type Step = (unit: Unit) => void;

/** What has been done to a file. Plugins that are listed one by one share it. */
interface Progress {
  unit: Unit;
  readonly steps: Step[];
  readonly restore: () => void;
}

const files = new WeakMap<BabelFile, Progress>();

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
    if (unit.isDamaged) return;
    if (unit.version === 0) pinHeader(unit.program);
    unit.refresh();
    unit.editsAreLocal = pass.editsAreLocal ?? false;
    unit.attempt({ pass: pass.name, node: unit.program }, () => pass.run(unit, options));
  };

export function pluginOfSteps(name: string, api: PluginApi, options: CommonOptions, steps: readonly Step[]): PluginObj {
  const pureGetters = api.assumption('pureGetters') ?? false;
  const plugin: PluginObj & { parserOverride: typeof noteParser } = {
    name,
    parserOverride: noteParser,
    // By `Program.enter`, other plugins may already have rewritten the file.
    pre(file) {
      try {
        const settings = { ...options, pureGetters, filename: file.opts.filename ?? undefined };
        const progress = files.get(file) ?? {
          unit: new Unit(file.ast, settings),
          steps: [],
          restore: restorerOf(file),
        };
        files.set(file, progress);
        progress.unit.settings = settings;
        runSteps(file, progress, steps);
      } catch (error) {
        throw error instanceof SourceError ? withCodeFrame(file, error) : error;
      }
    },
    visitor: {
      // With no visitor to serve, Babel's walk would only build scopes, from some that are out of date.
      Program(path, { file }) {
        if (isSoleTransform(file)) path.skip();
      },
    },
  };
  registerOwn(plugin);
  return plugin;
}

function runKeepingImports(unit: Unit, steps: readonly Step[]): void {
  const imports = usedImports(unit);
  for (const step of steps) step(unit);
  if (unit.isDamaged) return;
  keepImportEffects(unit, imports);
  if (unit.isTypeScript && keepTypesApart(unit.program)) unit.changed();
}

function runSteps(file: BabelFile, progress: Progress, steps: readonly Step[]): void {
  const { unit: first } = progress;
  const { version, settings, failures } = first;
  const earlierSites = first.sites.length;
  progress.steps.push(...steps);
  runKeepingImports(first, steps);
  while (progress.unit.isDamaged) {
    progress.restore();
    progress.unit = new Unit(file.ast, settings, failures);
    runKeepingImports(progress.unit, progress.steps);
  }
  const { sites } = progress.unit;
  Object.assign(file.metadata, { residuum: sites });
  for (const site of sites.slice(earlierSites)) {
    if (site.status === 'failed') console.warn(`residuum: ${formatSite(site)}`);
    if (settings.strict && site.annotated && site.status !== 'applied') throw strictError(site);
  }
  // Later plugins trust `path.scope`, which knows nothing of the edits.
  if ((first.isDamaged || first.version !== version) && !isSoleTransform(file)) file.scope.crawl();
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
