import { t } from '../babel';
import { isConstant, type Binding, type Scope } from '../scopes/model';
import type { Scopes } from '../scopes/scopes';
import type { Unit } from '../unit';
import { forEachChild } from '../walk';

/** What some code needs from its surroundings when it moves into a top-level function. */
export interface Captures {
  readonly names: readonly string[];
  readonly usesThis: boolean;
}

function ownsThis(node: t.Node): boolean {
  return /^(Function(Expression|Declaration)|(Object|Class|ClassPrivate)Method)$/.test(node.type);
}

/** Reading `this` before `super()` throws, so it cannot be read ahead of time. */
function isInConstructor(scope: Scope): boolean {
  const { node, parent } = scope.fn;
  if (node.type === 'ArrowFunctionExpression' && parent) return isInConstructor(parent);
  return node.type === 'ClassMethod' && node.kind === 'constructor';
}

/** Each turn of a loop assigns the same `var`, which closures from earlier turns can see. */
function isSetInLoop({ kind, declaration, scope }: Binding, scopes: Scopes): boolean {
  if (kind !== 'var') return false;
  for (let node = scopes.parentOf(declaration); node && node !== scope.node; node = scopes.parentOf(node)) {
    if (t.isLoop(node)) return true;
  }
  return false;
}

/** Compiled JSX calls a factory that the source does not mention. */
function seesLocalJsxFactory(scope: Scope): boolean {
  if (!scope.parent) return false;
  const isFactory = ({ name, exported }: Binding): boolean => exported || /^(React|h)$/.test(name);
  return [...(scope.bindings?.values() ?? [])].some(isFactory) || seesLocalJsxFactory(scope.parent);
}

/** Nothing, if the code needs what no argument can carry: a variable that changes, `super`, a private name. */
export function capturesOf(code: readonly t.Node[], site: Scope, { scopes }: Unit): Captures | undefined {
  const names = new Set<string>();
  let [usesThis, usesJsx, isTied] = [false, false, false];
  const visit = (node: t.Node, sharesThis: boolean): void => {
    const name = node.type === 'Identifier' || node.type === 'JSXIdentifier' ? node.name : undefined;
    if (node.type === 'ThisExpression' || name === 'this') usesThis ||= sharesThis;
    usesJsx ||= node.type === 'JSXElement' || node.type === 'JSXFragment';
    isTied ||= node.type === 'PrivateName' || node.type === 'Super' || node.type === 'MetaProperty';
    const reference = name === undefined ? undefined : scopes.referenceOf(node);
    const binding = reference?.binding;
    isTied ||= name === 'arguments' && !!reference;
    if (reference && binding?.scope.parent && site.lookup(binding.name) === binding) {
      isTied ||=
        !isConstant(binding) ||
        isSetInLoop(binding, scopes) ||
        !scopes.hasRun(binding, { scope: site, order: reference.order });
      names.add(binding.name);
    }
    const isMethod = ownsThis(node);
    forEachChild(node, (child) => visit(child, sharesThis && (!isMethod || ('key' in node && child === node.key))));
  };
  for (const node of code) visit(node, true);
  if (isTied || (usesThis && isInConstructor(site)) || (usesJsx && seesLocalJsxFactory(site))) return undefined;
  return { names: [...names], usesThis };
}
