import type { RspackPluginInstance } from '@rspack/core';
import { createRspackPlugin } from 'unplugin';
import type { HostOptions } from '@residuum/host';
import { webpackLikePlugins } from './webpack-like';

export default function residuum(options: HostOptions = {}): RspackPluginInstance {
  return createRspackPlugin(webpackLikePlugins)(options) as RspackPluginInstance;
}
