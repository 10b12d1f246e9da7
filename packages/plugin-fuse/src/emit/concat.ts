import { t } from '@residuum/core';
import type { Step } from '../chain/model';
import { lengthOf, readEach, type Span } from './arrays';
import { code, expression, unindexed, type Code, type Sink } from './code';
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

const READ_AND_DROP: Sink = { item: (value) => [t.expressionStatement(value)] };

/** The loop over one of the arrays that `concat` joins. */
export function readPart(read: Read, length: string, next: Sink, space: Workspace, skip?: Skip, isLast = false): Code {
  if (!skip) return read({ length }, unindexed(next));
  const out: Code = [];
  const start = space.hold(expression`${skip.name} < ${length} ? ${skip.name} : ${length}`, 'skipped', out);
  if (skip.mustRead) out.push(...read({ length: start }, READ_AND_DROP));
  out.push(...read({ length, start }, unindexed(next)));
  return isLast ? out : [...out, ...code`${skip.name} -= ${start};`];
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
