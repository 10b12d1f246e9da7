import type { t } from '../babel';
import { decide, FRESH_ARRAY, FRESH_OBJECT, NULLISH, UNDEFINED } from '../types';
import { isMember, unwrap } from '../walk';
import { evaluate, evaluateKey, locate } from './expressions';
import { collectionOf, contentsOf, define, forEachOwn, getProperty, toArray } from './objects';
import { Stop, type Rehearsal } from './rehearsal';
import { join, known, typeOf, unknown, type Env, type Value } from './values';

type Store = (run: Rehearsal, name: t.Identifier, value: Value, env: Env) => void;

/** Takes a value apart as a pattern says, and hands each name its part. */
export function bind(run: Rehearsal, pattern: t.Node, value: Value, env: Env, store: Store): void {
  const node = unwrap(pattern);
  switch (node.type) {
    case 'Identifier':
      return store(run, node, value, env);
    case 'AssignmentPattern':
      return receiverOf(run, node, env, store)(value);
    case 'ObjectPattern':
      if (typeOf(value) & NULLISH) run.mayThrow();
      for (const property of node.properties) {
        if (property.type === 'RestElement') receiverOf(run, property.argument, env, store)(partOf(run, value));
        else {
          const key = evaluateKey(run, property, env);
          receiverOf(run, property.value, env, store)(getProperty(run, value, key));
        }
      }
      return;
    case 'ArrayPattern':
      return bindElements(run, node, value, env, store);
    default:
      if (!isMember(node)) throw new Stop('unknown');
      return receiverOf(run, node, env, store)(value);
  }
}

/** In `({ a: target().b = 1 } = source)`, `target()` runs before `source.a` is read, and before the default. */
function receiverOf(run: Rehearsal, pattern: t.Node, env: Env, store: Store): (value: Value) => void {
  const node = unwrap(pattern);
  if (isMember(node)) return locate(run, node, env).set;
  if (node.type !== 'AssignmentPattern') return (value) => bind(run, node, value, env, store);
  const receive = receiverOf(run, node.left, env, store);
  return (value) => receive(withDefault(run, value, node.right, env));
}

function bindElements(run: Rehearsal, node: t.ArrayPattern, source: Value, env: Env, store: Store): void {
  // An array is read as the pattern goes, and a default may change it.
  const array = source.kind === 'heap' && source.type === FRESH_ARRAY ? source : toArray(run, source);
  run.needPlainPrototypes();
  const { mark } = run;
  node.elements.forEach((element, index) => {
    if (element?.type === 'RestElement') {
      receiverOf(run, element.argument, env, store)(collectionOf(run, FRESH_ARRAY, contentsOf(run, array)));
    } else if (element) receiverOf(run, element, env, store)(getProperty(run, array, known(index)));
  });
  if (source.kind === 'heap' && run.wasWritten(source.length, mark)) throw new Stop('writes');
}

function withDefault(run: Rehearsal, value: Value, fallback: t.Node, env: Env): Value {
  const isMissing = decide(typeOf(value), UNDEFINED);
  if (isMissing !== undefined) return isMissing ? evaluate(run, fallback, env) : value;
  return join(
    unknown(typeOf(value) & ~UNDEFINED),
    run.maybe(() => evaluate(run, fallback, env)),
  );
}

/** An object with some of the properties of another. */
function partOf(run: Rehearsal, source: Value): Value {
  const rest = run.allocate(FRESH_OBJECT);
  run.maybe(() => forEachOwn(run, source, (name, value) => define(run, rest, name, value)));
  return rest;
}
