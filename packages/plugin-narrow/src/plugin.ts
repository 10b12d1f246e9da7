import { pluginOf } from '@residuum/core';
import { narrow } from './index';

export default pluginOf(narrow);
