import { ANY, literal, READS, t, THROWS, UNKNOWN, type Binding, type Reference, type Scope } from '@residuum/core';
import { globalValue } from '../builtins/host';
import { sharpen } from '../machine/facts';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { define, use } from '../machine/residual';
import { residualize } from '../machine/residualize';
import { Slot } from '../machine/store';
import { ABSENT, nameValue, type Cell, type Content, type Env, type Value } from '../machine/values';
import { outerName, readCapturedCell, readOuter } from '../world/outer';
import { dependsOnMode } from './properties';

export function createCell(m: Machine, binding: Binding): Cell {
  const site = m.site(binding);
  const isVar = binding.kind === 'var';
  if (!m.marks.dynamic.has(site))
    return Object.assign(new Slot<Content>(isVar ? undefined : ABSENT, m.store.tick(), site, 'value', binding.name), {
      isPrivate: !binding.captured,
    });
  const variable = m.variable('cell', binding.name);
  if (isVar) m.push(define(variable, literal(undefined)));
  else variable.assigned = false;
  return variable;
}

export function enterScope(m: Machine, env: Env, scope: Scope, receiver = env.receiver): Env {
  if (!scope.bindings && receiver === env.receiver) return env;
  const cells = new Map<Binding, Cell>();
  for (const binding of scope.bindings?.values() ?? []) cells.set(binding, createCell(m, binding));
  return { module: env.module, scope, cells, parent: env, receiver };
}

export function findCell(env: Env, binding: Binding): Cell | undefined {
  for (let level: Env | undefined = env; level; level = level.parent) {
    const cell = level.scope === binding.scope ? level.cells?.get(binding) : undefined;
    if (cell) return cell;
  }
  return undefined;
}

function referenceAt(env: Env, node: t.Identifier | t.JSXIdentifier): Reference {
  const reference = env.module.scopes.referenceOf(node);
  if (!reference || reference.dynamic)
    throw new Unsupported(`\`eval\`, \`with\` or a namespace hides what \`${node.name}\` means`);
  return reference;
}

export function readCell(m: Machine, cell: Cell): Value {
  if (!(cell instanceof Slot) && !cell.assigned) cell.hasDeadZone = true;
  if (!(cell instanceof Slot))
    return m.emit(use(cell), { type: ANY, effects: cell.assigned ? READS : READS | THROWS }, cell.hint);
  const content = m.read(cell);
  if (content !== ABSENT) return sharpen(m, content as Value);
  // A closure may run after the declaration, so the dead zone is left to the engine.
  if (m.context.body && cell.birth < m.context.body.start) m.marks.demote([cell.owner]);
  throw new Unsupported(`\`${cell.hint}\` is used before its declaration`, 'Move the declaration up.');
}

export function readVariable(m: Machine, env: Env, node: t.Identifier | t.JSXIdentifier): Value {
  const reference = referenceAt(env, node);
  const { binding } = reference;
  if (!binding) return node.name === 'arguments' ? receiverOf(env).args : readGlobal(m, env, node.name);
  const cell = findCell(env, binding);
  if (!cell) return readOuter(m, env.module, reference, binding);
  return m.isEarlier(cell) ? readCapturedCell(cell, binding) : readCell(m, cell);
}

export function receiverOf(env: Env): NonNullable<Env['receiver']> {
  if (!env.receiver) throw new Unsupported('a function uses the `this` or the `arguments` of the code around it');
  return env.receiver;
}

function readGlobal(m: Machine, env: Env, name: string): Value {
  const known = globalValue(m, env.module, name);
  return known === ABSENT ? m.emit(globalName(m, env, name), { type: ANY, effects: UNKNOWN }, name) : known;
}

const PER_MODULE = new Set(['require', 'module', 'exports', '__dirname', '__filename']);

export function globalName(m: Machine, env: Env, name: string): t.Identifier {
  if (env.module !== m.module && PER_MODULE.has(name))
    throw new Unsupported(`\`${name}\` means something else in another file`);
  return m.global(name, false);
}

export function writeCell(m: Machine, cell: Cell, value: Value): void {
  if (m.isEarlier(cell)) throw new Unsupported(`it changes \`${cell.hint}\`, which lives on between calls`);
  nameValue(value, cell.hint);
  if (cell instanceof Slot) return m.write(cell, value);
  m.push(define(cell, residualize(m, value)), !cell.assigned);
}

/** Gives a declared name its first value. A repeated `var` is an assignment. */
export function initializeVariable(m: Machine, env: Env, node: t.Identifier, value: Value): void {
  const binding = env.module.scopes.bindingOf(node);
  const cell = binding && findCell(env, binding);
  if (!cell) return assignVariable(m, env, node, value);
  writeCell(m, cell, value);
  if (!(cell instanceof Slot)) cell.assigned = true;
}

export function assignVariable(m: Machine, env: Env, node: t.Identifier, value: Value): void {
  const { binding } = referenceAt(env, node);
  if (/^(const|self|import|class)$/.test(binding?.kind ?? '')) {
    throw new Unsupported(`it assigns to the constant \`${node.name}\``, 'Declare it with `let`.');
  }
  const cell = binding && findCell(env, binding);
  if (cell) {
    if (cell instanceof Slot ? cell.state === ABSENT && !m.isEarlier(cell) : false) readCell(m, cell);
    if (!(cell instanceof Slot) && !cell.assigned) readCell(m, cell);
    return writeCell(m, cell, value);
  }
  if (!binding) dependsOnMode(m, env, node);
  const target = binding ? outerName(m, env.module, binding) : globalName(m, env, node.name);
  m.emit(t.assignmentExpression('=', target, residualize(m, value)), { type: ANY, effects: UNKNOWN });
}

/** The name, if run-time code holds the variable and can update it in place. */
export function runTimeName(m: Machine, env: Env, node: t.Identifier): t.Identifier | undefined {
  const { binding } = referenceAt(env, node);
  if (!binding || !/^(let|var|param)$/.test(binding.kind)) return undefined;
  const cell = findCell(env, binding);
  if (!cell) return outerName(m, env.module, binding);
  return cell instanceof Slot || m.isEarlier(cell) || !cell.assigned ? undefined : use(cell);
}
