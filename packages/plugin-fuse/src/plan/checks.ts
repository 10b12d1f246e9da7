import { ALLOCATES, isSubtype, NONE, NUMBER, STRING, type Type } from '@residuum/core';
import type { Check, PlannedStep } from './model';
import type { Shape } from './shapes';

export const isInert = ({ effects }: PlannedStep): boolean => (effects & ~ALLOCATES) === NONE;

/** The widest comes first, since it fails least often. */
const GUESSES = [NUMBER | STRING, NUMBER, STRING];

export interface Guess {
  readonly wanted: Check['wanted'];
  readonly shape: Shape;
}

const isWorthAsking = (type: Type, guess: Type): boolean => !isSubtype(type, guess) && (type & guess) !== 0;

/** The checks that could make an element of this shape primitive: on itself, on one part, or on all parts. */
export function guessesFor(shape: Shape): Guess[] {
  const { parts, type } = shape;
  return GUESSES.flatMap((guess): Guess[] => {
    if (!parts) return isWorthAsking(type, guess) ? [{ wanted: type & guess, shape: { type: type & guess } }] : [];
    const open = [...parts.types].filter(([, part]) => isWorthAsking(part, guess));
    const narrowed = open.map(([key, part]): [string, Type] => [key, part & guess]);
    return [...narrowed.map((one) => [one]), ...(narrowed.length > 1 ? [narrowed] : [])].map((wanted) => ({
      wanted: new Map(wanted),
      shape: { type, parts: { ...parts, types: new Map([...parts.types, ...wanted]) } },
    }));
  });
}
