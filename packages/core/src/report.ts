import type { t } from './babel';

export const PASS_NAMES = ['lazy', 'specialize', 'fuse', 'narrow', 'strip'] as const;
export type PassName = (typeof PASS_NAMES)[number];

/** One place that a pass looked at. Babel's `metadata.residuum` is a list of these. */
export interface Site {
  readonly pass: PassName;
  /** `failed` is an internal error: the place is left as written. */
  readonly status: 'applied' | 'declined' | 'failed';
  readonly file: string;
  /** Lines and columns count from 1. */
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  /** Whether an annotation asked for the rewrite. */
  readonly annotated: boolean;
  /** What was done. */
  readonly result?: string;
  /** Why nothing was done, or why not more. */
  readonly reason?: string;
  readonly remedy?: string;
  /** The growth of the minified code, for hosts that ask for sizes. */
  readonly bytesAdded?: number;
}

export interface Refusal {
  readonly reason: string;
  readonly remedy: string;
}

/** Thrown inside `Unit.attempt` to decline the site. It carries no stack, since it is no fault. */
export class Declined implements Refusal {
  constructor(
    readonly reason: string,
    readonly remedy: string,
  ) {}
}

export interface Outcome extends Partial<Refusal> {
  readonly result: string;
  /** The code taken out and the code put in, measured only when the `sizes` option is on. */
  readonly removed?: readonly t.Node[];
  readonly added?: readonly t.Node[];
}

const NOT_DONE: Readonly<Record<PassName, string>> = {
  lazy: 'not deferred',
  specialize: 'not specialised',
  fuse: 'not fused',
  narrow: 'not folded',
  strip: 'not removed',
};

/** What happened at a site, without its place. */
export function describeSite({ pass, status, result, reason, remedy }: Site): string {
  const what = status === 'applied' ? [result, reason].filter(Boolean).join('; ') : `${NOT_DONE[pass]}: ${reason}`;
  return `${what}.${remedy ? `\n  ${remedy}` : ''}`;
}

export const formatSite = (site: Site): string => `${site.file}:${site.line}:${site.column}  ${describeSite(site)}`;
