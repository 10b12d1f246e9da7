import { alwaysEvaluates, forEachChild, isConstant, mayRepeat, statementAround, statementListOf } from '@residuum/core';
import { t } from '@residuum/core';
import type { Reference, Unit } from '@residuum/core';

/** A read of a lazy value, and what lies between it and the declaration. */
export interface Read {
  readonly reference: Reference;
  /** The nodes around it, from the inside out, as far as the block of the declaration. */
  readonly path: readonly t.Node[];
  /** The lazy declarator that holds it. */
  readonly host: t.Node | undefined;
  readonly inClosure: boolean;
  readonly inLoop: boolean;
  /** The widest node whose evaluation cannot get past this read without making it. */
  readonly reach: t.Node;
}

export function traceRead(reference: Reference, block: t.Node, lazies: ReadonlySet<t.Node>, { scopes }: Unit): Read {
  const path: t.Node[] = [];
  let [host, reach]: (t.Node | undefined)[] = [];
  let [inClosure, inLoop] = [false, false];
  let child: t.Node = reference.node;
  for (let parent = scopes.parentOf(child); parent && child !== block; parent = scopes.parentOf(child)) {
    path.push(parent);
    if (lazies.has(parent)) host ??= parent;
    if (lazies.has(parent) || !alwaysEvaluates(child, parent)) reach ??= child;
    if (t.isFunction(parent) || parent.type === 'ClassBody') inClosure = true;
    else if (mayRepeat(child, parent)) inLoop = true;
    child = parent;
  }
  return { reference, path, host, inClosure, inLoop, reach: reach ?? child };
}

/** The reads that may find the value not yet computed. Each of the others always comes after one of these. */
export function forcingReads(reads: readonly Read[]): Read[] {
  const reached = new Set<t.Node>();
  return reads.filter(({ path, reach }) => {
    // A function declaration is hoisted above the reads that are written before it.
    const hoisted = path.findIndex((node) => node.type === 'FunctionDeclaration');
    if (path.some((node, level) => reached.has(node) && !isHoistedIn(path, hoisted, level))) return false;
    reached.add(reach);
    return true;
  });
}

const isHoistedIn = (path: readonly t.Node[], first: number, level: number): boolean =>
  first >= 0 && path.slice(first, level).some((node) => node.type === 'FunctionDeclaration');

/** The statement that starts with this read, so that the declaration can stand right before it. */
export function statementLedBy(read: Read, lazyNames: ReadonlySet<unknown>, unit: Unit): t.Node | undefined {
  const { scopes } = unit;
  const statement = statementAround(read.reference.node, unit);
  const parent = statement && scopes.parentOf(statement);
  if (!statement || !(read.reach === statement || (read.reach === parent && statementListOf(parent)))) return undefined;

  const isInert = (node: t.Node): boolean => {
    const reference = scopes.referenceOf(node);
    const binding = reference?.binding;
    if (binding) return isConstant(binding) && !lazyNames.has(binding) && scopes.isSafeToRead(reference);
    return /^(Numeric|String|Boolean|Null)Literal$/.test(node.type) || unit.builtins.pathOf(node) !== undefined;
  };
  let child: t.Node = read.reference.node;
  for (const around of read.path.slice(0, read.path.indexOf(statement) + 1)) {
    const earlier: t.Node[] = [];
    forEachChild(around, (sibling) => earlier.push(sibling));
    earlier.length = earlier.indexOf(child);
    // A template converts each part before it evaluates the next.
    if (around.type === 'TemplateLiteral' && around.expressions[0] !== child) return undefined;
    const isFirst =
      around.type === 'TemplateLiteral' || around.type === 'VariableDeclarator' || t.isForXStatement(around);
    if (!isFirst && !earlier.every(isInert)) return undefined;
    child = around;
  }
  return statement;
}
