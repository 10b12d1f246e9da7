import { t } from '../babel';
import { definitionOf, isConstant, type Binding } from '../scopes/model';
import type { Unit } from '../unit';
import { unwrap } from '../walk';

export const PURE_CALL = /^[\s*]*[#@]__PURE__[\s*]*$/;
const PURE_FUNCTION = /[#@]__NO_SIDE_EFFECTS__/;

export type Invocation = t.CallExpression | t.OptionalCallExpression | t.NewExpression | t.TaggedTemplateExpression;

export const isInvocation = (node: t.Node): node is Invocation =>
  node.type === 'CallExpression' ||
  node.type === 'NewExpression' ||
  node.type === 'OptionalCallExpression' ||
  node.type === 'TaggedTemplateExpression';

export const calleeOf = (node: Invocation): t.Node =>
  unwrap(node.type === 'TaggedTemplateExpression' ? node.tag : node.callee);

const has = (node: t.Node, mark: RegExp): boolean =>
  !!node.leadingComments?.some(({ value, ignore }) => !ignore && mark.test(value));

/** Babel gives a comment to the outermost node that starts after it. */
export function hasPureMark(call: Invocation, { scopes }: Unit): boolean {
  for (let node: t.Node | undefined = call; node;) {
    if (has(node, PURE_CALL)) return true;
    const parent: t.Node | undefined = scopes.parentOf(node);
    const start: unknown = node.extra?.['parenStart'] ?? node.start;
    const isWider: boolean = typeof start === 'number' && parent?.start === start && !parent.extra?.['parenthesized'];
    node = parent && isWider && !isInvocation(parent) ? parent : undefined;
  }
  return false;
}

function hasNoSideEffects(binding: Binding, { scopes }: Unit): boolean {
  const definition = definitionOf(binding);
  if (!t.isFunction(definition) || !isConstant(binding)) return false;
  const holders: (t.Node | undefined)[] = [definition];
  let statement: t.Node | undefined = binding.declaration;
  if (statement.type === 'VariableDeclarator') {
    const declaration = scopes.parentOf(statement);
    const isFirst = t.isVariableDeclaration(declaration) && declaration.declarations[0] === statement;
    holders.push((statement = isFirst ? declaration : undefined));
  }
  const wrapper = statement && scopes.parentOf(statement);
  if (t.isExportDeclaration(wrapper)) holders.push(wrapper);
  return holders.some((node) => node && has(node, PURE_FUNCTION));
}

const findMarks = ({ file }: Unit): boolean =>
  !!file.comments?.some(({ value }) => value.includes('__PURE__') || PURE_FUNCTION.test(value));

/** Whether `#__PURE__` on the call, or `#__NO_SIDE_EFFECTS__` on its function, says that it has no effects. */
export function isMarkedPure(call: Invocation, unit: Unit): boolean {
  if (!unit.derived(findMarks)) return false;
  const reference = unit.scopes.referenceOf(calleeOf(call));
  return (
    hasPureMark(call, unit) || (!!reference?.binding && !reference.dynamic && hasNoSideEffects(reference.binding, unit))
  );
}
