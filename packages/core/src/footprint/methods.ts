// What a method is taken to do when only its name is known. This serves code under an annotation, whose author
// rules out hidden effects; without one, only the primitive table proves anything.

const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** They call their first argument for each element, and never after they return. */
export const ITERATING_METHODS = names(
  'every filter find findIndex findLast findLastIndex flatMap forEach map reduce reduceRight some',
);

/** They may call a function among their arguments. */
export const CALLING_METHODS = new Set([...ITERATING_METHODS, ...names('sort toSorted replace replaceAll')]);

/** They change their receiver and nothing else. */
export const CHANGING_METHODS = names(
  'add clear copyWithin delete fill pop push reverse set shift sort splice unshift',
);

/** They give their receiver back. */
export const CHAINING_METHODS = names('add copyWithin fill reverse set sort');

export const SCALAR_METHODS = names(
  `charAt charCodeAt codePointAt compare endsWith every findIndex findLastIndex forEach format getDate getDay
  getFullYear getHours getMinutes getMonth getSeconds getTime has hasOwnProperty includes indexOf join lastIndexOf
  localeCompare normalize padEnd padStart repeat replace replaceAll search some startsWith substr substring test
  toExponential toFixed toISOString toLocaleString toLowerCase toPrecision toString toUpperCase trim trimEnd trimStart`,
);

/** They give one of their receiver's elements. */
export const PICKING_METHODS = names('at find findLast get pop shift');

/** They give a new collection, or a string. */
export const COPYING_METHODS = names(
  'concat exec filter flat flatMap map match slice split toReversed toSorted toSpliced with',
);

/** Their first argument may be a regular expression. */
export const SEARCHING_METHODS = names('match matchAll replace replaceAll search split');

/** They give an iterator, which is used up by reading it. */
export const ITERATOR_METHODS = names('entries keys matchAll values');

export const isReadingMethod = (name: string): boolean =>
  !CHANGING_METHODS.has(name) &&
  [SCALAR_METHODS, PICKING_METHODS, COPYING_METHODS, ITERATOR_METHODS, ITERATING_METHODS].some((set) => set.has(name));

/** Built-in functions, by path, that give a primitive and only read their arguments. */
export const SCALAR_BUILTIN =
  /^(Math\.(?!random)\w+|(Number|String)(\.\w+)?|Boolean|BigInt|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?|JSON\.stringify|Array\.isArray|Object\.(is|hasOwn)|Date\.(UTC|parse))$/;

/** Built-in functions and constructors that give a new object and only read their arguments. */
export const CREATING_BUILTIN =
  /^(\w*Array(\.(from|of))?|(Weak)?(Map|Set)|RegExp|Intl\.[A-Z]\w+|\w*Error|ArrayBuffer|Object\.(keys|values|entries|fromEntries|create)|JSON\.parse)$/;

/** Built-in functions that change their first argument and give it back. */
export const CHANGING_BUILTIN = /^Object\.(assign|freeze|seal)$/;
