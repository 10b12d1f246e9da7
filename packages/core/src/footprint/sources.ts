import { t } from '../babel';
import { isWriteTarget } from '../primitives/builtins';
import { definitionOf, isConstant, type Binding } from '../scopes/model';
import type { Unit } from '../unit';
import { isCall, isMember, memberName, unwrap, walk, type Call } from '../walk';
import { CHANGING_METHODS } from './methods';

/** The function that an expression certainly is: one written in place, or a constant's. */
export function functionBehind(expression: t.Node, unit: Unit): t.Function | undefined {
  const value = constantValue(expression, unit);
  return t.isFunction(value) ? value : undefined;
}

/** The initialiser or the function declaration behind a constant's name. Any other expression is itself. */
export function constantValue(expression: t.Node, { scopes }: Unit): t.Node {
  const node = unwrap(expression);
  const binding = scopes.bindingOf(node);
  const definition = binding && isConstant(binding) ? definitionOf(binding) : undefined;
  return definition && binding?.kind !== 'class' ? definition : node;
}

/** Like `Builtins.pathOf`, and also for what hosts define: `Intl.Collator`, `performance.now`. */
export function calleePath(callee: t.Node, { builtins, scopes }: Unit): string | undefined {
  const node = unwrap(callee);
  const host = isMember(node) ? scopes.globalName(unwrap(node.object)) : undefined;
  return isMember(node) && (host === 'Intl' || host === 'performance')
    ? `${host}.${memberName(node)}`
    : builtins.pathOf(node);
}

/** The variable that a function is declared as. */
export function bindingOfFunction(fn: t.Node, { scopes }: Unit): Binding | undefined {
  if (fn.type === 'FunctionDeclaration') return fn.id ? scopes.bindingOf(fn.id) : undefined;
  const parent = scopes.parentOf(scopes.wrapped(fn));
  return parent?.type === 'VariableDeclarator' ? scopes.bindingOf(parent.id) : undefined;
}

/** The parameters that take arguments, which TypeScript's `this` does not. */
export const valueParameters = ({ params }: t.Function): t.Function['params'] =>
  params[0]?.type === 'Identifier' && params[0].name === 'this' ? params.slice(1) : params;

export const bindingsDeclaredBy = (node: t.Node, { scopes }: Unit): Binding[] => {
  const own = node.type === 'Identifier' ? [node] : Object.values(t.getOuterBindingIdentifiers(node));
  return own.map((id) => scopes.bindingOf(id)).filter((binding) => binding !== undefined);
};

/** The places in a call of the parameters that declare some names. */
export const positionsOf = (fn: t.Function, names: readonly string[]): number[] =>
  (names.length === 0 ? [] : valueParameters(fn)).flatMap((param, position) =>
    Object.keys(t.getBindingIdentifiers(param)).some((name) => names.includes(name)) ? [position] : [],
  );

/** The call of which an expression is the callee. */
export function callMadeWith(expression: t.Node, { scopes }: Unit): Call | undefined {
  const callee = scopes.wrapped(expression);
  const call = scopes.parentOf(callee);
  return call && isCall(call) && call.callee === callee ? call : undefined;
}

/** `x => e` and `x => { return e; }` both give `e`. */
export function bodyOf({ body }: t.Function): t.Expression | t.BlockStatement {
  const [only, other] = body.type === 'BlockStatement' && body.directives.length === 0 ? body.body : [];
  return (!other && only?.type === 'ReturnStatement' && only.argument) || body;
}

export function returnedExpressions(fn: t.Function): t.Node[] {
  if (fn.body.type !== 'BlockStatement') return [fn.body];
  const values: t.Node[] = [];
  walk(fn.body, (node) => {
    if (node.type === 'ReturnStatement' && node.argument) values.push(node.argument);
    return !t.isFunction(node) && !t.isExpression(node);
  });
  return values;
}

export interface MethodCall {
  readonly call: Call;
  readonly receiver: t.Node;
  readonly name: string;
}

export function asMethodCall(node: t.Node | undefined): MethodCall | undefined {
  const callee = node && isCall(node) ? unwrap(node.callee) : undefined;
  if (!callee || !isMember(callee)) return undefined;
  return { call: node as Call, receiver: callee.object, name: memberName(callee) ?? '' };
}

/** The method call whose first argument is `node`. */
export function methodCallTaking(node: t.Node, { scopes }: Unit): MethodCall | undefined {
  const argument = scopes.wrapped(node);
  const method = asMethodCall(scopes.parentOf(argument));
  return method?.call.arguments[0] === argument ? method : undefined;
}

export interface Sources {
  /** What the variable is set to, apart from the results of arithmetic. */
  readonly values: t.Node[];
  /** What is put into the object it holds, through its own name. */
  readonly stores: t.Node[];
  /** It is also set by destructuring, a loop or unseen code. */
  incomplete: boolean;
}

const sourcesByBinding = (): Map<Binding, Sources> => new Map();

export function sourcesOf(binding: Binding, unit: Unit): Sources {
  const known = unit.derived(sourcesByBinding);
  const sources = known.get(binding) ?? findSources(binding, unit);
  known.set(binding, sources);
  return sources;
}

function findSources(binding: Binding, { scopes }: Unit): Sources {
  const sources: Sources = { values: [], stores: [], incomplete: binding.opaque };
  const assigned = (target: t.Node, into: t.Node[]): void => {
    const parent = scopes.parentOf(target);
    if (parent?.type === 'AssignmentExpression') {
      if (['=', '&&=', '||=', '??='].includes(parent.operator)) into.push(parent.right);
    } else if (parent?.type !== 'UpdateExpression' && parent?.type !== 'UnaryExpression') sources.incomplete = true;
  };
  const { declaration } = binding;
  if (declaration.type === 'VariableDeclarator' && declaration.init && declaration.id === binding.identifier)
    sources.values.push(declaration.init);
  for (const reference of binding.references) {
    const node = scopes.wrapped(reference.node);
    const parent = scopes.parentOf(node);
    if (reference.writes) assigned(node, sources.values);
    else if (parent && isMember(parent) && parent.object === node) {
      const member = scopes.wrapped(parent);
      const user = scopes.parentOf(member);
      const method = asMethodCall(user);
      if (isWriteTarget(member, user, scopes)) assigned(member, sources.stores);
      else if (method?.receiver === node && CHANGING_METHODS.has(method.name) && method.name !== 'sort')
        sources.stores.push(...method.call.arguments.slice(method.name === 'set' ? -1 : 0));
    }
  }
  return sources;
}

/** Whether a variable's first value is all in its declarator: not a parameter, a pattern or a loop's element. */
export function isPlainVariable({ declaration, identifier }: Binding, { scopes }: Unit): boolean {
  if (declaration.type !== 'VariableDeclarator' || declaration.id !== identifier) return false;
  return !!declaration.init || !t.isForXStatement(scopes.parentOf(scopes.parentOf(declaration) ?? declaration));
}

/** The expressions of which one is the value of a conditional, a logical operator, a sequence or an assignment. */
export function alternativesOf(node: t.Node): t.Node[] | undefined {
  switch (node.type) {
    case 'ConditionalExpression':
      return [node.consequent, node.alternate];
    case 'LogicalExpression':
      return [node.left, node.right];
    case 'SequenceExpression':
      return node.expressions.slice(-1);
    case 'AssignmentExpression':
      return node.operator === '=' ? [node.right] : [node.left, node.right];
    default:
      return undefined;
  }
}

/** Whether the value of an expression is thrown away. */
export function isValueIgnored(expression: t.Node, unit: Unit): boolean {
  const node = unit.scopes.wrapped(expression);
  const parent = unit.scopes.parentOf(node);
  switch (parent?.type) {
    case 'ExpressionStatement':
      return true;
    case 'UnaryExpression':
      return parent.operator === 'void';
    case 'SequenceExpression':
      return parent.expressions.at(-1) !== node || isValueIgnored(parent, unit);
    case 'LogicalExpression':
      return parent.right === node && isValueIgnored(parent, unit);
    case 'ConditionalExpression':
      return parent.test !== node && isValueIgnored(parent, unit);
    default:
      return false;
  }
}
