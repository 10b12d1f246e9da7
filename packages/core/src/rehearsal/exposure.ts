import { t } from '../babel';
import { definitionOf, type Binding, type Reference } from '../scopes/model';
import { loadsModules } from '../scopes/syntax';
import type { Unit } from '../unit';

const earliestUses = (): Map<Binding, number> => new Map();
const isInCycle = (unit: Unit): boolean => loadsModules(unit.program);

/** Whether no code can have had hold of a class or function before `moment`, and so have changed it. */
export function isUnexposed(unit: Unit, binding: Binding, moment: Reference): boolean {
  if (moment.scope.fn !== binding.scope.fn || earliestUse(unit, binding) < moment.order) return false;
  for (let at: t.Node | undefined = moment.node; at && at !== binding.scope.node; at = unit.scopes.parentOf(at)) {
    if (t.isLoop(at)) return false;
  }
  return true;
}

function earliestUse(unit: Unit, binding: Binding): number {
  const known = unit.derived(earliestUses);
  let earliest = known.get(binding);
  if (earliest !== undefined) return earliest;
  known.set(binding, 0);
  const definition = definitionOf(binding);
  if (!definition || binding.opaque || (binding.exported && unit.derived(isInCycle))) return 0;
  // Inside its own body the name is reached only through the value itself.
  const inside = unit.scopes.scopeOf(definition);
  earliest = Infinity;
  for (const reference of binding.references) {
    if (!inside.encloses(reference.scope)) earliest = Math.min(earliest, exposedAt(unit, binding, reference));
  }
  known.set(binding, earliest);
  return earliest;
}

/** `class B extends A {}` exposes `A` only when `B` is exposed. */
function exposedAt(unit: Unit, binding: Binding, reference: Reference): number {
  if (reference.scope.fn !== binding.scope.fn) return 0;
  const parent = unit.scopes.parentOf(reference.node);
  if (parent?.type !== 'ClassDeclaration' || !parent.id || parent.decorators?.length) return reference.order;
  const subclass = unit.scopes.bindingOf(parent.id);
  const isQuiet = (member: t.Node): boolean => t.isMethod(member) && !member.computed && !member.decorators?.length;
  return subclass && parent.body.body.every(isQuiet) ? earliestUse(unit, subclass) : reference.order;
}
