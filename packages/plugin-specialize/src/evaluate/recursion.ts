import type { Activation } from '../machine/context';
import type { Machine } from '../machine/machine';
import { RESTART, Unsupported } from '../machine/marks';
import { toDynamic } from '../machine/residualize';
import { isDynamic, isObj, type Obj, type Value } from '../machine/values';
import { suspends } from './closures';
import { callSpecialization, findSpecialization, haveSameStaticParts } from './functions';
import { activate, unfold } from './unfolding';

/** Thrown to a call that is being unfolded and turns out to need itself. */
class Recursion {
  constructor(readonly call: Activation) {}
}

/** How often a function may call itself under dynamic control before its arguments count as never settling. */
const MAX_UNFOLDINGS = 48;
const MAX_GROWING_UNFOLDINGS = 3;

const operandsOf = ({ self, args }: Activation): Value[] => [self, ...args];

/** `path + '.' + key` beside the same data will never repeat. */
const hasGrown = (before: readonly Value[], now: readonly Value[]): boolean =>
  before.some(isObj) &&
  before.every((value, i) => {
    const other = now[i];
    return typeof value === 'string' && typeof other === 'string'
      ? other.includes(value)
      : !isObj(value) || !value.existing || value === other;
  }) &&
  before.some((value) => isObj(value) && value.existing);

/** Whether the function is already running on the same existing objects. */
function comesBack(m: Machine, fn: Obj, operands: readonly Value[]): boolean {
  for (let call = m.context.call; call; call = call.caller)
    if (call.fn === fn && hasGrown(operandsOf(call), operands)) return true;
  return false;
}

/** Throws if unfolding this call would go on for ever. */
function checkRecursion(m: Machine, fn: Obj, operands: readonly Value[]): boolean {
  const earlier: Activation[] = [];
  let oldestWrite = Infinity;
  for (let call = m.context.call; call; call = call.caller) {
    oldestWrite = Math.min(oldestWrite, call.oldestWrite);
    if (call.fn !== fn) continue;
    m.sawRecursion = true;
    if (call.forksBefore === m.forks && !m.context.body) break;
    if (oldestWrite > call.start && haveSameStaticParts(operandsOf(call), operands) && call.canRestart)
      throw new Recursion(call);
    earlier.push(call);
  }
  const grown = earlier.filter((call) => hasGrown(operandsOf(call), operands));
  const cycle = earlier.length >= MAX_UNFOLDINGS ? earlier : grown.length >= MAX_GROWING_UNFOLDINGS ? grown : undefined;
  if (!cycle) return earlier.length > 0;
  const [marks, node] = [cycle === earlier ? m.marks.varying : m.marks.varyingInCycles, fn.closure?.node ?? fn];
  const varying = marks.get(node) ?? new Set<number>();
  const known = varying.size;
  operands.forEach((value, index) => {
    const values = cycle.map((call) => operandsOf(call)[index]).filter((each) => !isDynamic(each));
    if (!isDynamic(value) && new Set([value, ...values]).size > Math.max(1, values.length / 2)) varying.add(index);
  });
  if (varying.size === known && marks.has(node)) throw new Unsupported('a recursion does not settle');
  marks.set(node, varying);
  throw RESTART;
}

/** The first remedy for too much code: recursive calls with equal static operands can share a function. */
export function splitRecursionOnce(m: Machine): void {
  if (!m.sawRecursion || m.marks.splitsRecursion || m.size === 0) return;
  m.marks.splitsRecursion = true;
  throw RESTART;
}

/** Unfolds a call, or calls a run-time function made for its static operands. The first operand is `this`. */
export function callStatic(m: Machine, fn: Obj, given: readonly Value[]): Value {
  const node = fn.closure?.node ?? fn;
  const inCycles = m.marks.varyingInCycles.get(node);
  const varying = m.marks.varying.get(node) ?? (inCycles && comesBack(m, fn, given) ? inCycles : undefined);
  const operands = varying ? given.map((value, index) => (varying.has(index) ? toDynamic(m, value) : value)) : given;
  if (findSpecialization(m, fn, operands)) return callSpecialization(m, fn, operands);
  const isRecursive = checkRecursion(m, fn, operands);
  if (m.size > m.limits.maxSize / 3) splitRecursionOnce(m);
  if (
    varying ||
    (fn.closure && suspends(fn.closure.node)) ||
    (isRecursive && m.marks.splitsRecursion && operands.some(isDynamic))
  )
    return callSpecialization(m, fn, operands);
  const [self, ...args] = operands;
  const call = activate(m, { fn, self, args }, true);
  const checkpoint = m.checkpoint();
  try {
    return unfold(m, { fn, self, args }, call);
  } catch (signal) {
    if (!(signal instanceof Recursion) || signal.call !== call) throw signal;
    m.rollback(checkpoint);
    return callSpecialization(m, fn, operands);
  }
}
