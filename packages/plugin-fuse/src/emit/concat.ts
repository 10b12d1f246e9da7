import { t } from '@residuum/core';
import type { Step } from '../chain/model';
import { lengthOf, readEach, type Span } from './arrays';
import { code, expression, unindexed, when, type Code, type Sink } from './code';
import type { Inliner } from './inliner';
import { CONCAT_ITEMS } from './runtime';
import type { Workspace } from './workspace';

/** The loop over some indexes of one array. */
export type Read = (span: Span, sink: Sink) => Code;

/** A `slice(n)` right after the `concat`. */
export interface Skip {
  /** The variable that says how many elements are still to be left out. */
  readonly name: string;
  /** Whether a getter could tell that they were not read. */
  readonly mustRead: boolean;
}

export const partsFor = (step: Step, inliner: Inliner, out: Code): string[] =>
  step.operands.map((operand) => inliner.name(operand, 'part', out));

function from(start: string, next: Sink, space: Workspace): Sink {
  const ifPast = (index: string | undefined, body: Code): Code =>
    body.length > 0 ? when(expression`${index as string} >= ${start}`, body) : [];
  return {
    item(value, index) {
      const out: Code = [];
      const item = t.identifier(space.hold(value, 'item', out));
      return [...out, ...ifPast(index, next.item(item))];
    },
    hole: (index) => ifPast(index, next.hole?.() ?? []),
  };
}

/** The loop over one of the arrays that `concat` joins. */
export function readPart(read: Read, length: string, next: Sink, space: Workspace, skip?: Skip, isLast = false): Code {
  const loop = skip?.mustRead
    ? read({ length }, from(skip.name, next, space))
    : read({ length, start: skip?.name }, unindexed(next));
  if (!skip || isLast) return loop;
  return [...loop, ...code`${skip.name} = ${skip.name} > ${length} ? ${skip.name} - ${length} : 0;`];
}

/** The loops over the arguments of `concat`. */
export function readParts(parts: readonly string[], next: Sink, space: Workspace, skip?: Skip): Code {
  return parts.flatMap((part, i) => {
    const out: Code = [];
    const name = space.hold(space.call(CONCAT_ITEMS, t.identifier(part)), 'added', out);
    const items = { name, sparse: true, isPrivate: false };
    const length = lengthOf(items, space, out);
    const read: Read = (span, sink) => readEach(items, span, sink, 'item', space);
    return [...out, ...readPart(read, length, next, space, skip, i === parts.length - 1)];
  });
}
