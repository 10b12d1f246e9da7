import type { t } from '../babel';
import { describe } from '../describe';
import { isConstant, type Binding } from '../scopes/model';
import { FRESH, isSubtype, PRIMITIVE } from '../types';
import { isMember, unwrap } from '../walk';
import type { Analysis } from './analysis';
import { isCondition, shortCircuit, testIfTelling, visit, visitOperands, visitPerhaps } from './expressions';
import { withOrigin, type Fact, type Origin } from './facts';
import { PRESENT, refine } from './refine';
import { merge } from './state';
import { isLogicalOperator, storedValue } from './values';

/** More facts than this are not worth carrying along with a condition. */
const MAX_IMPLIED = 16;

function orderOf(analysis: Analysis, name: t.Node): number {
  const { scopes } = analysis.unit;
  return scopes.referenceOf(name)?.order ?? scopes.bindingOf(name)?.initializedFrom ?? 0;
}

function store(analysis: Analysis, name: t.Node, fact: Fact): void {
  const { scopes } = analysis.unit;
  const binding = scopes.bindingOf(name);
  analysis.variables.quiet &&= binding?.identifier === name;
  // A global, or a name inside `with`, may have a setter.
  if (!binding || binding.opaque || scopes.referenceOf(name)?.dynamic) analysis.variables.disturb();
  if (binding && !scopes.referenceOf(name)?.dynamic) analysis.variables.write(binding, fact, orderOf(analysis, name));
}

/** Walks the left of an assignment or a declaration, once the right has been walked. */
export function assignTo(analysis: Analysis, target: t.Node): void {
  const { variables } = analysis;
  const node = unwrap(target);
  switch (node.type) {
    case 'Identifier':
      return store(analysis, node, withOrigin(storedValue(node, analysis), undefined));
    case 'AssignmentPattern': {
      // The operands of a member target run before its default does.
      const member = isMember(unwrap(node.left));
      if (member) assignTo(analysis, node.left);
      visitPerhaps(analysis, node.right);
      return member ? variables.disturb() : assignTo(analysis, node.left);
    }
    case 'RestElement':
      return assignTo(analysis, node.argument);
    case 'TSParameterProperty':
      return assignTo(analysis, node.parameter);
    case 'ArrayPattern':
    case 'ObjectPattern':
      for (const part of node.type === 'ArrayPattern' ? node.elements : node.properties) {
        if (part?.type === 'ObjectProperty' && part.computed) visit(analysis, part.key);
        variables.disturb();
        if (part) assignTo(analysis, part.type === 'ObjectProperty' ? part.value : part);
      }
      return variables.disturb();
    default:
      if (isMember(node)) visitOperands(analysis, node);
      return variables.disturb();
  }
}

/** Walks a value that a variable is about to get, and says how it follows from variables that no longer change. */
function visitValue(analysis: Analysis, name: t.Node, value: t.Node): Origin | undefined {
  const { variables, unit } = analysis;
  const node = unwrap(value);
  const own = unit.scopes.bindingOf(name);
  const order = orderOf(analysis, name);
  const isSettled = (binding: Binding): boolean => binding !== own && variables.isSettledAt(binding, order);
  if (isCondition(node)) {
    const branches = testIfTelling(analysis, node);
    if (!branches) return undefined;
    variables.state = merge(branches.yes, branches.no);
    const yes = variables.implied(branches.yes, isSettled).slice(0, MAX_IMPLIED);
    const no = variables.implied(branches.no, isSettled).slice(0, MAX_IMPLIED);
    return yes.length + no.length > 0 ? { kind: 'condition', yes, no } : undefined;
  }
  visit(analysis, node);
  const tagged = node.type === 'UnaryExpression' && node.operator === 'typeof';
  const source = unit.scopes.referenceOf(tagged ? unwrap(node.argument) : node);
  if (!source?.binding || source.dynamic || !isSettled(source.binding)) return undefined;
  if (tagged) return { kind: 'typeof', binding: source.binding };
  const earlier = analysis.factAt(source).origin;
  return earlier ?? { kind: 'copy', binding: source.binding };
}

/** `target = value`, as an expression or in a declaration. */
export function assign(analysis: Analysis, target: t.Node, value: t.Node): void {
  const node = unwrap(target);
  if (node.type === 'Identifier') {
    const origin = visitValue(analysis, node, value);
    return store(analysis, node, withOrigin(analysis.valueOf(value), origin));
  }
  if (isMember(node)) visitOperands(analysis, node);
  visit(analysis, value);
  // `null.key = f()` throws only after the call.
  refine(analysis, isMember(node) ? node.object : value, PRESENT);
  if (isMember(node)) analysis.variables.disturb();
  else assignTo(analysis, node);
}

export function declare(analysis: Analysis, { id, init }: t.VariableDeclarator, kind: string): void {
  const { scopes } = analysis.unit;
  const binding = scopes.bindingOf(id);
  if (!init) {
    if (kind !== 'var' || (binding?.identifier === id && isStillUndefined(analysis, binding))) assignTo(analysis, id);
    return;
  }
  assign(analysis, id, init);
  if (binding?.references.length !== 1 || kind === 'var' || !isConstant(binding)) return;
  if (binding.captured || binding.exported || binding.opaque || binding.kind === 'using') return;
  if (!analysis.variables.current(binding).proxyFree) return;
  const { type } = describe(init, analysis.unit);
  if (type & FRESH) analysis.found.fresh.set(binding, { type, loop: analysis.loop });
}

/**
 * `var x;` leaves the value alone. At the top level another script may have set it, and in a `switch`
 * the test of a later clause may have.
 */
function isStillUndefined({ frames, fn }: Analysis, binding: Binding): boolean {
  if (!fn.parent || binding.reassignedInClosure) return false;
  if (frames.some((frame) => 'kind' in frame && frame.kind !== 'label')) return false;
  return !binding.references.some(({ writes, order }) => writes && order < binding.initializedFrom);
}

/** `x += 1`, `x ??= y`, `x++` and the like. */
export function update(analysis: Analysis, node: t.AssignmentExpression | t.UpdateExpression): void {
  const { variables } = analysis;
  const target = unwrap(node.type === 'UpdateExpression' ? node.argument : node.left);
  const operator = node.operator.slice(0, -1);
  if (node.type === 'AssignmentExpression' && isLogicalOperator(operator)) {
    const kept = shortCircuit(analysis, operator, target);
    visit(analysis, node.right);
    if (target.type === 'Identifier') store(analysis, target, withOrigin(analysis.valueOf(node.right), undefined));
    else variables.disturb();
    variables.state = merge(kept, variables.state);
    return;
  }
  visit(analysis, target);
  if (node.type === 'AssignmentExpression') visit(analysis, node.right);
  if (target.type !== 'Identifier') return variables.disturb();
  if (node.type !== 'UpdateExpression' || !isSubtype(analysis.valueOf(target).type, PRIMITIVE)) variables.disturb();
  assignTo(analysis, target);
}
