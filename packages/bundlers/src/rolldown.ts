import type { Plugin } from 'rolldown';
import { createRolldownPlugin } from 'unplugin';
import type { HostOptions } from '@residuum/host';
import { resolveId, rollupLikePlugin } from './rollup-like';

export default function residuum(options: HostOptions = {}): Plugin {
  return createRolldownPlugin(() => rollupLikePlugin(options, { resolve: resolveId }))(options) as Plugin;
}
