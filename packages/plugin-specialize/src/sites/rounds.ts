import { Declined, SourceError, type Binding } from '@residuum/core';
import type { Limits } from '../limits';
import { checkWatches } from '../world/flows';
import type { Imports } from '../world/imports';
import type { SourceModule } from '../world/source-module';
import { Findings, World } from '../world/world';
import type { Candidate } from './candidates';
import { Liveness } from './liveness';
import { planCall, type Plan, type RunTimePlan } from './plan';

export interface Round {
  /** Each gives its call's plan, or throws what stopped it. */
  readonly results: ReadonlyMap<Candidate, () => Plan | RunTimePlan | undefined>;
  readonly liveness: Liveness;
  readonly dead: readonly Binding[];
  readonly world: World;
}

const MAX_ROUNDS = 12;

function playRound(world: World, candidates: readonly Candidate[]): Round {
  const { main } = world;
  const liveness = new Liveness(main);
  const results = new Map<Candidate, () => Plan | RunTimePlan | undefined>();
  for (const candidate of candidates) {
    if (liveness.isConsumed(candidate.call)) continue;
    try {
      const plan = planCall(world, candidate);
      if (plan?.kind === 'static') liveness.add(candidate.call, plan);
      results.set(candidate, () => plan);
    } catch (error) {
      if (error instanceof SourceError) throw error;
      results.set(candidate, () => {
        throw error;
      });
    }
  }
  const dead = liveness.findDead(
    [...world.constants.keys()].filter((key): key is Binding => 'references' in key),
    world.idle,
  );
  checkWatches(
    world,
    (node, module, outlivesFunction) =>
      module === main && (outlivesFunction ? liveness.isConsumed(node) : liveness.isGone(node)),
  );
  return { results, liveness, dead, world };
}

/** Plans every call, again and again, until no plan relies on an object that the output could change. */
export function planAll(main: SourceModule, imports: Imports, limits: Limits, candidates: readonly Candidate[]): Round {
  const findings = new Findings();
  const sites = new Set(candidates.map(({ call }) => call));
  for (let count = 0; count < MAX_ROUNDS; count++) {
    const round = playRound(new World(main, imports, limits, findings, sites), candidates);
    if (!round.world.stale) return round;
  }
  throw new Declined(
    'too many of the constants in this file may change each other',
    'Mark those that never change /* @static */.',
  );
}
