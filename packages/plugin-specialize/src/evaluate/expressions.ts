import {
  ANY,
  isCall,
  isMember,
  isValueIgnored,
  isWrapper,
  NONEMPTY_STRING,
  NUMERIC,
  t,
  UNKNOWN,
  unwrap,
  type BinaryOperator,
} from '@residuum/core';
import { createRegExp } from '../builtins/regexps';
import { globalValue } from '../builtins/host';
import { sharpen } from '../machine/facts';
import { isVirtual } from '../machine/heap';
import { branch } from '../machine/joins';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { born, residualize } from '../machine/residualize';
import { ABSENT, isConstant, isDynamic, isObj, type Env, type Value } from '../machine/values';
import { readCapturedThis, readImportedMember } from '../world/outer';
import { callValue, construct, hasNoSpread } from './calls';
import { constructParent, evaluateClass } from './classes';
import { evaluateFunction } from './closures';
import { collectYield } from './generators';
import { evaluateJsx } from './jsx';
import { evaluateArguments, evaluateArray, evaluateObject } from './literals';
import { applyBinary, applyUnary, applyUpdate, concatenate, isNullish, toText } from './operators';
import { bindPattern, referenceTo } from './patterns';
import { callWithArguments } from './picks';
import { deleteProperty, getProperty } from './properties';
import { evaluateStrings, interleave, isRawTemplate, templateStrings } from './templates';
import { assignParameterProperties, functionNodeOf } from './unfolding';
import { globalName, readVariable, receiverOf } from './variables';

export function locate(m: Machine, env: Env, node: t.Node): void {
  if (env.module.path !== undefined) m.at = node;
}

/** `name` is what an anonymous function or class is called in this position. */
export function evaluate(m: Machine, env: Env, node: t.Node, name = ''): Value {
  m.step();
  if (m.given?.has(node) && !m.context.call) return m.given.get(node);
  switch (node.type) {
    case 'Identifier':
      return readVariable(m, env, node);
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return node.value;
    case 'NullLiteral':
      return null;
    case 'BigIntLiteral':
      return BigInt(node.value);
    case 'RegExpLiteral':
      return born(m, createRegExp(m, m.site(node), node.pattern, node.flags));
    case 'TemplateLiteral':
      return node.expressions.reduce<Value>((text, part, index) => {
        const piece = evaluate(m, env, part);
        locate(m, env, part);
        return concatenate(m, concatenate(m, text, toText(m, piece)), node.quasis[index + 1]?.value.cooked);
      }, node.quasis[0]?.value.cooked);
    case 'TaggedTemplateExpression':
      return evaluateRaw(m, env, node);
    case 'ArrayExpression': {
      const pieces = templateStrings.get(node);
      return pieces ? evaluateStrings(m, node, pieces) : evaluateArray(m, env, node);
    }
    case 'ObjectExpression':
      return evaluateObject(m, env, node);
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return evaluateFunction(m, env, node, name);
    case 'ClassExpression':
      return evaluateClass(m, env, node, name);
    case 'ThisExpression':
      return readThis(m, env);
    case 'MetaProperty':
      if (node.meta.name === 'new') return receiverOf(env).newTarget;
      return env.module === m.module ? m.emit({ ...node }, { type: ANY, effects: UNKNOWN }, 'meta') : unsupported(node);
    case 'UnaryExpression':
      return evaluateUnary(m, env, node);
    case 'BinaryExpression': {
      const [left, right] = [evaluateKey(m, env, node.left, true), evaluate(m, env, node.right)];
      locate(m, env, node);
      return applyBinary(m, node.operator, left, right);
    }
    case 'LogicalExpression':
      return shortCircuit(m, node.operator, evaluate(m, env, node.left), () => evaluate(m, env, node.right));
    case 'ConditionalExpression':
      return branch(
        m,
        evaluate(m, env, node.test),
        () => evaluate(m, env, node.consequent),
        () => evaluate(m, env, node.alternate),
      );
    case 'SequenceExpression':
      return node.expressions.map((part) => evaluate(m, env, part)).at(-1);
    case 'AssignmentExpression':
      return evaluateAssignment(m, env, node);
    case 'UpdateExpression': {
      const reference = referenceTo(m, env, node.argument);
      const target = reference.asCode();
      locate(m, env, node);
      if (target)
        return m.emit(
          t.updateExpression(node.operator, target, node.prefix),
          { type: NUMERIC, effects: UNKNOWN },
          'count',
        );
      const { before, after } = applyUpdate(m, node.operator, reference.get());
      reference.set(after);
      return node.prefix ? after : before;
    }
    case 'MemberExpression':
    case 'OptionalMemberExpression':
    case 'CallExpression':
    case 'OptionalCallExpression':
      return evaluateLink(m, env, node, (value) => value);
    case 'NewExpression': {
      const [callee, args] = [evaluate(m, env, node.callee), evaluateArguments(m, env, node.arguments)];
      locateCall(m, env, node);
      return construct(m, callee, args, m.site(node));
    }
    case 'AwaitExpression':
    case 'YieldExpression': {
      const value = node.argument ? evaluate(m, env, node.argument) : undefined;
      // The result of `yield*` is the inner generator's, which is not kept.
      const isUsed = node.type === 'YieldExpression' && node.delegate && !isValueIgnored(node, env.module.unit);
      if (node.type === 'YieldExpression' && !isUsed && collectYield(m, node, value)) return undefined;
      const argument = node.argument ? residualize(m, value) : null;
      locate(m, env, node);
      return m.emit(
        { ...node, argument, leadingComments: null, trailingComments: null } as t.Expression,
        { type: ANY, effects: UNKNOWN },
        'result',
      );
    }
    case 'JSXElement':
    case 'JSXFragment':
      return evaluateJsx(m, env, node);
    default:
      return isWrapper(node) ? evaluate(m, env, node.expression, name) : unsupported(node);
  }
}

function evaluateRaw(m: Machine, env: Env, node: t.TaggedTemplateExpression): Value {
  if (!isRawTemplate(node, env.module) || !m.world.isIntact('String.raw')) return unsupported(node);
  const values = node.quasi.expressions.map((part) => evaluate(m, env, part));
  locate(m, env, node);
  return interleave(
    m,
    node.quasi.quasis.map(({ value }) => value.raw),
    values,
  );
}

export function unsupported(node: t.Node): never {
  const words = node.type.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  throw new Unsupported(`the ${words} on line ${node.loc?.start.line ?? '?'} cannot be evaluated`);
}

function locateCall(m: Machine, env: Env, node: t.Node): void {
  locate(m, env, node);
  if (env.module.path !== undefined) m.call = node;
  m.position = node.end ?? 0;
}

export function readThis(m: Machine, env: Env): Value {
  const { self } = receiverOf(env);
  const content = m.isEarlier(self) ? readCapturedThis(self) : m.read(self);
  if (content === ABSENT) throw new Unsupported('`this` is used before `super()`');
  return content as Value;
}

/** A private name becomes a key that belongs to the class that declares it. */
export function evaluateKey(m: Machine, env: Env, key: t.Node, computed: boolean | undefined): Value {
  if (key.type !== 'PrivateName') return computed || key.type !== 'Identifier' ? evaluate(m, env, key) : key.name;
  const owner = env.module.classDeclaring(key);
  let level: Env | undefined = env;
  while (level && level.brand?.body !== owner?.body) level = level.parent;
  return `\0private ${owner?.number} ${level?.brand?.time}#${key.id.name}`;
}

function evaluateUnary(m: Machine, env: Env, node: t.UnaryExpression): Value {
  const argument = unwrap(node.argument);
  if (node.operator === 'delete') {
    if (argument.type !== 'MemberExpression') return unsupported(node);
    return deleteProperty(
      m,
      evaluate(m, env, argument.object),
      evaluateKey(m, env, argument.property, argument.computed),
      env,
      node,
    );
  }
  const global = node.operator === 'typeof' ? env.module.scopes.globalName(argument) : undefined;
  if (global && global !== 'arguments' && globalValue(m, env.module, global) === ABSENT) {
    return m.emit(t.unaryExpression('typeof', globalName(m, env, global)), { type: NONEMPTY_STRING, effects: UNKNOWN });
  }
  const operand = evaluate(m, env, argument);
  locate(m, env, node);
  return applyUnary(m, node.operator, operand);
}

function shortCircuit(m: Machine, operator: string, left: Value, right: () => Value): Value {
  if (operator === '||') return branch(m, left, () => sharpen(m, left), right);
  return branch(m, operator === '&&' ? left : isNullish(m, left), right, () => sharpen(m, left));
}

function evaluateAssignment(m: Machine, env: Env, node: t.AssignmentExpression): Value {
  const { left, right } = node;
  const name = left.type === 'Identifier' && !left.extra?.['parenthesized'] ? left.name : '';
  const store = (value: Value, set: (value: Value) => void): Value => (locate(m, env, node), set(value), value);
  if (t.isPattern(left)) return store(evaluate(m, env, right), (value) => bindPattern(m, env, left, value, 'assigns'));
  const reference = referenceTo(m, env, left);
  const operator = node.operator.slice(0, -1);
  if (operator === '') return store(evaluate(m, env, right, name), reference.set);
  if (/^(&&|\|\||\?\?)$/.test(operator))
    return shortCircuit(m, operator, reference.get(), () => store(evaluate(m, env, right, name), reference.set));
  const [before, operand] = [reference.get(), evaluate(m, env, right)];
  locate(m, env, node);
  return store(applyBinary(m, operator as BinaryOperator, before, operand), reference.set);
}

type Rest = (value: Value, self: Value) => Value;

/** A member or a call, given the rest of its chain, which an optional link may skip. */
function evaluateLink(m: Machine, env: Env, node: t.Node, rest: Rest): Value {
  if (!isMember(node) && !isCall(node)) return rest(evaluate(m, env, node), undefined);
  const imported = readImportedMember(m, env, node);
  if (imported) return rest(imported.value, undefined);
  const head = isMember(node) ? node.object : node.callee;
  if (head.type === 'Super') return evaluateSuper(m, env, node, rest);
  const step: Rest = (value, self) => {
    if (isMember(node)) return rest(readMember(m, env, node, value), value);
    const result = callWithArguments(m, env, value, node.arguments, (args) => {
      locateCall(m, env, node);
      m.world.noteEvaluated(node);
      return callValue(m, value, self, args);
    });
    return rest(result, undefined);
  };
  const guarded: Rest = (value, self) =>
    node.optional
      ? branch(
          m,
          isNullish(m, value),
          () => undefined,
          () => step(value, self),
        )
      : step(value, self);
  const inner = unwrap(head);
  const continues = node.type.startsWith('Optional') || !inner.type.startsWith('Optional');
  if (continues) return evaluateLink(m, env, inner, guarded);
  // Parentheses end the skipping, but keep the receiver.
  return isCall(node) && isMember(inner) ? unsupported(node) : guarded(evaluate(m, env, inner), undefined);
}

function readMember(m: Machine, env: Env, node: t.MemberExpression | t.OptionalMemberExpression, object: Value): Value {
  const key = evaluateKey(m, env, node.property, node.computed);
  const from = m.lastRead;
  locate(m, env, node);
  const value = getProperty(m, object, key);
  if (!node.computed || t.isLiteral(node.property) || !isConstant(key)) return value;
  if (isDynamic(value) && !value.variable.named && typeof key === 'string') value.variable.named = true;
  if (typeof object === 'string' || isVirtual(m, object)) {
    m.lookups++;
    if (typeof object === 'string' || isUnwritten(m, object))
      m.firstLookup ??= { key, found: value !== undefined, from };
  }
  return value;
}

const isUnwritten = (m: Machine, object: Value): boolean =>
  isObj(object) && (!!object.existing || object.length.lastWrite < (m.context.loops.at(-1)?.start ?? 0));

function evaluateSuper(m: Machine, env: Env, node: t.Node, rest: Rest): Value {
  const { fn, self, newTarget, allocation } = receiverOf(env);
  if (isMember(node)) {
    const [object, home] = [readThis(m, env), fn?.closure?.homeObject];
    if (!isVirtual(m, home)) return unsupported(node);
    return rest(getProperty(m, home.proto, evaluateKey(m, env, node.property, node.computed), object), object);
  }
  const args = isCall(node) ? evaluateArguments(m, env, node.arguments) : [];
  if (!fn?.closure || !isObj(newTarget) || !allocation || !hasNoSpread(args) || m.read(self) !== ABSENT)
    return unsupported(node);
  const instance = constructParent(m, fn, args, newTarget, allocation);
  m.write(self, instance);
  assignParameterProperties(m, env, functionNodeOf(fn.closure), instance);
  return rest(instance, undefined);
}
