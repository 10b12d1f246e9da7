import { pluginOf } from '@residuum/core';
import { specialize } from './index';

export default pluginOf(specialize);
