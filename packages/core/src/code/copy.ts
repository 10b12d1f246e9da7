import type { t } from '../babel';
import { childKeys, slotsOf } from '../walk';

/** A replacement for a node, or nothing to copy it as it is. */
export type Substitute = (node: t.Node) => t.Node | undefined;

const isPureMark = ({ value }: t.Comment): boolean =>
  /[#@]__(PURE|NO_SIDE_EFFECTS)__|webpack[A-Z]|@vite-ignore/.test(value);

/** A deep copy with the original's locations. Only the comments that bundlers read come along. */
export function copyTree<N extends t.Node>(
  node: N,
  substitute?: Substitute,
  copied?: (from: t.Node, to: t.Node) => void,
): N {
  const copy = (original: t.Node): t.Node => {
    const replacement = substitute?.(original);
    if (replacement) return replacement;
    // Babel prints a comment object once, so each copy needs its own.
    const marks = original.leadingComments?.filter(isPureMark).map(({ type, value }) => ({ type, value }));
    // A spread with further properties takes the engine's slow path on this many shapes.
    const twin: t.Node = Object.assign({}, original);
    twin.leadingComments = marks;
    twin.trailingComments = twin.innerComments = undefined;
    if (original.extra) twin.extra = { ...original.extra };
    const slots = slotsOf(twin);
    for (const key of childKeys(original)) {
      const slot = slots[key];
      if (slot) slots[key] = Array.isArray(slot) ? slot.map((child) => child && copy(child)) : copy(slot);
    }
    if (twin.type === 'ObjectProperty' && twin.shorthand) keepShorthandHonest(twin);
    copied?.(original, twin);
    return twin;
  };
  return copy(node) as N;
}

/** Call after changing the value of `{ a }`. `{ __proto__ }` defines a property, which `__proto__: x` does not. */
export function keepShorthandHonest(property: t.ObjectProperty): void {
  const { key } = property;
  const value = property.value.type === 'AssignmentPattern' ? property.value.left : property.value;
  if (key.type !== 'Identifier' || (value.type === 'Identifier' && value.name === key.name)) return;
  property.shorthand = false;
  if (property.extra) property.extra['shorthand'] = false;
  if (key.name !== '__proto__') return;
  property.key = { type: 'StringLiteral', value: key.name };
  property.computed = true;
}
