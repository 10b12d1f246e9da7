import { pluginOf } from '@residuum/core';
import { strip } from './index';

export default pluginOf(strip);
