import { NUMBER, STRING, t, type Type } from '@residuum/core';
import type { Check } from '../plan/model';
import { pushOnto } from './buffers';
import { code, expression, when, type Code, type Sink } from './code';
import { partOf, type Workspace } from './workspace';

const either = (a: t.Expression, b: t.Expression): t.Expression => t.logicalExpression('||', a, b);

function hasType(value: t.Expression, type: Type): t.Expression {
  const tags = [...(type & NUMBER ? ['number'] : []), ...(type & STRING ? ['string'] : [])];
  return tags.map((tag) => expression`typeof ${t.cloneNode(value)} === ${t.stringLiteral(tag)}`).reduce(either);
}

/**
 * Lets an element into the inert steps only if it passes the check:
 *
 *   if (rest === void 0 && typeof cost === 'number') { sum = sum + cost; } else { rest.push(cost); }
 *
 * From the first failure on, elements wait in `rest` until the steps before have finished. The steps behind then
 * carry on where they stopped, so nothing is read or called twice.
 */
export function checked({ wanted, stream }: Check, rest: string, hint: string, next: Sink, space: Workspace): Sink {
  const waiting = pushOnto(rest);
  return {
    item(value) {
      const out: Code = [];
      const held = space.holdParts(value, stream.shape, hint, out);
      const tests =
        typeof wanted === 'number'
          ? [hasType(held, wanted)]
          : [...wanted].map(([key, type]) => hasType(partOf(held, key), type));
      const passes = tests.reduce((all, test) => t.logicalExpression('&&', all, test), expression`${rest} === void 0`);
      const wait = [...code`if (${rest} === void 0) ${rest} = [];`, ...waiting.item(t.cloneNode(held))];
      return [...out, ...when(passes, next.item(held), wait)];
    },
    hole() {
      const passOn = next.hole?.() ?? [];
      return passOn.length > 0 ? when(expression`${rest} === void 0`, passOn, waiting.hole?.()) : [];
    },
  };
}
