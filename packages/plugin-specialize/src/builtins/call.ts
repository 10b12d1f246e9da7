import * as core from '@residuum/core';
import { ANY, isSubtype, member, PRIMITIVE, PRIMITIVES, t, UNKNOWN, type Primitive } from '@residuum/core';
import { emitCall, hasNoSpread, isSpread, residualArguments, type Argument } from '../evaluate/calls';
import { checkLength, emitOn } from '../evaluate/operators';
import { typeOf } from '../machine/facts';
import { isVirtual, namedKeys } from '../machine/heap';
import type { Machine } from '../machine/machine';
import type { Site } from '../machine/marks';
import { builtinExpression, heldBy, residualize, residualizeForReading } from '../machine/residualize';
import { ABSENT, builtin, isConstant, isDynamic, isObj, type Dynamic, type Value } from '../machine/values';
import { noteWrite } from '../world/existing';
import { ARRAY_INTRINSICS } from './arrays';
import { COLLECTION_INTRINSICS } from './collections';
import { hostValueAt, inheritedFromBuiltin, prototypeOfPrimitive, tryOnHost } from './host';
import { fromHost, NOT_DATA, toHost } from './host-data';
import { lastPart, type Intrinsic } from './intrinsic';
import { OBJECT_INTRINSICS } from './objects';
import { isStateful, REGEXP_INTRINSICS } from './regexps';
import { typedArrayIntrinsics } from './typed-arrays';

let intrinsics: ReadonlyMap<string, Intrinsic> | undefined;

/** These methods repeat or pad, so their result is measured before it is built. */
function predictedLength(path: string, self: unknown, [count]: readonly unknown[]): number {
  if (/\.pad(Start|End)$/.test(path)) return Number(count);
  return path.endsWith('.repeat')
    ? String(self).length * Number(count)
    : path.startsWith('BigInt.as')
      ? Number(count)
      : 0;
}

/** Runs a row of the table in the compiler's engine, on copies. */
const fold: Intrinsic = (m, self, args, path) => {
  const row = PRIMITIVES.get(path);
  if (
    !row?.folds ||
    row.mutates ||
    (row.receiver !== undefined && !isConstant(self)) ||
    m.marks.dynamic.has(m.site(m.call))
  )
    return ABSENT;
  // Only these neither keep nor compare the objects that they are given.
  const takesData =
    /^(JSON\.stringify|Object\.getOwnPropertyNames|Reflect\.ownKeys)$/.test(path) &&
    m.world.isIntact('Object.prototype.toJSON') &&
    m.world.isIntact('Array.prototype.toJSON');
  if (!(takesData || args.every(isConstant)) || /^(new )?(Array|Map|Set|RegExp)\b|\.replace/.test(path)) return ABSENT;
  const data = args.map((value) => toHost(m, value));
  if (data.includes(NOT_DATA) || row.foldsFor?.(self, data) === false) return ABSENT;
  if (predictedLength(path, self, data) > m.limits.maxLength) return ABSENT;
  if (typeof self === 'string') m.step(self.length >> 8);
  const result = tryOnHost(path, self, data);
  if (result === ABSENT) return ABSENT;
  if (typeof result === 'string') checkLength(m, result.length);
  return fromHost(m, result);
};

const CALL_COST = 8;

function evaluateBuiltin(m: Machine, path: string, self: Value, args: readonly Argument[]): Value | typeof ABSENT {
  intrinsics ??= new Map(
    Object.entries({
      ...ARRAY_INTRINSICS,
      ...COLLECTION_INTRINSICS,
      ...OBJECT_INTRINSICS,
      ...REGEXP_INTRINSICS,
      ...typedArrayIntrinsics(),
    }),
  );
  if (!hasNoSpread(args)) return ABSENT;
  m.step(CALL_COST);
  const intrinsic = intrinsics.get(path);
  const result = intrinsic ? intrinsic(m, self, args, path) : ABSENT;
  return result === ABSENT ? fold(m, self, args, path) : result;
}

/** `parts.map(Number)` also passes an index and the array, which these never look at. */
const FIXED_ARITY =
  /^(BigInt|Number(\.\w+)?|String|Math\.(?!max|min|hypot)\w+|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?)$/;

export function callBuiltin(m: Machine, path: string, self: Value, given: readonly Argument[]): Value {
  const isCut = FIXED_ARITY.test(path) && hasNoSpread(given);
  const args = isCut ? given.slice(0, (hostValueAt(path) as () => unknown).length) : given;
  // These build an instance of their receiver.
  const [, owner] = /^(\w*Array|Promise)\.(?!isArray|prototype)/.exec(path) ?? [];
  if (owner && self !== builtin(owner)) return emitCall(m, builtin(path), self ?? null, args);
  const result = evaluateBuiltin(m, path, self, args);
  return result === ABSENT ? emitBuiltin(m, path, self, args) : result;
}

export function constructBuiltin(m: Machine, path: string, args: readonly Argument[], site: Site): Value {
  m.call = site.source;
  const result = evaluateBuiltin(m, `new ${path}`, undefined, args);
  if (result !== ABSENT) return result;
  const operation = t.newExpression(builtinExpression(m, path), residualArguments(m, args));
  const { type, effects } = describeCall(m, PRIMITIVES.get(`new ${path}`), args);
  return m.emit(
    operation,
    { type: type & ~PRIMITIVE, effects },
    path.replace(/^./, (letter) => letter.toLowerCase()),
  );
}

function describeCall(m: Machine, row: Primitive | undefined, args: readonly Argument[]): core.Description {
  if (!row || args.some(isSpread))
    return { type: core.shared(row?.returnsOtherwise ?? row?.returns ?? ANY), effects: UNKNOWN };
  const { type, effects } = core.describePrimitive(
    row,
    args.map((value) => typeOf(m, value as Value)),
    m.world.pureGetters,
  );
  return { type: core.shared(type), effects };
}

/** Whether `self.name` certainly is this built-in. */
function isMethodOf(m: Machine, self: Value, path: string): boolean {
  const name = lastPart(path);
  const isOrdinary =
    isVirtual(m, self) && !m.world.isOpenKey(self, name) && !isObj(self.proto) && !namedKeys(m, self).includes(name);
  const proto = isOrdinary ? (self.proto as { path: string } | null)?.path : prototypeOfPrimitive(typeOf(m, self));
  return proto !== undefined && inheritedFromBuiltin(m, proto, name)?.content === builtin(path);
}

/** These keep nothing of their receiver, or of their first argument if they have none, and hand it to no other code. */
const ONLY_READS =
  /^(Object\.(hasOwn|keys|prototype\.hasOwnProperty)|Array\.isArray|RegExp\.prototype\.(exec|test)|(Map|Set)\.prototype\.(get|has)|\w*Array\.prototype\.(at|includes|indexOf|lastIndexOf))$/;

function emitBuiltin(m: Machine, path: string, self: Value, args: readonly Argument[]): Dynamic {
  const row = PRIMITIVES.get(path);
  const isMethod = /\.prototype\.\w+$/.test(path);
  const isDirect = isMethod && isMethodOf(m, self, path);
  const subject = isMethod ? self : args[0];
  const advances = isObj(subject) && isStateful(subject);
  if (isObj(subject) && (row?.mutates || advances)) noteWrite(m, subject, advances ? 'lastIndex' : undefined);
  const operand = (_: Machine, value: Value): t.Expression => {
    const isPattern = isDirect && path.startsWith('String.') && isObj(value) && !!value.pattern && !isStateful(value);
    return isPattern || (value === subject && !advances && ONLY_READS.test(path))
      ? residualizeForReading(m, value)
      : residualize(m, value);
  };
  let callee = isDirect ? member(operand(m, self), lastPart(path)) : builtinExpression(m, path);
  if (isMethod && !isDirect) callee = member(callee, 'call');
  const operands = isMethod && !isDirect ? [self, ...args] : args;
  const operation = t.callExpression(m.residual.pure(callee), residualArguments(m, operands, operand));
  const fits = !isMethod || (isDirect && !isObj(self));
  const { type, effects } = describeCall(m, row, args);
  // Array methods build their result with the receiver's own constructor.
  const description = fits
    ? { type, effects }
    : { type: isDirect || isSubtype(type, PRIMITIVE) ? type : ANY, effects: UNKNOWN };
  const values = [isMethod ? self : undefined, ...args];
  const result = hasNoSpread(values) ? emitOn(m, operation, description, values) : m.emit(operation, description);
  const [tested] = args;
  if (row?.tests !== undefined && isDynamic(tested))
    result.test = { subject: tested, whenTrue: { type: row.tests }, whenFalse: { type: ANY & ~row.tests } };
  if (/\.(at|get)$/.test(path)) result.holds = heldBy(m, self);
  return result;
}
