import { PASS_NAMES, type PassName, type Site } from '@residuum/core';
import { isIdleAnnotation } from './diagnostics';

export const countOf = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** What one build did, in one line. */
export class Summary {
  files = 0;
  private changedFiles = 0;
  idleAnnotations = 0;
  private readonly applied = new Map<PassName, number>();

  add(sites: readonly Site[]): void {
    const applied = sites.filter(({ status }) => status === 'applied');
    for (const { pass } of applied) this.applied.set(pass, (this.applied.get(pass) ?? 0) + 1);
    this.files++;
    if (applied.length > 0) this.changedFiles++;
    this.idleAnnotations += sites.filter(isIdleAnnotation).length;
  }

  toString(): string {
    const total = [...this.applied.values()].reduce((sum, count) => sum + count, 0);
    const passes = PASS_NAMES.filter((pass) => this.applied.has(pass)).map(
      (pass) => `${pass} ${this.applied.get(pass)}`,
    );
    const files = countOf(this.files, 'file');
    const work =
      total === 0
        ? `nothing to rewrite in ${files}`
        : `rewrote ${countOf(total, 'site')} in ${this.changedFiles} of ${files} (${passes.join(', ')})`;
    const idle = this.idleAnnotations > 0 ? `; ${countOf(this.idleAnnotations, 'annotation')} did nothing` : '';
    return `residuum: ${work}${idle}`;
  }
}
