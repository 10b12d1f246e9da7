import { pluginOf } from '@residuum/core';
import { lazy } from './index';

export default pluginOf(lazy);
