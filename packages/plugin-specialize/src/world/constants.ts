import * as core from '@residuum/core';
import { canDrop, contains, Declined, isConstant, statementListOf, t, unwrap, type Binding } from '@residuum/core';
import { evaluate } from '../evaluate/expressions';
import { declareVariable, executeStatements, hoistFunctions } from '../evaluate/statements';
import { createCell } from '../evaluate/variables';
import { Machine, untilSettled, type Standpoint } from '../machine/machine';
import { Marks, Unsupported } from '../machine/marks';
import { Slot } from '../machine/store';
import { ABSENT, isDynamic, isObj, type Cell, type Env, type Value } from '../machine/values';
import { objectsBehind, prepareAdoption, trust } from './adoption';
import { setupOf, type Setup } from './setup';
import type { SourceModule } from './source-module';
import type { World } from './world';

export type Known = { readonly value: Value } | undefined;

const EXPORTED = 'is exported, so another module could change it';
/** What a declaration may use once failed ones have wasted a whole budget. */
const SMALL_BUDGET = 20_000;

/** Evaluates code only for what it leaves behind. `work` gives the function that commits its result. */
export function evaluateApart<T>(world: World, standpoint: Standpoint, work: (m: Machine) => () => T): T | undefined {
  const { findings, limits } = world;
  const marks = new Marks();
  const start = world.tick();
  const spent = (marks.steps = Math.max(
    0,
    findings.wastedSteps > limits.maxSteps / 2 ? limits.maxSteps - SMALL_BUDGET : 0,
  ));
  try {
    return untilSettled(() => new Machine(world, marks, standpoint, true), work)();
  } catch (error) {
    if (!(error instanceof Declined)) throw error;
    findings.wastedSteps += marks.steps - spent;
    return undefined;
  } finally {
    world.settle(start);
  }
}

export const isAsConst = (node: t.Node | null | undefined): boolean =>
  !!node && core.isWrapper(node) && (isConstAssertion(node) || isAsConst(node.expression));

const isConstAssertion = (node: t.Node): boolean =>
  (node.type === 'TSAsExpression' || node.type === 'TSTypeAssertion') &&
  t.isTSTypeReference(node.typeAnnotation) &&
  t.isIdentifier(node.typeAnnotation.typeName, { name: 'const' });

export function isDeclaredStatic({ declaration, kind }: Binding, { annotations, scopes }: SourceModule): boolean {
  const statement = scopes.parentOf(declaration) ?? declaration;
  const isMarked = annotations.on(declaration, 'static') ?? annotations.on(statement, 'static');
  return kind === 'enum' || !!isMarked || (declaration.type === 'VariableDeclarator' && isAsConst(declaration.init));
}

/** A script's global function could be replaced by another script, but its annotation asks for its calls. */
const isAnnotatedGlobal = (binding: Binding, { annotations }: SourceModule): boolean =>
  binding.kind === 'function' &&
  binding.scope.kind === 'program' &&
  !binding.reassigned &&
  !binding.scope.seenByEval &&
  !!annotations.on(binding.declaration, 'specialize');

/** Whether a name is given its value once, by a declaration that can be evaluated. */
export function isFixed(binding: Binding, module: SourceModule): boolean {
  const { declaration, kind, scope } = binding;
  if (!isConstant(binding) && !isAnnotatedGlobal(binding, module)) return false;
  if (declaration.type !== 'VariableDeclarator') return scope.kind !== 'name' && /^(function|class|enum)$/.test(kind);
  const holder = [...module.ancestors(declaration)].find((node, depth) => depth > 1 && !t.isExportDeclaration(node));
  // A `var` inside a loop or a branch may be given a value many times, or never.
  return kind === 'var' ? holder === scope.node : kind !== 'using' && !!statementListOf(holder);
}

function declareAll(
  world: World,
  module: SourceModule,
  bindings: readonly Binding[],
  order: number,
  run: (m: Machine, env: Env) => void,
): boolean {
  const scope = bindings[0]?.scope ?? module.scopes.program;
  const done = evaluateApart(world, { module, moment: { scope, order }, reach: 'project' }, (m) => {
    const cells = new Map<Binding, Cell>(bindings.map((binding) => [binding, createCell(m, binding)]));
    const env: Env = { ...module.topLevel, scope, cells };
    run(m, env);
    const values = [...cells].map(([binding, cell]) => ({
      binding,
      value: cell instanceof Slot ? m.read(cell) : ABSENT,
    }));
    const adopt = prepareAdoption(
      m,
      values.map(({ binding, value }) => ({
        value,
        id: `${world.findings.numberOf(binding.identifier)}`,
        home: { binding, module },
      })),
      env,
    );
    // Other locals are followed through the code that stays.
    const isUseful = scope.kind === 'program' || values.some(({ value }) => !isDynamic(value));
    return () => {
      if (!isUseful) return false;
      adopt();
      // From now on, closures find these names as any other code does.
      cells.clear();
      for (const { binding, value } of values) {
        if (value !== ABSENT && !isDynamic(value) && isFixed(binding, module))
          world.constants.set(binding, { value: value as Value });
        if (isDeclaredStatic(binding, module)) trust(value);
        for (const object of objectsBehind(value)) {
          if (binding.exported || binding.opaque) world.noteEscape(object, EXPORTED);
          const nodes = binding.references.filter(({ reads }) => reads).map(({ node }) => node);
          world.watches.push({ module, nodes, object });
        }
      }
      return true;
    };
  });
  return done ?? false;
}

/** No other code may run in the middle of it, and see a value half filled in. */
function runSetup(world: World, module: SourceModule, { statements, bindings, end }: Setup): boolean {
  const hasSite = (statement: t.Node): boolean =>
    contains(
      statement,
      (node) => world.sites.has(node),
      (node) => !t.isFunction(node),
    );
  if (statements.some(hasSite)) return false;
  const succeeded = declareAll(
    world,
    module,
    bindings,
    Math.min(end, ...bindings.map(({ initializedFrom }) => (initializedFrom > 0 ? initializedFrom : end))),
    (m, env) => {
      const { sitesMet } = world;
      hoistFunctions(m, env, statements);
      const ends = executeStatements(m, env, statements);
      const isQuiet = [...m.residual.effects].every(
        ([node, effects]) => canDrop(effects) || node.type === 'Identifier',
      );
      if (!ends || !isQuiet || m.forks > 0 || world.sitesMet > sitesMet) throw new Unsupported('other code runs');
    },
  );
  if (succeeded) for (const statement of statements) world.modelled.add(statement);
  return succeeded;
}

function runDeclaration(world: World, module: SourceModule, binding: Binding): boolean {
  const { declaration, kind, initializedFrom } = binding;
  const isVariable = declaration.type === 'VariableDeclarator';
  let isIdle = false;
  const succeeded = declareAll(
    world,
    module,
    isVariable ? core.bindingsDeclaredBy(declaration.id, module.unit) : [binding],
    initializedFrom,
    (m, env) => {
      if (isVariable) {
        declareVariable(m, env, declaration, kind);
        isIdle = binding.scope.kind === 'program' && m.size === 0 && m.residual.statics.length === 0;
      } else {
        hoistFunctions(m, env, [declaration]);
        executeStatements(m, env, [declaration]);
      }
    },
  );
  if (succeeded) world.modelled.add(declaration);
  if (succeeded && isIdle) world.idle.add(declaration);
  return succeeded;
}

/** The value of an outer name once its declaration has run, if that is static. */
export function constantOf(world: World, module: SourceModule, binding: Binding): Known {
  if (world.constants.has(binding) || !isFixed(binding, module)) return world.constants.get(binding);
  const attempt = (key: t.Node, bindings: readonly Binding[], run: () => boolean): boolean => {
    if (world.findings.notStatic.has(key) || bindings.some((each) => world.constants.has(each))) return false;
    for (const each of bindings) world.constants.set(each, undefined);
    if (run()) return true;
    world.findings.notStatic.add(key);
    for (const each of bindings) world.constants.delete(each);
    return false;
  };
  const setup = setupOf(binding, module);
  const { declaration } = binding;
  const declared =
    declaration.type === 'VariableDeclarator' ? core.bindingsDeclaredBy(declaration.id, module.unit) : [binding];
  const isSetUp =
    setup && attempt(setup.statements.at(-1) ?? declaration, setup.bindings, () => runSetup(world, module, setup));
  if (!isSetUp) attempt(declaration, declared, () => runDeclaration(world, module, binding));
  return world.constants.get(binding);
}

/** The value of an expression that another file exports. */
export function exportedConstant(world: World, module: SourceModule, node: t.Node): Known {
  const binding = module.scopes.bindingOf(unwrap(node));
  if (binding) return constantOf(world, module, binding);
  if (world.constants.has(node)) return world.constants.get(node);
  world.constants.set(node, undefined);
  const scope = module.scopes.scopeAt(node);
  const known = evaluateApart(world, { module, moment: { scope, order: scope.start }, reach: 'project' }, (m) => {
    const value = evaluate(m, module.topLevel, node, 'default');
    const adopt = prepareAdoption(m, [{ value, id: `${world.findings.numberOf(node)}` }]);
    return () => (adopt(), isDynamic(value) ? undefined : { value });
  });
  if (isAsConst(node)) trust(known?.value);
  if (isObj(known?.value)) world.noteEscape(known.value, EXPORTED);
  world.constants.set(node, known);
  return known;
}
