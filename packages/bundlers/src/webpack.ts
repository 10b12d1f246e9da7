import type { WebpackPluginInstance } from 'webpack';
import { createWebpackPlugin } from 'unplugin';
import type { HostOptions } from '@residuum/host';
import { webpackLikePlugins } from './webpack-like';

export default function residuum(options: HostOptions = {}): WebpackPluginInstance {
  return createWebpackPlugin(webpackLikePlugins)(options) as WebpackPluginInstance;
}
