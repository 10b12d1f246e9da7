// An object to a query string, without its empty values.
export const run = (parameters) =>
  Object.keys(parameters)
    .filter((name) => parameters[name] != null)
    .map((name) => `${name}=${parameters[name]}`)
    .join('&');

export const input = (size) => Object.fromEntries(Array.from({ length: Math.min(size, 500) }, (_, i) => [`field${i}`, i % 4 ? i : null]));
export const buildsText = true;
