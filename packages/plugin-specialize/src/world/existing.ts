import { ANY, literal, member, READS, t } from '@residuum/core';
import { giveUpSharing } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { Unsupported } from '../machine/marks';
import { use } from '../machine/residual';
import { createCopies, isTable, shareTable } from '../machine/residualize';
import type { Slot } from '../machine/store';
import { ABSENT, isConstant, isDynamic, type Content, type Home, type Obj, type Value } from '../machine/values';
import { outerName } from './outer';
import { runsOwnCode } from './world';

/** How this file names what it imports. */
export const createAliases = (): Map<Obj, () => t.Expression> => new Map();
const createCopying = (): Set<Obj> => new Set();

const placeOf = ({ at }: Machine): string => (at?.loc ? ` on line ${at.loc.start.line}` : '');

const createDeferred = (): (() => void)[] => [];

function defer(m: Machine, note: () => void): void {
  const notes = m.table(createDeferred);
  notes.push(note);
  m.onRollback(() => notes.pop());
}

/** Tells the world what the evaluated code does to existing objects, once it is known that this code is used. */
export function commitExposures(m: Machine): void {
  for (const note of m.table(createDeferred)) note();
}

/** Run-time code writes one key of the object, or any. */
export function noteWrite(m: Machine, object: Obj, key: string | undefined): void {
  if (object.existing && object.existing.id === undefined) giveUpSharing(m, object);
  const reason = `is changed${placeOf(m)}`;
  defer(m, () => m.world.noteWrite(object, key, reason));
}

export function noteEscape(m: Machine, object: Obj): void {
  if (object.pattern && !/[gy]/.test(object.pattern.flags) && object.existing?.id !== undefined) return;
  if (object.existing?.id === undefined) giveUpSharing(m, object);
  if (m.table(createCopies).has(object)) throw unnamed(object);
  const reason = `is handed${placeOf(m)} to code that could change it`;
  defer(m, () => m.world.noteEscape(object, reason));
}

const unnamed = ({ hint }: Obj): Unsupported =>
  new Unsupported(
    `run-time code needs ${hint ? `\`${hint}\`` : 'an object'}, which has no name in this file`,
    'Import it here, or keep it out of the result.',
  );

const partOf = (m: Machine, holder: t.Expression, key: Value, inMap: boolean): t.Expression =>
  inMap && isConstant(key)
    ? t.callExpression(m.residual.pure(member(holder, 'get')), [literal(key)])
    : member(holder, String(key));

function nameAt(m: Machine, home: Home | undefined): t.Expression | undefined {
  if (!home) return undefined;
  if ('table' in home) return use(home.table);
  if ('binding' in home) return home.module === m.module ? outerName(m, home.module, home.binding) : undefined;
  const { parent, key, inMap } = home;
  if (m.world.isOpen(parent) || m.world.isOpenKey(parent, String(key))) return undefined;
  const holder = nameIfAny(m, parent);
  if (holder && parent.existing) parent.existing.wasRead = true;
  return holder && m.residual.pure(partOf(m, holder, key, inMap));
}

const nameIfAny = (m: Machine, object: Obj): t.Expression | undefined =>
  nameAt(m, object.existing?.home) ??
  m.table(createAliases).get(object)?.() ??
  nameAt(m, m.table(createCopies).get(object));

export const hasName = (m: Machine, object: Obj): boolean =>
  !!object.existing && (m.discardsCode || !!nameIfAny(m, object));

/** An existing object keeps its identity, so code refers to it by name. A table without one is copied, if it is only read. */
export function nameOfExisting(m: Machine, object: Obj, use: 'escapes' | 'is used'): t.Expression {
  if (use === 'escapes' || runsOwnCode(object)) noteEscape(m, object);
  if (m.discardsCode) return m.global('existing');
  const copying = m.table(createCopying);
  if (!nameIfAny(m, object) && (use === 'is used' || object.pattern) && !copying.has(object)) {
    copying.add(object);
    try {
      if (isTable(m, object, new Set())) shareTable(m, object);
    } finally {
      copying.delete(object);
    }
  }
  const name = nameIfAny(m, object);
  if (!name) throw unnamed(object);
  return name;
}

/** A part that was not static when the object was built is fetched from the object. */
export function readExisting(
  m: Machine,
  object: Obj,
  slot: Slot<Content> | undefined,
  key: Value,
  inMap: boolean,
): Content {
  if (object.existing) object.existing.wasRead = true;
  const content = slot ? (slot.state as Content) : ABSENT;
  if (!isDynamic(content) || content.variable.owner === m.residual) return content;
  if (!isConstant(key) || String(key).startsWith('\0')) throw unnamed(object);
  return m.emit(
    partOf(m, nameOfExisting(m, object, 'is used'), key, inMap),
    { type: ANY, effects: READS },
    String(key),
  );
}
