// The globals that generated programs call. This runs in the programs' own context.
(() => {
  const MAX_LINES = 3000;
  const MAX_DEPTH = 5;
  let lines, identities, spies;
  /** What stands behind each proxy, so that showing one sets off no trap. */
  const targets = new WeakMap();

  // Source text and the wording of errors are outside the promise.
  Object.defineProperty(Function.prototype, 'toString', { value: () => 'function' });
  Object.defineProperty(Error.prototype, 'toString', { value: () => 'error' });

  function showProperty(object, key, depth) {
    const { value, get, set, writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(object, key);
    const traits =
      writable && enumerable && configurable ? '' : `(${[writable, enumerable, configurable].map(Number)})`;
    return `${String(key)}${traits}: ${get || set ? 'accessor' : show(value, depth + 1)}`;
  }

  function showContents(object, depth) {
    if (typeof object === 'function') return `function ${show(object.name, depth + 1)}/${object.length}`;
    if (object instanceof Error) return /call stack|Invalid string/.test(object.message) ? 'EXHAUSTED' : object.name;
    const prototype = Object.getPrototypeOf(object);
    const kind = prototype && Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value?.name;
    const keys = Reflect.ownKeys(object).slice(0, 40);
    const parts = keys.map((key) => showProperty(object, key, depth));
    if (object instanceof Map || object instanceof Set) parts.push(...[...object].map((item) => show(item, depth + 1)));
    if (object instanceof RegExp) parts.push(String(object));
    return `${Object.isExtensible(object) ? '' : 'closed '}${kind} {${parts.join(', ')}}`;
  }

  /** Describes a value without running its code. Objects are numbered, so that identities show. */
  function show(value, depth = 0) {
    if (typeof value === 'string') return JSON.stringify(value);
    if (typeof value === 'bigint') return `${value}n`;
    if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
    const seen = identities.has(value);
    if (!seen) identities.set(value, identities.size);
    const identity = `#${identities.get(value)}`;
    if (depth > (seen ? 1 : MAX_DEPTH)) return identity;
    return `${identity} ${showContents(targets.get(value) ?? value, depth)}`;
  }

  function log(...values) {
    if (lines.length < MAX_LINES) lines.push(values.map((value) => show(value)).join(' '));
    return values[0];
  }

  /** A logger with a name of its own. */
  function spy(kind) {
    const name = `${kind} ${++spies}`;
    return (...details) => void log(name, ...details);
  }

  function proxy(target, handler) {
    const result = new Proxy(target, handler);
    targets.set(result, target);
    return result;
  }

  /** Turns each property into a logging getter and setter. */
  function watched(object) {
    const note = spy('watched');
    for (let [key, value] of Object.entries(object)) {
      Object.defineProperty(object, key, {
        get: () => (note('get', key), value),
        set(next) {
          note('set', key, next);
          value = next;
        },
      });
    }
    return object;
  }

  function traced(object) {
    const note = spy('traced');
    const trap = (name) => (target, key, value) => {
      note(name, key);
      return name === 'get' ? target[key] : Reflect[name](target, key, value);
    };
    const names = ['get', 'set', 'has', 'deleteProperty', 'ownKeys', 'getPrototypeOf', 'getOwnPropertyDescriptor'];
    return proxy(object, Object.fromEntries(names.map((name) => [name, trap(name)])));
  }

  /** Converts to each of the values in turn, so that a repeated conversion shows in results too. */
  function boxed(...values) {
    const note = spy('boxed');
    let turn = 0;
    const convert = (hint) => () => (note(hint), values[turn++ % values.length]);
    return Object.create({ valueOf: convert('valueOf'), toString: convert('toString') });
  }

  function iterable(items) {
    const note = spy('iterable');
    const start = () => {
      const iterator = items.values();
      note('start');
      return { next: () => (note('next'), iterator.next()), return: () => (note('return'), {}) };
    };
    return { [Symbol.iterator]: start };
  }

  const ARRAY_METHODS = 'map filter flatMap flat concat slice reduce forEach join some every find findIndex includes';

  /** Has an array's methods and nothing else of one. */
  function lookalike(items) {
    const note = spy('lookalike');
    const method =
      (name) =>
      (...args) => {
        note(name, args.length);
        const result = items[name](...args);
        return Array.isArray(result) ? lookalike(result) : result;
      };
    const methods = Object.fromEntries(ARRAY_METHODS.split(' ').map((name) => [name, method(name)]));
    return Object.create({ ...methods, length: items.length, [Symbol.iterator]: () => items.values() });
  }

  class Subclass extends Array {
    constructor(...args) {
      super(...args);
      log('new Subclass', ...args);
    }
  }

  /** Gives an array a method of its own, which does the usual work backwards. */
  function overriding(name, items) {
    const note = spy('overriding');
    const method = (...args) => (note(args.length), items.toReversed()[name](...args));
    return Object.defineProperty(items, name, { value: method });
  }

  function revoked() {
    const { proxy, revoke } = Proxy.revocable({}, {});
    targets.set(proxy, { revoked: true });
    revoke();
    return proxy;
  }

  /** Changes an object where no optimiser can see it. */
  function scramble(object) {
    if (Array.isArray(object)) object.reverse().push(7);
    else object.a = 'scrambled';
  }

  function attempt(work) {
    try {
      log(work());
    } catch (error) {
      log('threw', error);
    }
  }

  async function later(ticks, value) {
    while (ticks-- > 0) await undefined;
    return value;
  }

  const replaceable = [
    [Math, 'floor', 'abs', 'max'],
    [Object, 'values'],
    [String.prototype, 'trim'],
    [Array.prototype, 'filter', 'some', 'flatMap'],
  ].flatMap(([owner, ...names]) => names.map((name) => [owner, name, owner[name]]));

  Object.assign(globalThis, {
    ...{ log, attempt, watched, traced, boxed, iterable, lookalike, overriding, revoked, scramble, later, Subclass },
    opaque: (value) => value,
    proxied: (items) => proxy(items, {}),
    fail(reason) {
      throw { reason };
    },
    startTrace() {
      for (const name of Object.keys(globalThis)) if (!ownGlobals.has(name)) Reflect.deleteProperty(globalThis, name);
      for (const [owner, name, original] of replaceable) owner[name] = original;
      [lines, identities, spies] = [[], new Map(), 0];
      return lines;
    },
  });
  const ownGlobals = new Set(Object.keys(globalThis));
})();
