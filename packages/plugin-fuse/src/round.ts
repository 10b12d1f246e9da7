import { Declined, isCall, Placement, type Annotation, type Outcome, type t, type Unit } from '@residuum/core';
import { ChainReader } from './chain/chains';
import { callbackOf, rootOf, type Chain } from './chain/model';
import { withInnerChains } from './chain/yields';
import type { Runtime } from './emit/runtime';
import type { Plan } from './plan/model';
import { planChain } from './plan/plan';
import { checkChain, checkGain } from './refusals';
import { rewrite } from './rewrite';
import { annotationAround, isInFallback, outwardsFrom } from './surroundings';

export interface Run {
  readonly unit: Unit;
  readonly runtime: Runtime;
  readonly annotatedOnly: boolean;
  /** The comments of the annotations that cover some chain. */
  readonly used: Set<t.Comment>;
}

function outcomeOf({ chain, segments }: Plan): Outcome {
  const loops = segments.filter(({ isNative }) => !isNative).length;
  const names = chain.steps.map(({ name }) => name).join(', ');
  const cut = segments.find((segment) => segment.cut)?.cut;
  const calls = segments.flatMap(({ isNative, steps }) => (isNative ? steps.map(({ step }) => step.name) : []));
  const kept = calls.length > 0 ? `, and left ${calls.join(', ')} to the engine` : '';
  const result = `fused ${names} into ${loops === 1 ? 'one loop' : `${loops} loops`}${kept}`;
  return cut ? { result, reason: `cut because ${cut.reason}`, remedy: cut.remedy } : { result };
}

const innerPlans = ({ segments }: Plan): Plan[] =>
  segments.flatMap(({ steps }) =>
    steps.flatMap(({ inner }) => [...(inner?.values() ?? [])].flatMap((plan) => [plan, ...innerPlans(plan)])),
  );

/** One sweep over a file. It fuses the outermost chains, and leaves those inside them to the next. */
export class Round {
  /** The code that this round wrote. */
  readonly added = new Set<t.Node>();
  /** Whether that code has chains in it. */
  hasNested = false;
  private readonly removed = new Set<t.Node>();
  private readonly absorbed = new Set<t.Node>();

  constructor(
    private readonly run: Run,
    /** The code to look in, if not the whole file. */
    private readonly within: ReadonlySet<t.Node> | undefined,
    private readonly isTooDeep: boolean,
  ) {}

  sweep(): void {
    const { unit } = this.run;
    const placement = new Placement(unit);
    const agree = (a: t.Node, b: t.Node): boolean =>
      annotationAround(a, unit)?.kind === annotationAround(b, unit)?.kind;
    const reader = new ChainReader(unit, placement, agree);
    for (const call of unit.scopes.calls) {
      const chain = isCall(call) ? reader.startingAt(call) : undefined;
      if (chain?.steps.some((step) => step.kind !== 'forOf' && callbackOf(step))) this.visit(chain, call, placement);
    }
    placement.commit();
  }

  private isIn(code: ReadonlySet<t.Node>, start: t.Node): boolean {
    for (const node of outwardsFrom(start, this.run.unit)) if (code.has(node)) return true;
    return false;
  }

  private visit(chain: Chain, start: t.Node, placement: Placement): void {
    const { unit, annotatedOnly, used } = this.run;
    if (
      (this.within && !this.isIn(this.within, start)) ||
      this.absorbed.has(rootOf(chain)) ||
      isInFallback(start, unit)
    )
      return;
    const annotation = annotationAround(start, unit);
    if (annotation) used.add(annotation.comment);
    if (this.isIn(this.removed, start)) {
      this.hasNested = true;
      return;
    }
    const annotated = annotation?.kind === 'fuse';
    if (annotatedOnly && !annotated) return;
    const place = { pass: 'fuse', node: rootOf(chain), annotated } as const;
    unit.attempt(place, () => {
      if (annotation?.kind === 'nofuse')
        throw new Declined('it is marked @nofuse', 'Remove the annotation to fuse it.');
      if (this.isTooDeep)
        throw new Declined('it is nested too deep in other chains', 'Move it into a function of its own.');
      checkChain(chain, unit);
      const plan = planChain(chain, unit, annotated);
      checkGain(plan, unit);
      this.apply(plan, annotation, placement);
    });
  }

  private apply(plan: Plan, annotation: Annotation | undefined, placement: Placement): void {
    const { unit, runtime } = this.run;
    const { removed, added } = rewrite(plan, unit, placement, runtime);
    const place = ({ chain }: Plan) => ({ pass: 'fuse', node: rootOf(chain), annotated: !!annotation }) as const;
    unit.applied(place(plan), { ...outcomeOf(plan), removed, added });
    for (const inner of innerPlans(plan)) unit.applied(place(inner), outcomeOf(inner));
    for (const chain of withInnerChains(plan.chain)) this.absorbed.add(rootOf(chain));
    for (const node of removed) this.removed.add(node);
    for (const node of added) {
      this.added.add(node);
      // The chains inside stay under the annotation, though its target may be gone or far away.
      if (annotation) unit.annotations.copy(annotation.target, node);
    }
  }
}
