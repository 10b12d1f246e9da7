import { Script, createContext } from 'node:vm';
import { callOnHost, Declined } from '@residuum/core';
import { callValue } from '../evaluate/calls';
import { createIterator, listCursor } from '../evaluate/iteration';
import { checkLength, concatenate, toText } from '../evaluate/operators';
import { createObject, isVirtual, isWritable, namedKeys, readOwn, setOwn } from '../machine/heap';
import type { Machine } from '../machine/machine';
import type { Site } from '../machine/marks';
import { ABSENT, isConstant, isObj, type Obj, type Value } from '../machine/values';
import { fromHost } from './host-data';
import { allocating, forEachName, lastPart, type Intrinsic, type Intrinsics } from './intrinsic';

export function createRegExp(m: Machine, site: Site, source: string, flags: string): Obj {
  const regExp = createObject(m, 'regexp', site);
  regExp.pattern = { source, flags };
  setOwn(m, regExp, 'lastIndex', 0, false);
  return regExp;
}

export const isStateful = ({ pattern }: Obj): boolean => /[gy]/.test(pattern?.flags ?? '');

/** Nothing, if this engine refuses the pattern. */
export function compile(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

/** An upper bound on the work of a match: each repetition or choice multiplies it, and a repeated group has none. */
function worstCase({ source }: RegExp, length: number): number {
  const bare = source.replace(/\\./g, 'x').replace(/\[[^\]]*\]/g, 'x');
  if (/\)[*+{]/.test(bare)) return Infinity;
  return (length + 1) ** (1 + (bare.match(/[*+{]/g)?.length ?? 0)) * 2 ** (bare.match(/[?|]/g)?.length ?? 0);
}

const SURELY_QUICK = 1e6;
const WATCHED_COST = 300;
const watched = new Script('work()');
let sandbox: { work?: () => unknown } | undefined;

function withinTime<T>(m: Machine, regExp: RegExp, text: string, work: () => T): T {
  const cost = worstCase(regExp, text.length);
  m.step(cost < SURELY_QUICK ? cost >> 13 : WATCHED_COST);
  if (cost < SURELY_QUICK) return work();
  const [timeout, start] = [m.limits.maxRegExpTime, performance.now()];
  Object.assign((sandbox ??= createContext({})), { work });
  try {
    const result = watched.runInContext(sandbox, { timeout }) as T;
    // Many slow matches must not add up without bound.
    if ((m.marks.regExpTime += performance.now() - start) < timeout * 5) return result;
  } catch (error) {
    if (Reflect.get(Object(error), 'code') !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
  }
  throw new Declined(
    `matching ${String(regExp)} takes over ${timeout} ms`,
    'Simplify the expression, or raise the `maxRegExpTime` option.',
  );
}

/** Runs work on the engine's copy of a static regular expression, and keeps its new `lastIndex`. */
function matching<T>(m: Machine, value: Value, text: string, work: (regExp: RegExp) => T): T | typeof ABSENT {
  if (!isVirtual(m, value) || !value.pattern || !m.world.canFoldMatches()) return ABSENT;
  const { source, flags } = value.pattern;
  const regExp = compile(source, flags);
  if (!regExp || flags.includes('d') || namedKeys(m, value).length > 0) return ABSENT;
  const before = isStateful(value)
    ? m.world.isOpenKey(value, 'lastIndex')
      ? undefined
      : readOwn(m, value, 'lastIndex')
    : 0;
  if (typeof before !== 'number') return ABSENT;
  regExp.lastIndex = before;
  const result = withinTime(m, regExp, text, () => work(regExp));
  if (regExp.lastIndex === before) return result;
  if (!isWritable(m, value)) return ABSENT;
  setOwn(m, value, 'lastIndex', regExp.lastIndex, false);
  return result;
}

const imported = (m: Machine, result: unknown): Value | typeof ABSENT =>
  result === ABSENT ? ABSENT : fromHost(m, result);

const ofRegExp: Intrinsic = (m, self, [text], path) =>
  isConstant(text)
    ? imported(
        m,
        matching(m, self, String(text), (regExp) => callOnHost(path, regExp, [text])),
      )
    : ABSENT;

/** Calls a string method whose first argument may be a regular expression. */
function searching<T>(
  m: Machine,
  text: Value,
  pattern: Value,
  path: string,
  work: (text: string, pattern: RegExp | string) => T,
): T | typeof ABSENT {
  if (typeof text !== 'string') return ABSENT;
  if (isConstant(pattern))
    return /split|replace/.test(path) && pattern !== undefined ? work(text, String(pattern)) : ABSENT;
  const throws = path.endsWith('All') && isObj(pattern) && !pattern.pattern?.flags.includes('g');
  return throws ? ABSENT : matching(m, pattern, text, (regExp) => work(text, regExp));
}

const ofString: Intrinsic = (m, self, [pattern, limit], path) =>
  isConstant(limit) && typeof limit !== 'bigint'
    ? imported(
        m,
        searching(m, self, pattern, path, (text, host) => callOnHost(path, text, [host, limit])),
      )
    : ABSENT;

const matchAll: Intrinsic = (m, self, [pattern], path) => {
  const matches = searching(m, self, pattern, path, (text, host) => [...text.matchAll(host as RegExp)]);
  const site = m.site(m.call);
  return matches === ABSENT
    ? ABSENT
    : createIterator(
        m,
        site,
        listCursor(
          m,
          site,
          matches.map((match) => fromHost(m, match)),
        ),
      );
};

/** All the matches are found before the first callback runs, as the standard has it. */
const replace: Intrinsic = (m, self, [pattern, replacement], path) => {
  if (!isConstant(replacement) && !m.isFunction(replacement)) return ABSENT;
  const matches: unknown[][] = [];
  const found = searching(m, self, pattern, path, (text, host) =>
    callOnHost(path, text, [host, (...match: unknown[]) => (matches.push(match), '')]),
  );
  if (found === ABSENT || typeof self !== 'string') return ABSENT;
  if (isConstant(replacement)) {
    const text = String(replacement);
    checkLength(m, (matches.length * (text.length + (text.match(/\$[`']/g)?.length ?? 0) * self.length)) >> 2);
    const isSticky = isObj(pattern) && pattern.pattern?.flags.includes('y');
    if (!isSticky)
      return imported(
        m,
        searching(m, self, pattern, path, (whole, host) => callOnHost(path, whole, [host, text])),
      );
    if (text.includes('$'))
      throw new Declined(`\`${lastPart(path)}\` has a sticky expression and a \`$\` pattern`, 'Use a callback.');
  }
  const { call } = m;
  let [result, end]: [Value, number] = ['', 0];
  for (const match of matches) {
    const start = match.find((part) => typeof part === 'number') ?? 0;
    m.call = call;
    const piece = isConstant(replacement)
      ? replacement
      : callValue(
          m,
          replacement,
          undefined,
          match.map((part) => fromHost(m, part)),
        );
    result = concatenate(m, concatenate(m, result, self.slice(end, start)), toText(m, piece));
    end = start + String(match[0]).length;
  }
  return concatenate(m, result, self.slice(end));
};

const construct: Intrinsic = (m, _, [source, flags]) => {
  const regExp =
    typeof source === 'string' && (typeof flags === 'string' || flags === undefined)
      ? compile(source, flags ?? '')
      : undefined;
  return regExp ? createRegExp(m, m.site(m.call), regExp.source, regExp.flags) : ABSENT;
};

export const REGEXP_INTRINSICS: Intrinsics = {
  ...forEachName('', 'RegExp', allocating(construct)),
  'new RegExp': allocating(construct),
  'RegExp.prototype.test': ofRegExp,
  'RegExp.prototype.exec': allocating(ofRegExp),
  'RegExp.prototype.toString': (m, self) => imported(m, matching(m, self, '', String)),
  ...forEachName('String.prototype.', 'match search split', allocating(ofString)),
  'String.prototype.matchAll': allocating(matchAll),
  ...forEachName('String.prototype.', 'replace replaceAll', replace),
};
