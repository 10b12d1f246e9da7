import { ALLOCATES, NONE, READS, THROWS, UNKNOWN, WRITES } from '../effects';
import { ANY, BOOLEAN, FRESH_ARRAY, FRESH_MAP, FRESH_SET, FUNCTION, NULLISH, NUMBERABLE, OBJECT } from '../types';
import { SHARED_OBJECT, STRING, UNDEFINED, ZERO } from '../types';
import { each, type Primitive, type Rows } from './row';

/** The typed arrays whose elements are numbers. */
export const NUMBER_ARRAYS = 'Float32 Float64 Int16 Int32 Int8 Uint16 Uint32 Uint8 Uint8Clamped'
  .split(' ')
  .map((element) => `${element}Array`);
const BUFFERS = ['ArrayBuffer', 'BigInt64Array', 'BigUint64Array', ...NUMBER_ARRAYS].join(' ');
const FACTORIES = NUMBER_ARRAYS.map((name) => `${name}.from ${name}.of`).join(' ');
const CHANGES = { effects: READS | WRITES, mutates: true };
const onMap: Primitive = { receiver: FRESH_MAP, returns: ANY, effects: READS, folds: true };
const onSet: Primitive = { ...onMap, receiver: FRESH_SET };
const onWeak: Primitive = { returns: ANY, effects: READS };

function sharedByMapAndSet(prefix: string, row: Primitive): Rows {
  const { receiver } = row;
  return {
    [`${prefix}has`]: { ...row, returns: BOOLEAN },
    [`${prefix}delete`]: { ...row, ...CHANGES, returns: BOOLEAN },
    [`${prefix}clear`]: { ...row, ...CHANGES, returns: UNDEFINED },
    [`${prefix}forEach`]: { receiver, returns: UNDEFINED, effects: UNKNOWN },
    ...each(prefix, 'entries keys values', { receiver, returns: SHARED_OBJECT, effects: ALLOCATES }),
  };
}

export const COLLECTION_ROWS: Rows = {
  'new Map': { args: [NULLISH | FRESH_MAP], returns: FRESH_MAP, effects: READS | ALLOCATES, folds: true },
  'new Set': {
    args: [NULLISH | STRING | FRESH_ARRAY | FRESH_MAP | FRESH_SET],
    returns: FRESH_SET,
    effects: READS | ALLOCATES,
    folds: true,
  },
  ...sharedByMapAndSet('Map.prototype.', onMap),
  ...sharedByMapAndSet('Set.prototype.', onSet),
  'Map.prototype.get': onMap,
  'Map.prototype.set': { ...onMap, ...CHANGES, returns: FRESH_MAP },
  'Set.prototype.add': { ...onSet, ...CHANGES, returns: FRESH_SET },
  ...each('new ', 'WeakMap WeakSet', { args: [NULLISH], returns: SHARED_OBJECT, effects: ALLOCATES }),
  'WeakMap.prototype.get': onWeak,
  ...each('', 'WeakMap.prototype.has WeakSet.prototype.has', { ...onWeak, returns: BOOLEAN }),
  ...each('', 'WeakMap.prototype.delete WeakSet.prototype.delete', { ...CHANGES, returns: BOOLEAN }),
  ...each('', 'WeakMap.prototype.set WeakSet.prototype.add', {
    ...CHANGES,
    args: [OBJECT | FUNCTION],
    returns: SHARED_OBJECT,
  }),
  ...each('new ', BUFFERS, {
    args: [NUMBERABLE, UNDEFINED],
    returns: SHARED_OBJECT,
    effects: ALLOCATES | THROWS,
    overloads: [{ args: [NULLISH | ZERO, UNDEFINED], returns: SHARED_OBJECT, effects: ALLOCATES }],
  }),
  ...each('', FACTORIES, { returns: SHARED_OBJECT, effects: UNKNOWN }),
  'ArrayBuffer.isView': { returns: BOOLEAN, effects: NONE, folds: true },
};
