import type { t } from '../babel';
import { PRIMITIVES } from '../primitives/table';
import { FALSY, isSubtype, TRUTHY, UNDEFINED, type Type } from '../types';
import { memberName, unwrap } from '../walk';
import type { Analysis } from './analysis';
import { test, visit } from './expressions';
import { ANYTHING, join, meet, NOTHING, ofType, soleValue, without, type Fact, type Implied } from './facts';
import { CALLABLE, refine, splitOnType, supposing, type Branches } from './refine';
import { merge, type State } from './state';
import { PARTIAL_TESTS, type Summary } from './summaries';

/** Walks a call. If its result tells something about its arguments, gives the state for each outcome. */
export function call(analysis: Analysis, node: t.CallExpression): Branches | undefined {
  const { variables, unit } = analysis;
  const callee = unwrap(node.callee);
  const [first] = node.arguments;
  const plain = node.arguments.every(({ type }) => type !== 'SpreadElement');
  const builtin = plain && first && node.arguments.length === 1 ? unit.builtins.pathOf(callee) : undefined;
  if (first && builtin !== undefined) {
    if (builtin === 'Boolean') return test(analysis, first);
    const [partial, tests] = [PARTIAL_TESTS.get(builtin), PRIMITIVES.get(builtin)?.tests];
    if (partial) return summarizedCall(analysis, node, partial);
    if (tests !== undefined) return typeTest(analysis, node, first, tests);
  }
  if (first && plain && node.arguments.length === 1 && isListMembership(analysis, callee))
    return membership(analysis, node, callee.object.elements, first);
  const summary = plain ? analysis.file.summaryOf(node) : undefined;
  const helper = unit.scopes.referenceOf(callee);
  // A helper that is not yet defined throws.
  const early =
    helper?.binding &&
    helper.binding.kind !== 'import' &&
    summary?.harmless &&
    !unit.scopes.hasRun(helper.binding, helper);
  if (!summary?.harmless) visit(analysis, callee);
  if (summary) return summarizedCall(analysis, node, early ? { ...summary, harmless: false } : summary);
  for (const argument of node.arguments) visit(analysis, argument);
  variables.disturb();
  refine(analysis, callee, CALLABLE);
  return undefined;
}

type ListMember = t.MemberExpression & { object: t.ArrayExpression & { elements: t.Node[] } };

const isListMembership = ({ unit }: Analysis, callee: t.Node): callee is ListMember =>
  callee.type === 'MemberExpression' &&
  callee.object.type === 'ArrayExpression' &&
  memberName(callee) === 'includes' &&
  callee.object.elements.every((element) => element?.type === 'StringLiteral' || element?.type === 'NumericLiteral') &&
  unit.builtins.isIntact('Array.prototype.includes');

// ['get', 'head'].includes(method)  is  method === 'get' || method === 'head'
function membership(analysis: Analysis, node: t.Node, elements: readonly t.Node[], argument: t.Node): Branches {
  visit(analysis, argument);
  analysis.found.harmless.add(node);
  let [listed, others] = [NOTHING, analysis.valueOf(argument)];
  for (const element of elements) {
    const fact = analysis.valueOf(element);
    const constant = soleValue(fact);
    listed = join(listed, fact);
    if (constant) others = without(others, constant.value);
  }
  const yes = supposing(analysis, [argument, meet(analysis.valueOf(argument), listed)]);
  return { yes, no: supposing(analysis, [argument, others]) };
}

/** A built-in test runs no code, but throws on a revoked Proxy. */
function typeTest(analysis: Analysis, node: t.CallExpression, argument: t.Node, type: Type): Branches {
  visit(analysis, argument);
  const reference = analysis.unit.scopes.referenceOf(unwrap(argument));
  const repeated = reference?.binding && !reference.dynamic && analysis.variables.markUnrevoked(reference.binding);
  if (repeated || analysis.valueOf(argument).proxyFree) analysis.found.harmless.add(node);
  else analysis.variables.quiet = false;
  return splitOnType(analysis, argument, type);
}

// assert(typeof x === 'string');  The argument is a test, and the call returns for one of its outcomes.
function assertedCondition(analysis: Analysis, argument: t.Node, outcome: boolean): Implied {
  const { variables } = analysis;
  const { yes, no } = test(analysis, argument);
  variables.state = merge(yes, no);
  return variables.implied(outcome ? yes : no, () => true);
}

function summarizedCall(analysis: Analysis, node: t.CallExpression, summary: Summary): Branches {
  const { variables } = analysis;
  const conditions: { implied: Implied; writeCount: number }[] = [];
  const onReturn = (index: number): Fact =>
    join(
      summary.yes ? (summary.yes[index] ?? ANYTHING) : NOTHING,
      summary.no ? (summary.no[index] ?? ANYTHING) : NOTHING,
    );
  node.arguments.forEach((argument, index) => {
    const { type } = onReturn(index);
    const truthy = isSubtype(type, TRUTHY);
    if (!type || !(truthy || isSubtype(type, FALSY))) return visit(analysis, argument);
    conditions.push({ implied: assertedCondition(analysis, argument, truthy), writeCount: variables.writeCount });
  });
  if (summary.harmless) analysis.found.harmless.add(node);
  else variables.disturb();
  for (const { implied, writeCount } of conditions) {
    if (writeCount === variables.writeCount) for (const [binding, fact] of implied) variables.learn(binding, fact);
  }
  const after = (facts: readonly Fact[] | undefined): State => {
    if (!facts) return undefined;
    const claims: [t.Node, Fact][] = [];
    facts.forEach((fact, index) => {
      const argument = node.arguments[index];
      if (fact !== ANYTHING)
        claims.push([argument ?? node, meet(argument ? analysis.valueOf(argument) : ofType(UNDEFINED), fact)]);
    });
    return supposing(analysis, ...claims);
  };
  return { yes: after(summary.yes), no: after(summary.no) };
}
