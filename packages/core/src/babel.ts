// The host's own copy, so that nodes have the shape its version of Babel expects.
export { types as t } from '@babel/core';
