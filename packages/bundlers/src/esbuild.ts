import type { Plugin } from 'esbuild';
import { createEsbuildPlugin } from 'unplugin';
import type { HostOptions } from '@residuum/host';
import { esbuildPlugin } from './esbuild-plugin';

export default function residuum(options: HostOptions = {}): Plugin {
  return createEsbuildPlugin(esbuildPlugin)(options) as Plugin;
}
