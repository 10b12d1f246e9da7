import type { PluginItem } from '@babel/core';
import { pipelinePlugin, type Options } from './index';

export default function residuum(_api: unknown, options: Options = {}): { plugins: PluginItem[] } {
  return { plugins: [[pipelinePlugin, options]] };
}
