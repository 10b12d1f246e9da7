import type { Site } from '@residuum/core';
import { countOf, type Output } from '@residuum/host';

export interface FileReport {
  readonly path: string;
  readonly source: string;
  readonly output: Output | undefined;
  /** In source order. */
  readonly sites: readonly Site[];
}

export const bytesOf = (added: number): string => `${added < 0 ? '-' : '+'}${countOf(Math.abs(added), 'byte')}`;
