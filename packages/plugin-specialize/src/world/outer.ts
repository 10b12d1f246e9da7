import { ANY, isMember, memberName, READS, THROWS, unwrap, type Binding, type Reference, type t } from '@residuum/core';
import { member } from '@residuum/core';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { use, type Variable } from '../machine/residual';
import { Slot } from '../machine/store';
import {
  ABSENT,
  isConstant,
  isDynamic,
  isObj,
  type Cell,
  type Content,
  type Dynamic,
  type Env,
  type Value,
} from '../machine/values';
import * as core from '@residuum/core';
import { trust } from './adoption';
import { constantOf, exportedConstant, isDeclaredStatic, isFixed, type Known } from './constants';
import { createAliases } from './existing';
import { requestOf, type Request } from './imports';
import { setupOf } from './setup';
import type { SourceModule } from './source-module';

const createNames = (): Map<Binding, Variable> => new Map();
const createStableValues = (): Map<Binding, Dynamic> => new Map();

/** Values that stand in for outer names during one evaluation. */
export const createOverrides = (): Map<Binding, Value> => new Map();

const hasRun = (m: Machine, module: SourceModule, binding: Binding): boolean =>
  module === m.module && binding.scope.encloses(m.moment.scope) && module.scopes.hasRun(binding, m.moment);

/** The same, where the only doubt is whether an import leads back to the file. */
export function hasCertainlyRun(m: Machine, module: SourceModule, binding: Binding): boolean {
  if (hasRun(m, module, binding)) return true;
  if (module !== m.world.main) return module !== m.module && !m.world.imports.mayRunEarly;
  if (module !== m.module || !binding.scope.encloses(m.moment.scope)) return false;
  return (binding.kind === 'import' || module.scopes.hasRun(binding, m.moment, false)) && !m.world.imports.mayRunEarly;
}

function outerVariable(m: Machine, module: SourceModule, binding: Binding): Variable {
  if (module !== m.module && !m.discardsCode) {
    throw new Unsupported(
      `it uses \`${binding.name}\`, which is known only at run time and belongs to another file`,
      'Pass that value as an argument.',
    );
  }
  const names = m.table(createNames);
  const isSetOnce = core.isConstant(binding) && (binding.kind !== 'var' || isFixed(binding, module));
  const variable =
    names.get(binding) ??
    m.variable('outer', binding.name, ANY, { binding, stable: isSetOnce && hasRun(m, module, binding) });
  names.set(binding, variable);
  return variable;
}

export const outerName = (m: Machine, module: SourceModule, binding: Binding): t.Identifier =>
  use(outerVariable(m, module, binding));

function readByName(m: Machine, module: SourceModule, binding: Binding): Dynamic {
  const variable = outerVariable(m, module, binding);
  if (!variable.stable)
    return m.emit(
      use(variable),
      { type: ANY, effects: hasRun(m, module, binding) ? READS : READS | THROWS },
      binding.name,
    );
  const values = m.table(createStableValues);
  // What one branch learns about it must not outlive the branch, so its facts are older than any.
  if (!values.has(binding))
    values.set(binding, { kind: 'dynamic', variable, facts: new Slot({ type: ANY }, 0, undefined, 'facts') });
  return values.get(binding) as Dynamic;
}

function importedValue(
  m: Machine,
  module: SourceModule,
  binding: Binding,
  request: Request,
  name: () => t.Expression,
): Known {
  const reach = module.path?.includes('node_modules') ? 'packages' : m.reach;
  const found = m.world.imports.resolve(module, request, reach);
  // Any module can replace what a CommonJS one exports, unless the call's annotation says otherwise.
  if (!found || (found.isCommonJs && reach !== 'packages')) return undefined;
  const known = exportedConstant(m.world, found.module, found.node);
  if (isDeclaredStatic(binding, module)) trust(known?.value);
  if (isObj(known?.value) && module === m.module) m.table(createAliases).set(known.value, name);
  return known;
}

/** A constant that may not be set yet is still read, for the error. */
function guardDeadZone(m: Machine, module: SourceModule, binding: Binding, read: () => t.Expression): void {
  if (m.table(createGuarded).has(binding) || hasCertainlyRun(m, module, binding)) return;
  if (module !== m.module && !m.discardsCode) {
    throw new Unsupported(
      `this file may be in a cycle of imports, so \`${binding.name}\` may not be set yet`,
      'Break the cycle.',
    );
  }
  m.emit(read(), { type: ANY, effects: THROWS }, binding.name);
  m.table(createGuards).push(binding);
  if (m.forks === 0 && !m.context.body) m.table(createGuarded).add(binding);
  m.onRollback(() => m.table(createGuarded).delete(binding));
}

/** The names that were read only for that error. */
export const createGuards = (): Binding[] => [];
/** The names that have been read on every path. */
export const createGuarded = (): Set<Binding> => new Set();

export function readOuter(m: Machine, module: SourceModule, reference: Reference, binding: Binding): Value {
  const overrides = m.table(createOverrides);
  if (overrides.has(binding)) return overrides.get(binding);
  const name = (): t.Identifier => outerName(m, module, binding);
  const request = requestOf(binding, module);
  const known = request ? importedValue(m, module, binding, request, name) : constantOf(m.world, module, binding);
  if (!known) return readByName(m, module, binding);
  // These have no dead zone, so nothing shows whether their setup has run.
  const isHoisted = binding.kind === 'function' || binding.kind === 'var' || binding.kind === 'enum';
  const setup = isHoisted ? setupOf(binding, module) : undefined;
  const complete: Binding =
    setup && m.world.modelled.has(setup.statements[0] ?? binding.declaration)
      ? { ...binding, kind: 'const', initializedFrom: setup.end }
      : binding;
  if (
    complete.kind === 'function' ||
    (complete === binding && module.scopes.isSafeToRead(reference) && binding.kind !== 'var')
  )
    return known.value;
  if (isHoisted) return hasCertainlyRun(m, module, complete) ? known.value : readByName(m, module, binding);
  const isHoistedImport =
    binding.kind === 'import' && isObj(known.value) && known.value.closure?.node.type === 'FunctionDeclaration';
  if (!isHoistedImport) guardDeadZone(m, module, binding, name);
  return known.value;
}

/** `namespace.name`, where the namespace is a whole imported module. */
export function readImportedMember(m: Machine, { module }: Env, node: t.Node): Known {
  const binding = isMember(node) ? module.scopes.bindingOf(unwrap(node.object)) : undefined;
  const request = binding && requestOf(binding, module);
  const key = request?.name === '*' && isMember(node) ? memberName(node) : undefined;
  if (!binding || !request || key === undefined) return undefined;
  const name = (): t.Expression => m.residual.pure(member(outerName(m, module, binding), key));
  const known = importedValue(m, module, binding, { ...request, name: key }, name);
  const usesReceiver =
    isObj(known?.value) &&
    !!known.value.closure &&
    core.contains(known.value.closure.node, ({ type }) => type === 'ThisExpression');
  if (!known || usesReceiver) return undefined;
  guardDeadZone(m, module, binding, () => member(outerName(m, module, binding), key));
  return known;
}

/** A variable that an existing closure holds. */
export function readCapturedCell(cell: Cell, binding: Binding): Value {
  const content = cell instanceof Slot && !binding.reassignedInClosure ? (cell.state as Content) : ABSENT;
  if (content !== ABSENT && !isDynamic(content) && (!isObj(content) || content.existing)) return content as Value;
  throw new Unsupported(`a closure holds \`${binding.name}\`, which is known only at run time`);
}

export function readCapturedThis({ state }: Slot<Content>): Content {
  if (isConstant(state) || (isObj(state) && state.existing)) return state;
  throw new Unsupported('a closure holds a `this` that is known only at run time');
}
