import fc from 'fast-check';
import type { Site } from '@residuum/core';
import { Programs, type GeneratorName, type Program } from './programs';
import { TIMED_OUT, traceOf } from './sandbox';

export type Optimizer = (program: Program) => { code: string; sites: Site[] };

export interface Verdict {
  /** Why the program proves nothing, if it does not. */
  readonly skipped?: string;
  /** What the optimiser got wrong. */
  readonly fault?: string;
  readonly code?: string;
  readonly sites?: Site[];
}

export interface Summary {
  compared: number;
  skipped: number;
  /** For each pass, the programs in which it rewrote something. */
  readonly rewritten: Record<string, number>;
  failure?: { program: Program; verdict: Verdict };
}

/** The second limit is far above the first, so that a busy machine cannot cause a difference. */
const [SOURCE_TIMEOUT_MS, OUTPUT_TIMEOUT_MS] = [200, 3000];

function firstDifference(before: string[], after: string[]): string | undefined {
  const index = [...before, undefined].findIndex((line, at) => line !== after[at]);
  if (index === -1) return undefined;
  return `event ${index + 1} differs\n  source: ${before[index] ?? 'the end'}\n  output: ${after[index] ?? 'the end'}`;
}

/** Runs a program as written and as optimised. */
export function judge(program: Program, optimize: Optimizer): Verdict {
  let before: string[];
  try {
    before = traceOf(program, SOURCE_TIMEOUT_MS);
  } catch (error) {
    return { skipped: String(error) };
  }
  if (before.some((line) => line === TIMED_OUT || line.includes('EXHAUSTED'))) return { skipped: 'it ran away' };
  let result: ReturnType<Optimizer> | undefined;
  try {
    result = optimize(program);
    const after = traceOf({ ...program, source: result.code }, OUTPUT_TIMEOUT_MS);
    return { ...result, fault: firstDifference(before, after) };
  } catch (error) {
    return { ...result, fault: String(error) };
  }
}

/** Compares random programs until one differs, and shrinks that one. The counts leave out the shrinking. */
export function fuzz(generator: GeneratorName, optimize: Optimizer, settings: fc.Parameters<[Program]>): Summary {
  const summary: Summary = { compared: 0, skipped: 0, rewritten: {} };
  const agrees = (program: Program) => {
    const verdict = judge(program, optimize);
    if (!summary.failure) count(summary, verdict);
    if (verdict.fault) summary.failure = { program, verdict };
    return !verdict.fault;
  };
  const { errorInstance } = fc.check(fc.property(new Programs(generator), agrees), settings);
  if (errorInstance && !summary.failure) throw errorInstance;
  return summary;
}

function count(summary: Summary, { skipped, sites = [] }: Verdict) {
  summary[skipped ? 'skipped' : 'compared']++;
  const passes = new Set(sites.filter(({ status }) => status === 'applied').map(({ pass }) => pass));
  for (const pass of passes) summary.rewritten[pass] = (summary.rewritten[pass] ?? 0) + 1;
}

export const describeFailure = ({ program, verdict }: NonNullable<Summary['failure']>) =>
  `// ${program.filename}\n${program.source.trim()}\n\n// optimised\n${verdict.code ?? ''}\n\n${verdict.fault}`;
