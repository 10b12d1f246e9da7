import { describe } from '../describe';
import { isConstant, type Binding, type Reference } from '../scopes/model';
import { ANY, FUNCTION, shared, type Type } from '../types';
import type { Unit } from '../unit';

/** The types of variables where they are read. */
export class Flow {
  private readonly constants = new Map<Binding, Type>();

  constructor(private readonly unit: Unit) {}

  typeAt(reference: Reference): Type {
    const { binding } = reference;
    if (!binding || reference.dynamic || !isConstant(binding) || !this.unit.scopes.hasRun(binding, reference))
      return ANY;
    if (binding.kind === 'function') return FUNCTION;
    const { declaration } = binding;
    if (declaration.type !== 'VariableDeclarator' || declaration.id !== binding.identifier || !declaration.init)
      return ANY;
    if (!this.constants.has(binding)) {
      this.constants.set(binding, ANY);
      this.constants.set(binding, shared(describe(declaration.init, this.unit).type));
    }
    return this.constants.get(binding) ?? ANY;
  }
}
