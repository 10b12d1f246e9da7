import { definitionOf, importedName, isConstant, isRecord, t, unwrap } from '@residuum/core';
import type { Binding, OptionRule, Unit } from '@residuum/core';

export type PureFunctions = Readonly<Record<string, readonly string[]>>;

export const PURE_RULE: OptionRule = {
  expected: "an object that lists export names by module, such as { './math.js': ['clamp'] }",
  accepts: (value) =>
    isRecord(value) &&
    Object.values(value).every((names) => Array.isArray(names) && names.every((name) => typeof name === 'string')),
};

export const PURE_CALL = /^[\s*]*[#@]__PURE__[\s*]*$/;
const PURE_FUNCTION = /[#@]__NO_SIDE_EFFECTS__/;

export type Invocation = t.CallExpression | t.OptionalCallExpression | t.NewExpression | t.TaggedTemplateExpression;

export const isInvocation = (node: t.Node): node is Invocation =>
  node.type === 'CallExpression' ||
  node.type === 'NewExpression' ||
  node.type === 'OptionalCallExpression' ||
  node.type === 'TaggedTemplateExpression';

const calleeOf = (node: Invocation): t.Node =>
  unwrap(node.type === 'TaggedTemplateExpression' ? node.tag : node.callee);

const has = (node: t.Node, mark: RegExp): boolean =>
  !!node.leadingComments?.some(({ value, ignore }) => !ignore && mark.test(value));

/** Babel gives a comment to the outermost node that starts after it. */
function isMarkedPure(call: Invocation, { scopes }: Unit): boolean {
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

/** Whether a comment or the `pure` option says that a call has no effects beyond those of its arguments. */
export function declaredPurity(unit: Unit, pure: PureFunctions): (call: Invocation) => boolean {
  const hasMarks = !!unit.file.comments?.some(({ value }) => value.includes('__PURE__') || PURE_FUNCTION.test(value));
  const listed = new Map(Object.entries(pure));
  if (!hasMarks && listed.size === 0) return () => false;
  return (call) => {
    if (hasMarks && isMarkedPure(call, unit)) return true;
    const callee = calleeOf(call);
    const reference = hasMarks ? unit.scopes.referenceOf(callee) : undefined;
    if (reference?.binding && !reference.dynamic && hasNoSideEffects(reference.binding, unit)) return true;
    const imported = listed.size > 0 ? importedName(callee, unit.scopes) : undefined;
    return !!imported && !!listed.get(imported.source)?.includes(imported.name);
  };
}
