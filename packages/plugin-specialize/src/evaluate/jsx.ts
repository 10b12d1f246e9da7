import { ANY, copyTree, SHARED_OBJECT, t, UNKNOWN } from '@residuum/core';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { residualize } from '../machine/residualize';
import type { Env, Value } from '../machine/values';
import { evaluate, locate, unsupported } from './expressions';
import { getProperty } from './properties';
import { readVariable } from './variables';

/** The element stays JSX, with its expressions evaluated in order. */
export function evaluateJsx(m: Machine, env: Env, node: t.JSXElement | t.JSXFragment): Value {
  if (env.module !== m.module) throw new Unsupported('JSX is compiled by the settings of its own file');
  const operands: { value: Value; fill: (operand: t.Expression) => void }[] = [];
  const container = (value: Value): t.JSXExpressionContainer => {
    const holder = t.jsxExpressionContainer(t.nullLiteral());
    operands.push({ value, fill: (operand) => (holder.expression = operand) });
    return holder;
  };
  const tag = node.type === 'JSXElement' ? componentName(m, env, node.openingElement.name) : undefined;
  const element = copyTree(node, (part) => {
    if (part.type === 'JSXSpreadChild') return unsupported(part);
    if (node.type === 'JSXElement' && tag && (part === node.openingElement.name || part === node.closingElement?.name))
      return t.jsxIdentifier(tag);
    if (part !== node && (part.type === 'JSXElement' || part.type === 'JSXFragment'))
      return container(evaluate(m, env, part));
    if (part.type === 'JSXExpressionContainer' && part.expression.type !== 'JSXEmptyExpression')
      return container(evaluate(m, env, part.expression));
    if (part.type !== 'JSXSpreadAttribute') return undefined;
    const copy = t.objectExpression([t.spreadElement(residualize(m, evaluate(m, env, part.argument)))]);
    return t.jsxSpreadAttribute(residualize(m, m.emit(copy, { type: SHARED_OBJECT, effects: UNKNOWN }, 'props')));
  });
  for (const { value, fill } of operands) fill(residualize(m, value));
  locate(m, env, node);
  return m.emit(element, { type: ANY, effects: UNKNOWN }, 'element');
}

function componentValue(m: Machine, env: Env, name: t.Node): Value {
  if (name.type === 'JSXMemberExpression')
    return getProperty(m, componentValue(m, env, name.object), name.property.name);
  return name.type === 'JSXIdentifier' && name.name !== 'this' ? readVariable(m, env, name) : unsupported(name);
}

/** A variable that holds the component, or nothing for a tag such as `div`. */
function componentName(m: Machine, env: Env, name: t.Node): string | undefined {
  if (name.type !== 'JSXMemberExpression' && !env.module.scopes.referenceOf(name)) return undefined;
  const last = name.type === 'JSXMemberExpression' ? name.property : (name as t.JSXIdentifier);
  const component = residualize(m, componentValue(m, env, name));
  const named = m.residual.variableOf(component);
  if (named?.kind === 'outer' && /^[A-Z]/.test(named.hint)) return named.id;
  const variable = m.variable(
    'snapshot',
    last.name.replace(/^[a-z]/, (letter) => letter.toUpperCase()),
  );
  m.emit(component, { type: ANY, effects: 0 }, '', variable);
  return variable.id;
}
