import type { Plugin } from 'vite';
import { createVitePlugin } from 'unplugin';
import type { HostOptions } from '@residuum/host';
import { vitePlugin } from './vite-plugin';

export default function residuum(options: HostOptions = {}): Plugin {
  return createVitePlugin(vitePlugin)(options) as Plugin;
}
