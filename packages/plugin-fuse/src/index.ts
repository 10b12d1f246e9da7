import { FLAG, type Pass, type t, type Unit } from '@residuum/core';
import { Runtime } from './emit/runtime';
import { Round, type Run } from './round';

export interface FuseOptions {
  /** Fuse only the chains that `@fuse` covers. */
  readonly annotatedOnly?: boolean;
}

/** Each level of chains inside callbacks costs another analysis of the file, and another copy in a fallback. */
const MOST_LEVELS = 3;

function reportUnusedAnnotations(
  { unit, used }: Run,
  written: readonly { target: t.Node; comment: t.Comment }[],
): void {
  for (const { target, comment } of written) {
    if (used.has(comment)) continue;
    const refusal = {
      reason: '@fuse covers no chain',
      remedy: 'Put it before a chain of two or more steps with a callback, or remove it.',
    };
    unit.declined({ pass: 'fuse', node: target, annotated: true }, refusal);
  }
}

function fuseChains(unit: Unit, { annotatedOnly = false }: FuseOptions): void {
  const written = unit.annotations.all('fuse');
  if (annotatedOnly && written.length === 0) return;
  const run: Run = { unit, runtime: new Runtime(unit), annotatedOnly, used: new Set() };
  const present = written.filter(({ target }) => target !== unit.program && unit.scopes.parentOf(target));
  let within: ReadonlySet<t.Node> | undefined;
  for (let level = 0; ; level++) {
    const round = new Round(run, within, level >= MOST_LEVELS);
    round.sweep();
    if (!round.hasNested) break;
    within = round.added;
    unit.refresh();
  }
  reportUnusedAnnotations(run, present);
}

export const fuse: Pass<FuseOptions> = { name: 'fuse', options: { annotatedOnly: FLAG }, run: fuseChains };
