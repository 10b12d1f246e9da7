import type { PluginObj } from '@babel/core';
import { checkOptions, COMMON_RULES, isRecord, pluginOfSteps, stepOf } from '@residuum/core';
import type { CommonOptions, OptionRule, Pass, PluginApi, Step } from '@residuum/core';
import { fuse, type FuseOptions } from '@residuum/plugin-fuse';
import { lazy, type LazyOptions } from '@residuum/plugin-lazy';
import { narrow, type NarrowOptions } from '@residuum/plugin-narrow';
import { specialize, type SpecializeOptions } from '@residuum/plugin-specialize';
import { strip, type StripOptions } from '@residuum/plugin-strip';

export * from './census';

/** Each pass is on by default. `false` turns it off, and an object gives its own options. */
export interface Options extends CommonOptions {
  readonly lazy?: boolean | LazyOptions;
  readonly specialize?: boolean | SpecializeOptions;
  readonly fuse?: boolean | FuseOptions;
  readonly narrow?: boolean | NarrowOptions;
  readonly strip?: boolean | StripOptions;
}

const PIPELINE: readonly Pass<object>[] = [
  lazy, // First, so that the others see plain JavaScript.
  specialize,
  { ...fuse, editsAreLocal: true }, // Also the chains in specialised code.
  narrow, // Folds the tests that inlining made redundant.
  strip, // Removes what the others left unused.
];

const PASS_SWITCH: OptionRule = {
  expected: 'true, false or an object of options',
  accepts: (value) => typeof value === 'boolean' || isRecord(value),
};

/** Throws on an unknown or ill-typed option. A host gives the rules for its own. */
export function checkPresetOptions(options: Options, hostRules: Readonly<Record<string, OptionRule>> = {}): void {
  const switches = Object.fromEntries(PIPELINE.map(({ name }) => [name, PASS_SWITCH]));
  checkOptions('residuum', options, { ...COMMON_RULES, ...switches, ...hostRules });
  for (const pass of PIPELINE) {
    const own = options[pass.name];
    if (isRecord(own)) checkOptions(`residuum (${pass.name})`, own, { ...pass.options });
  }
}

export function stepsFor(options: Options): Step[] {
  return PIPELINE.flatMap((pass) => {
    const own = options[pass.name] ?? true;
    return own === false ? [] : [stepOf(pass, own === true ? {} : own)];
  });
}

/** The whole pipeline as one Babel plugin. */
export function pipelinePlugin(api: PluginApi, options: Options): PluginObj {
  checkPresetOptions(options);
  return pluginOfSteps('residuum', api, options, stepsFor(options));
}
