import { t } from '@residuum/core';
import { block, type Residual } from '../machine/residual';
import { mergeBooleanReturns } from './conditions';
import { flatten, removeDeadValues } from './dead-code';
import { declareVariables, nestFunctions } from './declarations';
import { deferTexts } from './deferring';
import { groupIntoSwitches } from './dispatch';
import { Draft, forEachList } from './draft';
import { inlineTemporaries } from './inline';
import { JumpTidier } from './jumps';
import { completeLoops, extractTests, extractUpdates } from './loops';
import { copyOutlivingVariables } from './outliving';
import { polish } from './polish';
import { sinkJoinedValues } from './sinking';

const MAX_ROUNDS = 10;

/** Removes the temporaries and jumps that evaluation leaves. The draft's last statement is the entry function. */
export function simplify(residual: Residual, entry: t.FunctionDeclaration): Draft {
  const draft = new Draft(residual, block([...residual.statics, ...residual.functions, entry]));
  draft.recount();
  flatten(draft);
  removeDeadValues(draft);
  deferTexts(draft);
  for (let round = 0; round === 0 || (draft.changed && round < MAX_ROUNDS); round++) {
    draft.changed = false;
    draft.recount();
    removeDeadValues(draft);
    inlineTemporaries(draft);
    new JumpTidier(draft, false).run();
    inlineTemporaries(draft);
    draft.recount();
    sinkJoinedValues(draft);
    flatten(draft);
  }
  return draft;
}

/** Makes the draft valid JavaScript, apart from its names. */
export function finish(draft: Draft): void {
  draft.recount();
  forEachList(draft.root, (list) => mergeBooleanReturns(draft, list));
  forEachList(draft.root, (list) => groupIntoSwitches(draft, list));
  draft.recount();
  extractUpdates(draft);
  new JumpTidier(draft, true).run();
  extractTests(draft);
  nestFunctions(draft);
  copyOutlivingVariables(draft);
  draft.recount();
  declareVariables(draft);
  completeLoops(draft);
  polish(draft);
}
