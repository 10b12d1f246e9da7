import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { optimize } from './support/transform';

// Each program is written twice: with `@lazy`, and with a memoising closure, which defines what that means.
// `«a|b»` is text that differs between the two.
const PRELUDE = `
  const log = (tag, value) => (events.push(tag + ':' + value), value);
  const flaky = (value) => { if (events.push('flaky') % 3 === 0) throw new Error(); return value; };
  const memo = (compute) => { let ready, value; return () => (ready ? value : ((value = compute()), (ready = true), value)); };
  const later = [];`;

function generate(pick: (count: number) => number) {
  let counter = 0;
  const oneOf = (...choices: (() => string)[]) => choices[pick(choices.length)]();

  function expression(names: string[], depth: number): string {
    const part = () => expression(names, depth - 1);
    const read = () => (names.length > 0 ? `${names[names.length - 1 - pick(Math.min(names.length, 3))]}«|()»` : 'n');
    if (depth === 0)
      return oneOf(
        read,
        read,
        read,
        () => 'n',
        () => `${pick(3)}`,
      );
    return oneOf(
      read,
      () => `log(${counter++}, ${part()})`,
      () => `flaky(${part()})`,
      () => `(${part()} + ${part()})`,
      () => `(${part()} % 2 ? ${part()} : ${part()})`,
      () => `(${part()} && ${part()})`,
      () => `[1, 2].map(() => ${part()})[0]`,
      () => `(({ k = ${part()} }) => k)(n % 2 ? {} : { k: 1 })`.replaceAll(/\bn\b/g, '1'),
      () => `Math.abs(n - 1)`,
    );
  }

  function block(outer: string[], depth: number): string {
    const names = [...outer];
    const value = () => expression(names, pick(3));
    const inner = () => block(names, depth - 1);
    const declare = () => {
      const init = value();
      names.push(`v${counter++}`);
      return `«/* @lazy */|» const ${names.at(-1)} = «|((n) => memo(() => »${init}«|))(n)»;`;
    };
    const simple = [
      declare,
      declare,
      () => `log(${counter++}, ${value()});`,
      () => `n = ${value()} % 5;`,
      () => `if (${value()} > 3) return ${value()};`,
      () => `later.push(() => ${value()});`,
    ];
    const nested = [
      () => `if (${value()} % 2) ${inner()} else ${inner()}`,
      () => `for (let i = 0; i < ${value()} % 3 && i < 2; i++) ${inner()}`,
      () => `try ${inner()} catch ${inner()}`,
      () => `switch (${value()}) { case 1: ${inner()} case 2: log(0, ${value()}); break; default: ${inner()} }`,
      () => ((label) => `${label}: { if (n > 1) break ${label}; ${inner()} }`)(`exit${counter++}`),
      inner,
    ];
    return `{ ${Array.from({ length: 1 + pick(6) }, () => oneOf(...simple, ...(depth > 0 ? nested : []))).join('\n')} }`;
  }

  const text = `${PRELUDE}
    function main(n) ${block([], 2)}
    const attempt = (run) => { try { log('result', run()); } catch (error) { log('threw', error.name); } };
    for (const n of [0, 1, 2]) attempt(() => main(n));
    for (const run of [...later, ...later]) attempt(run);`;
  return [1, 2].map((side) => text.replace(/«([^|»]*)\|([^»]*)»/g, `$${side}`));
}

function eventsOf(code: string) {
  const events: string[] = [];
  runInNewContext(code, { events });
  return events;
}

test('lazy constants run exactly when memoising closures would', () => {
  const property = fc.property(fc.infiniteStream(fc.noBias(fc.nat())), (numbers) => {
    const [annotated, reference] = generate((count) => numbers.next().value % count);
    const { code, sites } = optimize(annotated, { pass: 'lazy' });
    expect(sites.filter(({ status }) => status !== 'applied')).toEqual([]);
    expect({ annotated, events: eventsOf(code) }).toEqual({ annotated, events: eventsOf(reference) });
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 300) });
});
