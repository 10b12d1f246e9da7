const entry = require('residuum/babel');

/** The preset as `npm run build` left it in dist. */
export const builtPreset: object = entry.default ?? entry;
