import type { t } from '../babel';
import { isConstant, type Binding, type Reference } from '../scopes/model';
import { UNDEFINED } from '../types';
import type { Unit } from '../unit';
import { ANYTHING, join, ofType, PLAIN_FUNCTION, withOrigin, type Fact } from './facts';
import { storedValue, type Knowledge } from './values';

/** How many variables are followed in a row, each defined by the next. */
const MAX_DEPTH = 24;

/** Whether every write to a variable can be seen, and has its effect. */
export function isTracked(binding: Binding): boolean {
  const { kind } = binding;
  if (kind === 'enum' || kind === 'namespace' || (kind === 'self' && binding.reassigned)) return false;
  return kind === 'const' || (!binding.opaque && binding.name !== 'arguments');
}

/** No test can add to what is known about it, so no state needs a slot for it. */
export const isFixedFunction = (binding: Binding): boolean => binding.kind === 'function' && isConstant(binding);

/** What a `var` holds until it is assigned. At the top level it may be a CommonJS wrapper's, or another script's. */
const unassigned = ({ scope }: Binding): Fact => (scope.kind === 'program' ? ANYTHING : ofType(UNDEFINED));

const knowing = (unit: Unit, factAt: Knowledge['factAt']): Knowledge => ({
  unit,
  factAt,
  assume: (reference) => factAt(reference).type,
});

/** What holds for a variable that starts as `start` and is assigned through `targets`, in any order and number. */
export function widen(
  unit: Unit,
  binding: Binding,
  start: Fact,
  targets: readonly t.Node[],
  factAt: Knowledge['factAt'],
): Fact {
  let fact = withOrigin(start, undefined);
  let readsItself = false;
  const known = knowing(unit, (reference) => {
    if (reference.binding !== binding || reference.dynamic) return factAt(reference);
    readsItself = true;
    return ofType(fact.type);
  });
  // Only the type is fed back, and it can grow no more often than it has bits.
  for (let before = -1; fact.type !== before && (before < 0 || readsItself);) {
    before = fact.type;
    for (const target of targets) {
      if (fact === ANYTHING) return fact;
      fact = join(fact, withOrigin(storedValue(target, known), undefined));
    }
  }
  return fact;
}

/** What holds for a variable whenever it can be read, whichever code has run. */
export class Lifetimes {
  private readonly facts: (Fact | undefined)[];
  private readonly known: Knowledge;
  private depth = 0;

  constructor(private readonly unit: Unit) {
    this.facts = unit.scopes.tableOfBindings();
    this.known = knowing(unit, this.factAt);
  }

  readonly factAt = (reference: Reference): Fact =>
    reference.binding && !reference.dynamic ? this.factOf(reference.binding, reference) : ANYTHING;

  factOf(binding: Binding, reference?: Reference): Fact {
    const fact = this.facts[binding.index] ?? this.compute(binding);
    if (binding.kind !== 'var' || fact === ANYTHING) return fact;
    return reference && this.unit.scopes.hasRun(binding, reference) ? fact : join(fact, unassigned(binding));
  }

  private compute(binding: Binding): Fact {
    if (!isTracked(binding) || this.depth >= MAX_DEPTH) return ANYTHING;
    this.facts[binding.index] = ANYTHING;
    this.depth++;
    let fact = this.initialValue(binding);
    if (!isConstant(binding) && fact !== ANYTHING) {
      const targets = binding.references.filter(({ writes }) => writes).map(({ node }) => node);
      // A `var` can be updated before its declaration has run.
      const early = binding.kind === 'var' && !binding.references.every((use) => this.unit.scopes.hasRun(binding, use));
      fact = widen(this.unit, binding, early ? join(fact, unassigned(binding)) : fact, targets, this.factAt);
    }
    this.depth--;
    return (this.facts[binding.index] = fact);
  }

  private initialValue(binding: Binding): Fact {
    const { kind, declaration, identifier } = binding;
    if (kind === 'var' && declaration.type === 'VariableDeclarator' && !declaration.init)
      return join(unassigned(binding), storedValue(identifier, this.known));
    if (kind === 'function' || kind === 'self') return PLAIN_FUNCTION;
    if (kind === 'class')
      return 'decorators' in declaration && declaration.decorators?.length ? ANYTHING : PLAIN_FUNCTION;
    return kind === 'import' ? ANYTHING : storedValue(identifier, this.known);
  }
}
