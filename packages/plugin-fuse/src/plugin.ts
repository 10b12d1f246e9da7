import { pluginOf } from '@residuum/core';
import { fuse } from './index';

export default pluginOf(fuse);
