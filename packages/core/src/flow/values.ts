import type { t } from '../babel';
import { describe, SHORT_CIRCUITS, type Assume } from '../describe';
import { describeBinary, describeUnary, foldBinary, foldUnary, type BinaryOperator } from '../primitives/operators';
import type { Reference } from '../scopes/model';
import { FALSE, FALSY, FRESH_ARRAY, FRESH_OBJECT, NEVER, STRING, TRUE, TRUTHY } from '../types';
import { decide, isSubtype, NULLISH, TYPEOF_TAGS, UNDEFINED, ZERO, type Type } from '../types';
import type { Unit } from '../unit';
import { memberName, unwrap } from '../walk';
import { ANYTHING, join, NOTHING, ofConstant, ofType, oneOf, PLAIN_FUNCTION, restrict } from './facts';
import { soleValue, type Fact } from './facts';

/** Where facts about the parts of an expression come from. */
export interface Knowledge {
  readonly unit: Unit;
  factAt(reference: Reference): Fact;
  /** The same for `describe`, unless that is what `unit.flow` would say. */
  readonly assume?: Assume;
  outcomeOf?(test: t.Node): boolean | undefined;
  resultOf?(call: t.CallExpression): Fact | undefined;
}

export type LogicalOperator = t.LogicalExpression['operator'];

export const isLogicalOperator = (operator: string): operator is LogicalOperator => operator in SHORT_CIRCUITS;

const TAGS = [...TYPEOF_TAGS];
const tagsOf = (type: Type): Fact => oneOf(TAGS.filter(([, values]) => values & type).map(([tag]) => tag));

/** What is known about the value of an expression. It adds constants to what `describe` knows. */
export function valueOf(expression: t.Node, known: Knowledge): Fact {
  const node = unwrap(expression);
  const fact = ownValueOf(node, known) ?? ofType(describe(node, known.unit, known.assume).type);
  const outcome = known.outcomeOf?.(node);
  return outcome === undefined ? fact : restrict(fact, outcome ? TRUTHY : FALSY);
}

function ownValueOf(node: t.Node, known: Knowledge): Fact | undefined {
  switch (node.type) {
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return ofConstant(node.value);
    case 'BigIntLiteral':
      return ofConstant(BigInt(node.value));
    case 'TemplateLiteral':
      return templateValue(node, known);
    case 'Identifier': {
      const reference = known.unit.scopes.referenceOf(node);
      if (reference?.binding) return known.factAt(reference);
      return builtinValue(node, known);
    }
    case 'ThisExpression':
      return ANYTHING;
    case 'MemberExpression':
      return known.unit.builtins.pathOf(node) !== undefined ? builtinValue(node, known) : propertyValue(node);
    case 'OptionalMemberExpression':
    case 'OptionalCallExpression':
      return alwaysStops(node, known) ? ofType(UNDEFINED) : undefined;
    case 'ArrayExpression':
      return ofType(FRESH_ARRAY);
    case 'ObjectExpression':
      return ofType(FRESH_OBJECT);
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return PLAIN_FUNCTION;
    case 'ClassExpression':
      return node.decorators?.length ? ANYTHING : PLAIN_FUNCTION;
    case 'UnaryExpression':
      return unaryValue(node, known);
    case 'BinaryExpression':
      return node.operator.endsWith('==') || node.operator === '!='
        ? ofType(TRUE | FALSE)
        : binaryValue(node.operator, valueOf(node.left, known), valueOf(node.right, known));
    case 'LogicalExpression':
      return logicalValue(node.operator, valueOf(node.left, known), node.right, known);
    case 'ConditionalExpression': {
      const outcome = known.outcomeOf?.(node.test);
      const yes = outcome === false ? NOTHING : valueOf(node.consequent, known);
      return join(yes, outcome === true ? NOTHING : valueOf(node.alternate, known));
    }
    case 'SequenceExpression':
      return valueOf(node.expressions.at(-1) ?? node, known);
    case 'AssignmentExpression':
    case 'UpdateExpression':
      return assignedValue(node, known);
    case 'CallExpression':
      return known.resultOf?.(node);
    default:
      return undefined;
  }
}

/** Code that asks whether a built-in exists means to run on engines without it. */
function builtinValue(node: t.Node, { unit }: Knowledge): Fact | undefined {
  const path = unit.builtins.pathOf(node);
  if (path === 'NaN') return ofConstant(NaN);
  return path === undefined || /^(undefined|Infinity|Math\.[A-Z].*)$/.test(path) ? undefined : ANYTHING;
}

/** Only a length or an element can have a known type, so other objects are not looked at. */
const propertyValue = (node: t.MemberExpression): Fact | undefined =>
  node.computed || memberName(node) === 'length' ? undefined : ANYTHING;

/** Whether the first `?.` of a chain always finds nothing. */
function alwaysStops(chain: t.Node, known: Knowledge): boolean {
  let [node, optional] = [chain, false];
  while (node.type === 'OptionalMemberExpression' || node.type === 'OptionalCallExpression')
    [node, optional] = [node.type === 'OptionalCallExpression' ? node.callee : node.object, node.optional];
  return optional && node.type === 'Identifier' && decide(valueOf(node, known).type, NULLISH) === true;
}

function templateValue({ quasis, expressions }: t.TemplateLiteral, known: Knowledge): Fact {
  const text = (index: number): Fact => ofConstant(quasis[index]?.value.cooked ?? '');
  return expressions.reduce(
    (sum, part, index) => binaryValue('+', binaryValue('+', sum, valueOf(part, known)), text(index + 1)),
    text(0),
  );
}

function unaryValue({ operator, argument }: t.UnaryExpression, known: Knowledge): Fact {
  const operand = valueOf(argument, known);
  if (operator === 'typeof') return tagsOf(operand.type);
  if (operator === '!') return ofType((operand.type & FALSY ? TRUE : NEVER) | (operand.type & TRUTHY ? FALSE : NEVER));
  const constant = soleValue(operand);
  const folded = constant && foldUnary(operator, constant.value);
  return folded ? ofConstant(folded.value) : ofType(describeUnary(operator, operand.type).type);
}

function binaryValue(operator: BinaryOperator, left: Fact, right: Fact): Fact {
  const [a, b] = [soleValue(left), soleValue(right)];
  const seesSign = (operator === '/' || operator === '**') && (left.type === ZERO || right.type === ZERO);
  const folded = a && b && !seesSign ? foldBinary(operator, a.value, b.value) : undefined;
  return folded ? ofConstant(folded.value) : ofType(describeBinary(operator, left.type, right.type).type);
}

function logicalValue(operator: LogicalOperator, left: Fact, right: t.Node, known: Knowledge): Fact {
  const kept = restrict(left, SHORT_CIRCUITS[operator] ?? NEVER);
  return kept === left ? left : join(kept, valueOf(right, known));
}

/** What an assignment or update stores. The value of `x++` itself has the same type, but is another number. */
function assignedValue(node: t.AssignmentExpression | t.UpdateExpression, known: Knowledge): Fact {
  if (node.type === 'UpdateExpression') return ofType(describeUnary('-', valueOf(node.argument, known).type).type);
  if (node.operator === '=') return valueOf(node.right, known);
  const operator = node.operator.slice(0, -1);
  const left = valueOf(node.left, known);
  if (isLogicalOperator(operator)) return logicalValue(operator, left, node.right, known);
  return binaryValue(operator as BinaryOperator, left, valueOf(node.right, known));
}

function elementValue(loop: t.ForOfStatement, known: Knowledge): Fact {
  const source = unwrap(loop.right);
  const { builtins } = known.unit;
  if (loop.await || !builtins.hasPlainPrototypes) return ANYTHING;
  if (source.type === 'ArrayExpression') {
    return source.elements.reduce((all, element) => join(all, element ? valueOf(element, known) : ANYTHING), NOTHING);
  }
  const callee = source.type === 'CallExpression' ? unwrap(source.callee) : undefined;
  const splits =
    callee?.type === 'MemberExpression' &&
    memberName(callee) === 'split' &&
    builtins.isIntact('String.prototype.split');
  const yieldsStrings =
    isSubtype(valueOf(source, known).type, STRING) ||
    (callee && builtins.pathOf(callee) === 'Object.keys') ||
    (splits &&
      source.type === 'CallExpression' &&
      [callee.object, ...source.arguments].every((part) => isSubtype(valueOf(part, known).type, STRING)));
  return yieldsStrings ? ofType(STRING) : ANYTHING;
}

/** What a declaration or an assignment stores in `target`, one of the names or patterns on its left. */
export function storedValue(target: t.Node, known: Knowledge): Fact {
  const { scopes } = known.unit;
  const node = scopes.wrapped(target);
  const parent = scopes.parentOf(node);
  switch (parent?.type) {
    case 'AssignmentExpression':
    case 'UpdateExpression':
      return assignedValue(parent, known);
    case 'VariableDeclarator': {
      const declaration = scopes.parentOf(parent) ?? parent;
      if (!parent.init) return storedValue(declaration, known);
      // `for (var key = 0 in object)` stores both.
      const loop = scopes.parentOf(declaration);
      return loop?.type === 'ForInStatement' && loop.left === declaration ? ANYTHING : valueOf(parent.init, known);
    }
    case 'AssignmentPattern':
      return join(ofType(ANYTHING.type & ~UNDEFINED), valueOf(parent.right, known));
    case 'RestElement':
      return ofType(scopes.parentOf(parent)?.type === 'ObjectPattern' ? FRESH_OBJECT : FRESH_ARRAY);
    case 'ForInStatement':
      if (parent.left === node) return ofType(STRING);
      break;
    case 'ForOfStatement':
      if (parent.left === node) return elementValue(parent, known);
      break;
  }
  return node.type === 'VariableDeclaration' ? ofType(UNDEFINED) : ANYTHING;
}
