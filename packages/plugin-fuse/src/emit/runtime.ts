import { template } from '@babel/core';
import { t, type Placement, type Unit } from '@residuum/core';
import type { Collection } from '../chain/model';
import { capitalized } from './code';

/** A small function that the output shares within a file. */
export interface Routine {
  readonly name: string;
  /** By default, one named `value`. */
  readonly params?: readonly string[];
  readonly body: string;
}

const IS_PLAIN_ARRAY = 'Array.isArray(value) && value.constructor === Array';
/** A Proxy can give any value as its length. */
const HAS_WHOLE_LENGTH = 'value.length >>> 0 === value.length';
const HAS_NO_SPREAD_FLAG = '!(Symbol.isConcatSpreadable in value)';

const guardName = (method: string): string => `usesNative${capitalized(method)}`;

/** The first method decides: what it gives is a plain array, whose methods are the engine's. */
export function guardFor(method: string): Routine {
  const tests = [IS_PLAIN_ARRAY, `value.${method} === Array.prototype.${method}`, HAS_WHOLE_LENGTH];
  if (method === 'concat') tests.push(HAS_NO_SPREAD_FLAG);
  return { name: guardName(method), body: `return ${tests.join(' && ')};` };
}

/** The iterators of these classes run no code but getters. The engine spreads a whole array faster than its iterator runs. */
export function iterationGuardFor(method: Collection['method']): Routine {
  const access = method === 'iterator' ? '[Symbol.iterator]' : `.${method}`;
  const owners = method === 'iterator' ? ['Map', 'Set'] : ['Map', 'Set', 'Array'];
  const tests = owners.map((name) => `method === ${name}.prototype${access}`);
  return { name: guardName(method), body: `const method = value && value${access}; return ${tests.join(' || ')};` };
}

/** Recognises the guard in code that this pass wrote, whose other arm must stay as it is. It may have been inlined since. */
export function isGuard(node: t.Node): boolean {
  if (node.type === 'LogicalExpression') return node.operator === '&&' && (isGuard(node.right) || isGuard(node.left));
  if (node.type === 'BinaryExpression')
    return node.operator === '===' && t.matchesPattern(node.right, 'Array.prototype', true);
  const callee = node.type === 'CallExpression' ? node.callee : undefined;
  const name = callee?.type === 'FunctionExpression' ? callee.id : callee;
  return name?.type === 'Identifier' && /^usesNative[A-Z]/.test(name.name);
}

/** An argument of `concat`, as an array with the elements and holes that it adds. */
export const CONCAT_ITEMS: Routine = {
  name: 'concatItems',
  body: `return Array.isArray(value) && ${HAS_NO_SPREAD_FLAG} && ${HAS_WHOLE_LENGTH} ? value : [].concat(value);`,
};

/** `| 0` tells the engine that the loop's bound is a small integer, which an unsigned shift does not. */
const lengthRoutine = (name: string, made: string): Routine => ({
  name,
  body: `return typeof value === 'number' && (value & 0x7fffffff) === value ? value | 0 : ${made}.length;`,
});

/** The engine itself says what a negative, fractional or other odd length means. */
export const RANGE_LENGTHS = {
  from: lengthRoutine('rangeLength', 'Array.from({ length: value })'),
  Array: lengthRoutine('arrayLength', 'Array(value)'),
};

/** Shortening an array is a call into the engine, which costs more than growing one of up to 64 elements. */
export const TRIM: Routine = {
  name: 'trimList',
  params: ['list', 'count'],
  body: 'if (count < list.length) list.length = count; return count > 64 ? count + (count >> 3) : 0;',
};

/** A large array gets pages of its own from the system, which costs more than the loops that use it. */
export const RECYCLE: Routine = {
  name: 'recycleBuffer',
  params: ['buffer', 'count', 'length'],
  body: `if (count < length >> 3) return 0;
    return buffer.length > 8192 && buffer.length <= 1048576 ? buffer.fill(0, 0, count) : 1;`,
};

const paramsOf = ({ params = ['value'] }: Routine): t.Identifier[] => params.map((name) => t.identifier(name));
const bodyOf = ({ body }: Routine): t.BlockStatement => t.blockStatement(template.statements.ast(body));

/** The routines of one file. Each is declared once, when the first site that calls it is applied. */
export class Runtime {
  private readonly names = new Map<string, string>();
  private readonly declared = new Set<string>();

  constructor(private readonly unit: Unit) {}

  /** A script's functions would be globals, so there each use has its own. */
  callee(routine: Routine, placement: Placement): t.Expression {
    if (placement.isGlobalScript)
      return t.functionExpression(t.identifier(routine.name), paramsOf(routine), bodyOf(routine));
    const name = this.names.get(routine.name) ?? this.unit.names.fresh(routine.name);
    this.names.set(routine.name, name);
    return t.identifier(name);
  }

  declare(routine: Routine, placement: Placement): t.Node[] {
    const name = this.names.get(routine.name);
    if (name === undefined || this.declared.has(name)) return [];
    const declaration = t.functionDeclaration(t.identifier(name), paramsOf(routine), bodyOf(routine));
    this.declared.add(name);
    placement.declareAtTopLevel(declaration);
    return [declaration];
  }
}
