import type { t } from '../babel';
import { isDataProperty, SHORT_CIRCUITS } from '../describe';
import { effectsOfThis, effectsOfTypeof } from '../environment';
import { coercionEffects, describeBinary, describeUnary, foldBinary, foldUnary } from '../primitives/operators';
import type { BinaryOperator } from '../primitives/operators';
import { BOOLEAN, decide, FRESH_ARRAY, FRESH_OBJECT, FRESH_REGEXP, isSubtype, NEVER, NULLISH } from '../types';
import { NUMBERABLE, STRING, STRINGABLE, typeofTag } from '../types';
import { isMember, literalKey, unwrap, type Call, type Member } from '../walk';
import { evaluateCall } from './calls';
import { defineClass, defineMethod, privateKey } from './classes';
import { append, define, forEachElement, forEachOwn, getProperty, isHeap, setProperty } from './objects';
import { shuffle, toKey, toPrimitive } from './objects';
import { bind } from './patterns';
import { Stop, type Rehearsal } from './rehearsal';
import { ANY_VALUE, isCountable, join, known, mayBeAbsent, present, SOME_LENGTH } from './values';
import { truthOf, typeOf, unknown, VOID, type Env, type Heap, type Value } from './values';
import { assignVariable, closure, initialize, readBuiltin, readVariable } from './variables';

export const LONGEST_STRING = 1 << 16;

export function evaluate(run: Rehearsal, expression: t.Node, env: Env): Value {
  const node = unwrap(expression);
  run.step();
  const kept = run.terms.kept?.get(node);
  // Kept code could reach what was stored in an outer variable.
  if (kept !== undefined && (run.depth > 0 || run.outerCells.size > 0)) throw new Stop('calls');
  if (kept !== undefined) return unknown(kept);
  switch (node.type) {
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return known(node.value);
    case 'NullLiteral':
      return known(null);
    case 'BigIntLiteral':
      return known(BigInt(node.value));
    case 'RegExpLiteral':
      return run.allocate(FRESH_REGEXP);
    case 'Identifier':
      return readVariable(run, node, env);
    case 'ThisExpression':
      return evaluateThis(run, node, env);
    case 'MetaProperty':
      return ANY_VALUE;
    case 'ArrowFunctionExpression':
      return closure(run, node, env);
    case 'FunctionExpression': {
      const inner = node.id ? run.enter(node.id, env) : env;
      const fn = closure(run, node, inner);
      if (node.id) initialize(run, node.id, fn, inner);
      return fn;
    }
    case 'ClassExpression':
      return defineClass(run, node, env);
    case 'TemplateLiteral':
      return evaluateTemplate(run, node, env);
    case 'ArrayExpression':
      return evaluateList(run, node.elements, env);
    case 'ObjectExpression':
      return evaluateObject(run, node, env);
    case 'UnaryExpression':
      return evaluateUnary(run, node, env);
    case 'BinaryExpression':
      return operate(run, node.operator, evaluate(run, node.left, env), evaluate(run, node.right, env));
    case 'LogicalExpression':
      return shortCircuit(run, node.operator, evaluate(run, node.left, env), () => evaluate(run, node.right, env));
    case 'ConditionalExpression': {
      const test = truthOf(evaluate(run, node.test, env));
      if (test !== undefined) return evaluate(run, test ? node.consequent : node.alternate, env);
      return [node.consequent, node.alternate].map((arm) => run.maybe(() => evaluate(run, arm, env))).reduce(join);
    }
    case 'SequenceExpression':
      return node.expressions.reduce<Value>((_, part) => evaluate(run, part, env), VOID);
    case 'AssignmentExpression':
      return evaluateAssignment(run, node, env);
    case 'UpdateExpression': {
      const place = locate(run, node.argument, env);
      const value = place.get();
      if (!isSubtype(typeOf(value), NUMBERABLE)) throw new Stop('coerces');
      const old = operate(run, '-', value, known(0));
      const next = operate(run, node.operator === '++' ? '+' : '-', old, known(1));
      place.set(next);
      return node.prefix ? next : old;
    }
    case 'MemberExpression':
      return readBuiltin(run, node) ?? locate(run, node, env).get();
    case 'OptionalMemberExpression':
    case 'OptionalCallExpression':
      return evaluateChain(run, node, env, (value) => value);
    case 'CallExpression':
    case 'NewExpression':
    case 'TaggedTemplateExpression':
      return evaluateCall(run, node, env);
    default:
      throw new Stop('unknown');
  }
}

function evaluateThis(run: Rehearsal, node: t.ThisExpression, { self }: Env): Value {
  if (!self) run.allow(effectsOfThis(node, run.unit), 'throws');
  else if (mayBeAbsent(self.cell.value)) run.mayThrow();
  return present(self?.cell.value ?? ANY_VALUE);
}

export function evaluateKey(run: Rehearsal, owner: { key: t.Node; computed?: boolean }, env: Env): Value {
  const name = literalKey(owner.key, owner.computed);
  if (name !== undefined && owner.key.type !== 'NumericLiteral') return known(name);
  return owner.key.type === 'PrivateName' ? known(privateKey(owner.key, env)) : evaluate(run, owner.key, env);
}

/** A member of an object that has been evaluated. */
export function memberOf(run: Rehearsal, object: Value, { property, computed }: Member, env: Env): Place {
  const key = evaluateKey(run, { key: property, computed }, env);
  if (property.type === 'PrivateName') {
    const field = object.kind === 'heap' ? object.fields.get(toKey(run, key) ?? '') : undefined;
    if (!field || mayBeAbsent(field.value)) throw new Stop('throws');
  }
  return { get: () => getProperty(run, object, key), set: (value) => setProperty(run, object, key, value) };
}

interface Place {
  get(): Value;
  set(value: Value): void;
}

export function locate(run: Rehearsal, target: t.Node, env: Env): Place {
  const node = unwrap(target);
  if (isMember(node)) return memberOf(run, evaluate(run, node.object, env), node, env);
  return { get: () => evaluate(run, node, env), set: (value) => bind(run, node, value, env, assignVariable) };
}

/** `a?.b.c`: `rest` is what follows in the chain, and is skipped with it. */
function evaluateChain(run: Rehearsal, link: t.Node, env: Env, rest: (value: Value) => Value): Value {
  const node = unwrap(link);
  if (node.type !== 'OptionalMemberExpression' && node.type !== 'OptionalCallExpression') {
    return rest(evaluate(run, node, env));
  }
  const member = isMember(node) ? node : unwrap(node.callee);
  if (!isMember(member) || (member !== node && node.optional)) throw new Stop('calls');
  const go = (object: Value): Value =>
    rest(member === node ? memberOf(run, object, member, env).get() : evaluateCall(run, node as Call, env, object));
  return evaluateChain(run, member.object, env, (object) => {
    const skips = member.optional ? decide(typeOf(object), NULLISH) : false;
    if (skips !== undefined) return skips ? VOID : go(object);
    return join(
      VOID,
      run.maybe(() => go(unknown(typeOf(object) & ~NULLISH))),
    );
  });
}

function evaluateAssignment(run: Rehearsal, { left, right, operator }: t.AssignmentExpression, env: Env): Value {
  const place = locate(run, left, env);
  const set = (value: Value): Value => (place.set(value), value);
  const combine = operator.slice(0, -1);
  if (!combine) return set(evaluate(run, right, env));
  if (combine in SHORT_CIRCUITS) return shortCircuit(run, combine, place.get(), () => set(evaluate(run, right, env)));
  return set(operate(run, combine as BinaryOperator, place.get(), evaluate(run, right, env)));
}

function shortCircuit(run: Rehearsal, operator: string, left: Value, right: () => Value): Value {
  const kept = SHORT_CIRCUITS[operator] ?? NEVER;
  const stops = decide(typeOf(left), kept);
  if (stops !== undefined) return stops ? left : right();
  return join(unknown(typeOf(left) & kept), run.maybe(right));
}

export function operate(run: Rehearsal, operator: BinaryOperator, first: Value, second: Value): Value {
  if (operator === 'in' && isHeap(second, FRESH_ARRAY | FRESH_OBJECT)) {
    toKey(run, first);
    return unknown(BOOLEAN);
  }
  const converts = !/^([!=]==?|in|instanceof)$/.test(operator);
  const [left, right] = converts ? [toPrimitive(run, first), toPrimitive(run, second)] : [first, second];
  const folded = left.kind === 'known' && right.kind === 'known' && foldBinary(operator, left.value, right.value);
  if (folded && typeof folded.value === 'string' && folded.value.length > LONGEST_STRING) throw new Stop('loops');
  if (folded) return known(folded.value);
  const { type, effects } = describeBinary(operator, typeOf(left), typeOf(right), run.unit.pureGetters);
  run.allow(effects, operator.startsWith('in') ? 'reads' : 'coerces');
  if (/^[+-]$/.test(operator) && isCountable(left) && right.kind === 'known' && isCountable(right)) return SOME_LENGTH;
  const isNullish = right.kind === 'known' && isSubtype(typeOf(right), NULLISH);
  const equals = /^[!=]=$/.test(operator) && isNullish ? decide(typeOf(left), NULLISH) : undefined;
  if (equals !== undefined) return known(equals === (operator === '=='));
  const differ = /^[!=]==$/.test(operator) && (typeOf(left) & typeOf(right)) === NEVER;
  return differ && (left.kind === 'known' || right.kind === 'known') ? known(operator === '!==') : unknown(type);
}

function evaluateUnary(run: Rehearsal, { operator, argument }: t.UnaryExpression, env: Env): Value {
  const ofGlobal = operator === 'typeof' ? effectsOfTypeof(argument, run.unit) : undefined;
  if (ofGlobal !== undefined) run.allow(ofGlobal, 'reads');
  if (operator === 'delete') throw new Stop('writes');
  const value = ofGlobal === undefined ? evaluate(run, argument, env) : ANY_VALUE;
  const folded = value.kind === 'known' && foldUnary(operator, value.value);
  if (folded) return known(folded.value);
  const operand = typeOf(/^[-+~]$/.test(operator) ? toPrimitive(run, value) : value);
  const { type, effects } = describeUnary(operator, operand, run.unit.pureGetters);
  run.allow(effects, 'coerces');
  const [tag, truth] = [typeofTag(operand), truthOf(value)];
  if (operator === 'typeof' && tag) return known(tag);
  return operator === '!' && truth !== undefined ? known(!truth) : unknown(type);
}

function evaluateTemplate(run: Rehearsal, { quasis, expressions }: t.TemplateLiteral, env: Env): Value {
  const text = (index: number): Value => known(quasis[index]?.value.cooked ?? '');
  return expressions.reduce((head, expression, index) => {
    const part = toPrimitive(run, evaluate(run, expression, env));
    run.allow(coercionEffects(typeOf(part), STRINGABLE, run.unit.pureGetters), 'coerces');
    return operate(run, '+', operate(run, '+', head, part.kind === 'known' ? part : unknown(STRING)), text(index + 1));
  }, text(0));
}

export function evaluateList(run: Rehearsal, elements: readonly (t.Node | null)[], env: Env): Heap {
  const array = run.allocate(FRESH_ARRAY);
  for (const element of elements) {
    if (!element) shuffle(run, array, [VOID]);
    else if (element.type !== 'SpreadElement') append(run, array, evaluate(run, element, env));
    else forEachElement(run, evaluate(run, element.argument, env), (value) => append(run, array, value));
  }
  return array;
}

function evaluateObject(run: Rehearsal, node: t.ObjectExpression, env: Env): Value {
  const object = run.allocate(FRESH_OBJECT);
  for (const property of node.properties) {
    if (property.type === 'SpreadElement') {
      forEachOwn(run, evaluate(run, property.argument, env), (name, value) => define(run, object, name, value));
    } else if (property.type === 'ObjectMethod') defineMethod(run, object, property, env);
    else if (isDataProperty(property)) {
      define(run, object, toKey(run, evaluateKey(run, property, env)), evaluate(run, property.value, env));
    } else throw new Stop('unknown');
  }
  return object;
}
