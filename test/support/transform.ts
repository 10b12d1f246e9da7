import { transformSync, types as t } from '@babel/core';
import { walk, type Site } from '@residuum/core';
import fuse from '../../packages/plugin-fuse/src/plugin';
import lazy from '../../packages/plugin-lazy/src/plugin';
import narrow from '../../packages/plugin-narrow/src/plugin';
import specialize from '../../packages/plugin-specialize/src/plugin';
import strip from '../../packages/plugin-strip/src/plugin';
import sourcePreset from '../../packages/preset/src/babel';

const PLUGINS = { fuse, lazy, narrow, specialize, strip };

export interface Settings {
  filename?: string;
  /** Run this pass alone, as its own plugin. By default the whole preset runs. */
  pass?: string;
  /** A build of the preset to use instead of the sources. */
  preset?: object;
  options?: object;
  assumptions?: Record<string, boolean>;
}

function parseSettings(filename: string): any {
  const plugins = [
    ...(/\.[cm]?tsx?$/.test(filename) ? ['typescript'] : []),
    ...(filename.endsWith('x') ? ['jsx'] : []),
  ];
  const sourceType = filename.endsWith('.cjs') ? 'script' : 'module';
  return {
    filename,
    sourceType,
    parserOpts: { plugins },
    babelrc: false,
    configFile: false,
    compact: false,
    highlightCode: false,
  };
}

function assertNoSharedNode(root: t.Node) {
  const seen = new Set();
  walk(root, (node) => {
    if (seen.has(node)) throw new Error(`a ${node.type} stands twice in the tree`);
    seen.add(node);
  });
}

/** Optimises some source, and fails on a shared node or an internal error. Types and JSX stay. */
export function optimize(source: string, settings: Settings = {}) {
  const { filename = 'input.mjs', pass, preset = sourcePreset, options = {}, assumptions } = settings;
  const use = pass ? { plugins: [[PLUGINS[pass], options]] } : { presets: [[preset, options]] };
  const result: any = transformSync(source, { ...parseSettings(filename), ...use, assumptions, ast: true });
  const sites: Site[] = result.metadata.residuum;
  const failure = sites.find((site) => site.status === 'failed');
  if (failure) throw new Error(failure.reason);
  assertNoSharedNode(result.ast);
  return { code: result.code as string, sites };
}

/** Compiles types and JSX away. JSX calls `h` and `Fragment`, which the program defines. */
export function toJavaScript(source: string, filename: string): string {
  if (/\.[cm]?js$/.test(filename)) return source;
  const presets = [
    ['@babel/preset-react', { runtime: 'classic', pragma: 'h', pragmaFrag: 'Fragment' }],
    '@babel/preset-typescript',
  ].slice(filename.endsWith('x') ? 0 : 1);
  return transformSync(source, { ...parseSettings(filename), presets })?.code as string;
}
