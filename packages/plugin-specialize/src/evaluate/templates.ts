import type { t } from '@residuum/core';
import { createArray, setOwn } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import type { Obj, Value } from '../machine/values';
import type { SourceModule } from '../world/source-module';
import { concatenate, toText } from './operators';

/** The pieces of text behind each node that stands for the first argument of a tag. */
export const templateStrings = new WeakMap<t.Node, readonly t.TemplateElement[]>();

const createEvaluated = (): Set<t.Node> => new Set();

/** The array that a tag gets. A second evaluation would have to give the same object. */
export function evaluateStrings(m: Machine, node: t.Node, pieces: readonly t.TemplateElement[]): Obj {
  const [site, evaluated] = [m.site(node), m.table(createEvaluated)];
  if (m.marks.dynamic.has(site) || evaluated.has(node))
    throw new Unsupported('the strings of the template are needed at run time', 'Only read them.');
  evaluated.add(node);
  const frozen = (texts: readonly Value[], raw?: Obj): Obj => {
    const array = createArray(m, site, texts);
    if (raw) setOwn(m, array, 'raw', raw, false);
    m.write(array.frozen, true);
    return Object.assign(array, { isTemplateStrings: true });
  };
  return frozen(
    pieces.map(({ value }) => value.cooked ?? undefined),
    frozen(pieces.map(({ value }) => value.raw)),
  );
}

export const isRawTemplate = ({ tag }: t.TaggedTemplateExpression, { builtins }: SourceModule): boolean =>
  builtins.pathOf(tag) === 'String.raw';

/** What `String.raw` gives. A value that has no place between two pieces is not converted. */
export const interleave = (m: Machine, [first = '', ...rest]: readonly string[], values: readonly Value[]): Value =>
  rest.reduce<Value>(
    (text, piece, index) =>
      concatenate(m, index < values.length ? concatenate(m, text, toText(m, values[index])) : text, piece),
    first,
  );
