/** Bodies of `function f(n, x)` whose work on a static `n` never ends, or would need any amount of memory. */
const BODIES = {
  'endless loop': 'while (true) n++;',
  'endless recursion': 'return f(n + 1, x) + f(n + 2, x);',
  'branching recursion': 'return n > 40 ? x : x > n ? f(n + 1, x) + 1 : f(n + 2, x) * 2;',
  'nested loops': `let sum = 0;
    for (let i = 0; i < 1e4; i++) for (let j = 0; j < 1e4; j++) for (let k = 0; k < 1e4; k++) sum += i * j;
    return sum + x;`,
  'doubling string': "let text = 'a'; for (;;) text += text;",
  'growing array': 'const items = []; for (;;) items.push(items.length);',
  'growing BigInt': 'let big = 3n; for (;;) big *= big;',
  'huge repeat': "return 'ab'.repeat(1e9) + x;",
  'shared tree': 'let tree = []; for (let i = 0; i < 60; i++) tree = [tree, tree]; return JSON.stringify(tree) + x;',
  'many objects': 'const all = []; for (let i = 0; ; i++) all[i % 9e4] = Array.from({ length: 9e4 }, () => ({}));',
  'endless unrolling': 'for (let i = n; ; i++) if (x(i)) return i;',
  'growing state': 'return x() ? f([n, n], x) : n;',
  'huge array': 'return new Array(1e9).fill(n).length + x;',
  'doubling array': 'let all = [n]; for (;;) all = all.concat(all);',
  'nested callbacks':
    'return Array.from({ length: 4e3 }, (_, i) => Array.from({ length: 4e3 }, (_, j) => i + j)[i])[x];',
  'typed tables':
    'const row = (i) => Uint8Array.from({ length: 4e3 }, (_, j) => i + j); return row(n).map((i) => row(i)[i])[x];',
  backtracking: "return /^(a+)+$/.test('a'.repeat(50) + '!') + x;",
};

export const RUNAWAY_PROGRAMS = Object.entries(BODIES).map(([name, body]) => ({
  name,
  source: `/* @specialize n */\nfunction f(n, x) { ${body} }\nexport const call = (x) => f(1, x);\n`,
}));
