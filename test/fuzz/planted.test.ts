// Each rule here looks right and is not. A fuzzer that misses them proves nothing about the real passes.
import { template, transformSync, types as t } from '@babel/core';
import { fuzz } from './differential';

const methodOf = (path) => path.isCallExpression() && path.node.callee.property?.name;
const isIgnored = (path) => path.parentPath.isExpressionStatement();

const RULES = [
  {
    rule: 'drop an ignored property read',
    generator: 'general',
    visitor: {
      MemberExpression: (path) => void (isIgnored(path) && !path.node.computed && path.replaceWith(path.node.object)),
    },
  },
  {
    rule: 'drop an ignored variable, even in its dead zone',
    generator: 'general',
    visitor: {
      Identifier: (path) => void (isIgnored(path) && path.scope.getBinding(path.node.name) && path.remove()),
    },
  },
  {
    rule: 'take x === x for true',
    generator: 'general',
    visitor: {
      BinaryExpression(path) {
        const { operator, left, right } = path.node;
        if (operator === '===' && left.name && left.name === right.name) path.replaceWith(t.booleanLiteral(true));
      },
    },
  },
  {
    rule: 'merge two maps into one',
    generator: 'chains',
    visitor: {
      CallExpression(path) {
        if (methodOf(path) !== 'map' || methodOf(path.get('callee.object')) !== 'map') return;
        const inner = path.node.callee.object;
        const [first, second] = [inner.arguments[0], path.node.arguments[0]];
        if (![first, second].every((callback) => t.isArrowFunctionExpression(callback) && callback.params.length === 1))
          return;
        path.replaceWith(template.expression.ast`${inner.callee}((each) => ${second}(${first}(each)))`);
      },
    },
  },
  {
    rule: 'take the first match with find',
    generator: 'chains',
    visitor: {
      MemberExpression(path) {
        if (path.node.property.value !== 0 || methodOf(path.get('object')) !== 'filter') return;
        path.node.object.callee.property.name = 'find';
        path.replaceWith(path.node.object);
      },
    },
  },
  {
    rule: 'copy a constant object into its uses',
    generator: 'specialize',
    visitor: {
      VariableDeclarator(path) {
        const { id, init } = path.node;
        const isData = t.isObjectExpression(init) && init.properties.every((entry: any) => t.isLiteral(entry.value));
        const binding = isData && path.scope.getBinding(id.name);
        if (binding?.constant) for (const use of binding.referencePaths) use.replaceWith(t.cloneNode(init));
      },
    },
  },
  {
    rule: 'run a finally block only after its try block completes',
    generator: 'specialize',
    visitor: {
      TryStatement(path) {
        const { block, handler, finalizer } = path.node;
        if (!handler) path.replaceWith(t.blockStatement([block, finalizer]));
      },
    },
  },
  {
    rule: 'compute a lazy value at each use',
    generator: 'mixed',
    visitor: {
      VariableDeclarator(path) {
        if (!path.parent.leadingComments?.some(({ value }) => value.includes('@lazy'))) return;
        const uses = path.scope.getBinding(path.node.id.name)?.referencePaths ?? [];
        for (const use of uses) use.replaceWith(t.cloneNode(path.node.init));
      },
    },
  },
] as const;

const optimizerOf = (visitor) => (program) => {
  const result = transformSync(program.source, {
    plugins: [{ visitor }],
    sourceType: program.filename.endsWith('.cjs') ? 'script' : 'module',
    parserOpts: { plugins: program.filename.endsWith('.ts') ? ['typescript'] : [] },
    babelrc: false,
    configFile: false,
  });
  return { code: result?.code as string, sites: [] };
};

test.each(RULES)('the fuzzer refutes "$rule" with a small program', ({ generator, visitor }) => {
  const { failure } = fuzz(generator, optimizerOf(visitor), { seed: 1, numRuns: 3000 });
  expect(failure?.verdict.fault).toMatch(/^event \d+ differs/);
  expect(failure?.program.source.length).toBeLessThan(600);
});

test('the fuzzer finds no fault in a plugin that changes nothing', () => {
  expect(fuzz('mixed', optimizerOf({}), { seed: 1, numRuns: 100 }).failure).toBeUndefined();
});
