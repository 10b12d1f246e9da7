import { bindingOfFunction, bindingsDeclaredBy, callMadeWith, contains, declareVariant } from '@residuum/core';
import { Declined, isConstant, literal, locatedAt, positionsOf, StatementEdits } from '@residuum/core';
import { suspendsItsFunction, t, unwrap, valueParameters } from '@residuum/core';
import type { Annotation, Call, Place, Unit } from '@residuum/core';
import { checkCopyable, freeNamesOf } from './captures';
import { usesOfMethod } from './method-uses';
import { checkMovable } from './movable';
import { BY_NEED, findLazyDeclarations, isReadyMade } from './values/declarations';

interface LazyCall {
  readonly call: Call;
  /** For each lazy position, the variables whose present values the argument must keep. */
  readonly copied: ReadonlyMap<number, readonly string[]>;
}

interface LazyFunction {
  readonly fn: t.Function;

  readonly positions: readonly number[];
  readonly calls: readonly LazyCall[];
  /** The name of a second version that takes closures. If nothing else can call the function, it takes them itself. */
  readonly name?: string;
}

const placeOf = (node: t.Node): Place => ({ pass: 'lazy', node, annotated: true });

// function f(p) { … }  f(g(a));  →  function f(p$get) { /* lazy */ const p = p$get(); … }  f(() => g(a));
// Callers that cannot be rewritten keep the function as it is written, and the others get `f$lazy`.
export function passArgumentsByNeed(unit: Unit): void {
  const byFunction = new Map<t.Function, Annotation[]>();
  for (const annotation of unit.annotations.all('lazy')) {
    const { target, names } = annotation;
    if (names.length > 0 && t.isFunction(target) && unit.scopes.parentOf(target))
      byFunction.set(target, [...(byFunction.get(target) ?? []), annotation]);
  }
  const functions = [...byFunction].flatMap(([fn, annotations]) => {
    const names = annotations.flatMap((annotation) => annotation.names);
    return unit.attempt(placeOf(fn), () => planFunction(fn, names, unit)) ?? [];
  });
  for (const lazy of functions) for (const call of lazy.calls) rewriteCall(call, lazy, unit);
  // A copy of a function must hold the finished functions nested in it.
  const edits = new StatementEdits(unit);
  const innerFirst = functions.toSorted((a, b) => (a.fn.end ?? 0) - (b.fn.end ?? 0));
  for (const [index, lazy] of innerFirst.entries()) {
    if ((lazy.fn.start ?? 0) < (innerFirst[index - 1]?.fn.start ?? 0)) edits.commit();
    rewriteFunction(lazy, edits, unit);
    for (const annotation of byFunction.get(lazy.fn) ?? []) unit.annotations.erase(annotation);
  }
  edits.commit();
}

function planFunction(fn: t.Function, names: readonly string[], unit: Unit): LazyFunction {
  const named = bindingOfFunction(fn, unit);
  const binding = named && isConstant(named) && named.kind !== 'var' ? named : undefined;
  const uses = binding?.references.map(({ node }) => node) ?? usesOfMethod(fn, unit);
  const unseen = new Declined(
    'not all its calls can be found and rewritten, and it has no constant name to declare a second version beside',
    'Declare it with `function` or `const`, or make it a `#private` method that is only called.',
  );
  if (!uses) throw unseen;
  const positions = positionsOf(fn, names);
  checkParameters(fn, positions, unit);
  const direct = uses.flatMap((node) => callMadeWith(node, unit) ?? []);
  const planned = direct.flatMap((call) => unit.attempt(placeOf(call), () => planCall(call, positions, unit)) ?? []);
  const hasWork = ({ call }: LazyCall): boolean => positions.some((i) => isWorthDeferring(call.arguments[i], unit));
  if (!planned.some(hasWork)) {
    throw new Declined(
      'no call of it in this file has an argument to defer',
      'Other callers pass values. Take a function as the parameter to defer work for them.',
    );
  }
  if (!binding?.exported && planned.length === uses.length) return { fn, positions, calls: planned };
  if (!binding) throw unseen;
  return { fn, positions, calls: planned.filter(hasWork), name: unit.names.fresh(`${binding.name}$lazy`) };
}

const findLazyDeclarators = (unit: Unit): Set<t.Node> =>
  new Set(findLazyDeclarations(unit).declarations.map(({ declarator }) => declarator));

/** Reading a variable is no work, unless it is lazy itself. */
function isWorthDeferring(argument: t.Node | undefined, unit: Unit): boolean {
  const declaration = argument && unit.scopes.bindingOf(unwrap(argument))?.declaration;
  if (!declaration) return !!argument && !isReadyMade(argument);
  return unit.derived(findLazyDeclarators).has(declaration) || !!unit.annotations.on(declaration, 'lazy');
}

function checkParameters(fn: t.Function, positions: readonly number[], unit: Unit): void {
  const { scopes } = unit;
  const scope = scopes.scopeOf(fn);
  if (scope.usesArguments || scope.seenByEval)
    throw new Declined('the function uses `arguments` or `eval`', 'Use named parameters only.');
  if (fn.type === 'FunctionExpression' && fn.id && scopes.bindingOf(fn.id)?.references.length)
    throw new Declined('the function expression calls itself by its own name', 'Use the name of its `const`.');
  const body = fn.body.type === 'BlockStatement' ? scopes.scopeOf(fn.body) : undefined;
  for (const param of valueParameters(fn).filter((_, position) => positions.includes(position))) {
    if (param.type === 'RestElement')
      throw new Declined('a rest parameter cannot be passed by need', 'Take an array instead.');
    for (const binding of bindingsDeclaredBy(param, unit)) {
      const { name } = binding;
      const isNamedBy = (other: t.Node): boolean =>
        other !== param && contains(other, (node) => scopes.bindingOf(node) === binding);
      if (!isConstant(binding) || unit.annotations.on(fn, 'specialize')?.names.includes(name))
        throw new Declined(
          `\`${name}\` is assigned or specialised`,
          'Use another variable for the new value, and one annotation.',
        );
      if (fn.params.some(isNamedBy))
        throw new Declined(`another parameter's default reads \`${name}\``, 'Move that default into the body.');
    }
    const hidden = (node: t.Node): boolean => !!body?.bindings?.has(scopes.referenceOf(node)?.node.name ?? '');
    if (contains(param, hidden))
      throw new Declined('its default uses a name that the body declares again', 'Rename the variable in the body.');
  }
}

function planCall(call: Call, positions: readonly number[], unit: Unit): LazyCall {
  if (call.arguments.slice(0, Math.max(...positions) + 1).some((argument) => argument.type === 'SpreadElement'))
    throw new Declined('a spread hides which argument is the lazy one', 'Write the arguments out.');
  const copied = positions.map((position): [number, string[]] => {
    const argument = call.arguments[position];
    if (!argument) return [position, []];
    if (suspendsItsFunction(argument))
      throw new Declined(
        'the argument awaits or yields',
        'Move the `await` or `yield` to a declaration before the call.',
      );
    checkMovable(argument, unit);
    const changing = freeNamesOf(argument, unit).captures.filter(({ varies }) => varies);
    for (const capture of changing) checkCopyable(capture, argument, unit);
    return [position, changing.map(({ binding }) => binding.name)];
  });
  return { call, copied: new Map(copied) };
}

// f(g(i))  →  f((i => () => g(i))(i)), where `i` changes.
function rewriteCall({ call, copied }: LazyCall, { name }: LazyFunction, unit: Unit): void {
  const removed = [...call.arguments];
  if (name) (unwrap(call.callee) as t.Identifier).name = name;
  for (const [position, names] of copied) {
    while (call.arguments.length <= position) call.arguments.push(literal(undefined));
    const argument = call.arguments[position] as t.Expression;
    const variables = (): t.Identifier[] => names.map((variable) => t.identifier(variable));
    const closure = locatedAt(argument, t.arrowFunctionExpression([], argument));
    call.arguments[position] =
      names.length > 0 ? t.callExpression(t.arrowFunctionExpression(variables(), closure), variables()) : closure;
  }
  unit.changed();
  unit.applied(placeOf(call), {
    result: name ? `passed by need to \`${name}\`` : 'passed by need',
    removed,
    added: call.arguments,
  });
}

function rewriteFunction({ fn, positions, name }: LazyFunction, edits: StatementEdits, unit: Unit): void {
  const version = name ? unit.copy(fn) : fn;
  const constants = valueParameters(version).flatMap((param, position) => {
    if (!positions.includes(position)) return [];
    const [first = 'value'] = Object.keys(t.getBindingIdentifiers(param));
    const getter = unit.names.fresh(`${first}$get`);
    version.params[version.params.findIndex((other) => other === param)] = t.identifier(getter);
    const value = t.callExpression(t.identifier(getter), []);
    // `const [p = 1] = [p$get()]` applies a default as a parameter does.
    const declarator =
      param.type === 'AssignmentPattern'
        ? t.variableDeclarator(
            t.arrayPattern([t.assignmentPattern({ ...param.left, typeAnnotation: null } as t.Identifier, param.right)]),
            t.arrayExpression([value]),
          )
        : t.variableDeclarator({ ...param, optional: false } as t.Identifier, value);
    declarator.extra = { [BY_NEED]: true };
    return [t.variableDeclaration('const', [locatedAt(param, declarator)])];
  });
  if (version.body.type !== 'BlockStatement') version.body = t.blockStatement([t.returnStatement(version.body)]);
  version.body.body.unshift(...constants);
  if (!name) return;
  declareVariant(fn, version, name, edits);
  unit.applied(placeOf(fn), { result: `copied as \`${name}\` for the calls in this file`, added: [version] });
}
