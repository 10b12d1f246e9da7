import {
  describe,
  hostOf,
  isCall,
  isMember,
  isSubtype,
  isWriteTarget,
  memberName,
  NONE,
  NUMBER,
  t,
  unwrap,
  type Description,
  type Member,
  type Unit,
} from '@residuum/core';
import { isFunctionLiteral, readCallback, readLoopBody } from './callbacks';
import type { CallbackKind, Operation, PlainKind, Step } from './model';

const CALLBACK_METHODS = new Set(['map', 'filter', 'flatMap', 'forEach', 'some', 'every', 'find', 'findIndex']);
const WHOLE_ARRAY_METHODS = new Set(['sort', 'toSorted', 'reverse', 'toReversed']);
const COLLECTORS: Readonly<Record<string, PlainKind>> = {
  'new Set': 'Set',
  'new Map': 'Map',
  'Object.fromEntries': 'fromEntries',
  '...Math.max': 'max',
  '...Math.min': 'min',
};

export const isOptional = ({ type }: t.Node): boolean =>
  type === 'OptionalMemberExpression' || type === 'OptionalCallExpression';

function wholeNumber(node: t.Node | undefined, otherwise: number): number | undefined {
  if (!node) return otherwise;
  return node.type === 'NumericLiteral' && Number.isSafeInteger(node.value) ? node.value : undefined;
}

/** `_.map(list, f)` and `db.find({ id })` only look like array methods. */
function takesCallback(callback: t.Expression, thisArg: t.Expression | undefined): boolean {
  const node = unwrap(callback);
  if (t.isLiteral(node) || node.type === 'ObjectExpression' || node.type === 'ArrayExpression') return false;
  return !thisArg || thisArg.type === 'ThisExpression' || isFunctionLiteral(node);
}

function readMethod(name: string, args: t.Expression[], unit: Unit): (Operation & Pick<Step, 'operands'>) | undefined {
  const [first, second] = args;
  if (name === 'concat') return { kind: 'concat', operands: args };
  if (args.length > 2) return undefined;
  if (CALLBACK_METHODS.has(name)) {
    if (!first || !takesCallback(first, second)) return undefined;
    return { kind: name as CallbackKind, callback: readCallback(first, second, 3, unit), operands: [] };
  }
  if (WHOLE_ARRAY_METHODS.has(name)) return { kind: 'native', operands: args };
  switch (name) {
    case 'reduce':
      if (
        !first ||
        !takesCallback(first, undefined) ||
        (second && isFunctionLiteral(second) && !isFunctionLiteral(first))
      )
        return undefined;
      return { kind: 'reduce', callback: readCallback(first, undefined, 4, unit), operands: args.slice(1) };
    case 'slice': {
      const [start, end] = [wholeNumber(first, 0), wholeNumber(second, Infinity)];
      if (start === undefined || end === undefined) return { kind: 'native', operands: args };
      return { kind: 'slice', start, end, operands: [] };
    }
    case 'flat':
      return wholeNumber(first, 1) === 1 && !second
        ? { kind: 'flat', operands: [] }
        : { kind: 'native', operands: args };
    case 'join':
      return second ? undefined : { kind: 'join', operands: args };
    case 'includes':
      return args.length === 1 ? { kind: 'includes', operands: args } : undefined;
    case 'at':
      return args.length === 1 && wholeNumber(first, 0) === 0 ? { kind: 'first', operands: [] } : undefined;
    default:
      return undefined;
  }
}

/** Whether a member expression is only read: neither assigned nor given its object as `this`. */
export function isPlainRead(member: t.Node, { scopes }: Unit): boolean {
  const node = scopes.wrapped(member);
  const parent = scopes.parentOf(node);
  if (parent && isCall(parent)) return parent.callee !== node;
  return parent?.type !== 'TaggedTemplateExpression' && !isWriteTarget(node, parent, scopes);
}

function readMember(object: t.Expression, member: Member, unit: Unit): Step | undefined {
  const name = memberName(member);
  // In `(a?.map(f)).filter(g)` the parentheses end what `?.` skips.
  if (name === undefined || (isOptional(unwrap(object)) && !isOptional(member))) return undefined;
  if (name === 'length' || name === '0') {
    if (!isPlainRead(member, unit)) return undefined;
    return {
      kind: name === '0' ? 'first' : name,
      name: name === '0' ? '[0]' : name,
      node: member,
      object,
      operands: [],
    };
  }
  const call = unit.scopes.parentOf(member);
  if (!call || !isCall(call) || call.callee !== member || (isOptional(member) && !isOptional(call))) return undefined;
  const args = call.arguments;
  const operation = args.every((one) => t.isExpression(one)) ? readMethod(name, args, unit) : undefined;
  return operation && { ...operation, name, node: call, object };
}

/** `Math.max(0, ...xs)` may have numbers before its spread. */
function readCollector(object: t.Expression, last: t.Node, unit: Unit): Step | undefined {
  const node = unit.scopes.parentOf(last);
  if ((node?.type !== 'CallExpression' && node?.type !== 'NewExpression') || node.arguments.at(-1) !== last)
    return undefined;
  const path = unit.builtins.pathOf(node.callee);
  if (path === undefined) return undefined;
  const name = node.type === 'NewExpression' ? `new ${path}` : path;
  const isSpread = last.type === 'SpreadElement';
  const kind = COLLECTORS[isSpread ? `...${name}` : name];
  const operands = node.arguments.slice(0, -1) as t.Expression[];
  if (!kind || !operands.every((one) => isSpread && isPlainNumber(describe(one, unit)))) return undefined;
  const isIntact = unit.builtins.isWhollyIntact(kind === 'Set' || kind === 'Map' ? kind : name);
  return isIntact ? { kind, name, node, object, operands } : undefined;
}

const isPlainNumber = ({ type, effects }: Description): boolean => isSubtype(type, NUMBER) && effects === NONE;

/** The link that works on the value of `inner`, if one does. */
export function linkOn(inner: t.Node, unit: Unit): Step | undefined {
  const { scopes } = unit;
  const object = scopes.wrapped(inner) as t.Expression;
  const parent = scopes.parentOf(object);
  if (!parent) return undefined;
  if (isMember(parent)) return parent.object === object ? readMember(object, parent, unit) : undefined;
  if (isOptional(inner)) return undefined;
  if (parent.type === 'ForOfStatement') {
    const callback = hostOf(object, unit) === parent && readLoopBody(parent, unit);
    return callback ? { kind: 'forOf', name: 'for-of', node: parent, object, operands: [], callback } : undefined;
  }
  if (parent.type !== 'SpreadElement') return readCollector(object, object, unit);
  const list = scopes.parentOf(parent);
  if (list?.type !== 'ArrayExpression') return readCollector(object, parent, unit);
  return list.elements.length === 1 ? { kind: 'spread', name: 'spread', node: list, object, operands: [] } : undefined;
}

/** Whether a spread or a for-of loop takes the value. */
export function isIterated(node: t.Node, { scopes }: Unit): boolean {
  const parent = scopes.parentOf(scopes.wrapped(node));
  return parent?.type === 'ForOfStatement' || parent?.type === 'SpreadElement';
}
