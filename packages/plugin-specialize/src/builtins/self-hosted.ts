import { parseSync } from '@babel/core';
import { Unit, type t } from '@residuum/core';
import { createClosure } from '../evaluate/closures';
import { unfold } from '../evaluate/unfolding';
import type { Machine } from '../machine/machine';
import type { Value } from '../machine/values';
import { SourceModule } from '../world/source-module';

/** Built-ins that call back, written out so that the evaluator unrolls them like any other loop. */
const SOURCE = `'use strict';
function forEach(array, callback) {
  for (let i = 0, length = array.length; i < length; i++) if (i in array) callback(array[i], i, array);
}
function map(array, callback) {
  const results = [];
  for (let i = 0, length = array.length; i < length; i++) {
    if (i in array) results.push(callback(array[i], i, array));
    else results.length++;
  }
  return results;
}
function filter(array, callback) {
  const kept = [];
  forEach(array, (item, i) => {
    if (callback(item, i, array)) kept.push(item);
  });
  return kept;
}
function select(array, callback, links) {
  const entries = [];
  forEach(array, (item, i) => entries.push([item, !!callback(item, i, array)]));
  return selection(entries, links);
}
function forEachKept(entries, callback) {
  let i = 0;
  for (const [item, isKept] of entries) if (isKept) callback(item, i++);
}
function collect(entries, callback) {
  const results = [];
  forEachKept(entries, (item, i) => results.push(callback(item, i)));
  return results;
}
function selection(entries, links) {
  if (links === 0) return collect(entries, (item) => item);
  let i = 0;
  const then = (step) => selection(map(entries, step), links - 1);
  return {
    map: (callback) =>
      links === 1 ? collect(entries, callback) : then(([item, isKept]) => [isKept ? callback(item, i++) : '', isKept]),
    filter: (callback) => then(([item, isKept]) => [item, isKept && !!callback(item, i++)]),
    forEach: (callback) => forEachKept(entries, callback),
    join(separator = ',') {
      let text = '';
      forEachKept(entries, (item, index) => (text += (index > 0 ? separator : '') + (item == null ? '' : \`\${item}\`)));
      return text;
    },
    get length() {
      forEachKept(entries, () => i++);
      return i;
    },
  };
}
function append(results, item, depth) {
  if (depth < 1 || !Array.isArray(item)) results.push(item);
  else forEach(item, (part) => append(results, part, depth - 1));
}
function flatMap(array, callback) {
  const results = [];
  forEach(array, (item, i) => append(results, callback(item, i, array), 1));
  return results;
}
function flat(array, depth = 1) {
  const results = [];
  append(results, array, depth + 1);
  return results;
}
function some(array, callback) {
  for (let i = 0, length = array.length; i < length; i++) if (i in array && callback(array[i], i, array)) return true;
  return false;
}
function every(array, callback) {
  for (let i = 0, length = array.length; i < length; i++) if (i in array && !callback(array[i], i, array)) return false;
  return true;
}
function search(array, callback, step, givesIndex) {
  const length = array.length;
  for (let i = step > 0 ? 0 : length - 1; step > 0 ? i < length : i >= 0; i += step) {
    const item = array[i];
    if (callback(item, i, array)) return givesIndex ? i : item;
  }
  return givesIndex ? -1 : undefined;
}
function find(array, callback) { return search(array, callback, 1, false); }
function findIndex(array, callback) { return search(array, callback, 1, true); }
function findLast(array, callback) { return search(array, callback, -1, false); }
function findLastIndex(array, callback) { return search(array, callback, -1, true); }
function fold(array, callback, step, start, total) {
  const length = array.length;
  for (let i = start; step > 0 ? i < length : i >= 0; i += step) if (i in array) total = callback(total, array[i], i, array);
  return total;
}
function join(array, separator) {
  let text = '';
  for (let i = 0, length = array.length; i < length; i++) {
    const item = array[i];
    text += i > 0 ? separator : '';
    text += item == null ? '' : \`\${item}\`;
  }
  return text;
}
function forEachInMap(map, callback) {
  for (const [key, value] of map) callback(value, key, map);
}
function forEachInSet(set, callback) {
  for (const item of set) callback(item, item, set);
}
function fromIterable(source, callback) {
  const results = [];
  let i = 0;
  for (const item of source) results.push(callback ? callback(item, i++) : item);
  return results;
}
function fromLength(source, callback, length) {
  const results = [];
  for (let i = 0; i < length; i++) results.push(callback ? callback(source[i], i) : source[i]);
  return results;
}`;

let library: SourceModule | undefined;

export function callSelfHosted(m: Machine, name: string, args: readonly Value[]): Value {
  library ??= new SourceModule(
    new Unit(parseSync(SOURCE, { configFile: false, babelrc: false }) as t.File, {}),
    undefined,
  );
  const node = library.scopes.program.lookup(name)?.declaration as t.FunctionDeclaration;
  const fn = createClosure(m, { node, env: library.topLevel, name: 'result' });
  return unfold(m, { fn, self: undefined, args });
}
