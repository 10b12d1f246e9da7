import type { Plugin } from 'rollup';
import { createRollupPlugin } from 'unplugin';
import type { HostOptions } from '@residuum/host';
import { rollupPlugin } from './rollup-like';

export default function residuum(options: HostOptions = {}): Plugin {
  return createRollupPlugin(rollupPlugin)(options) as Plugin;
}
