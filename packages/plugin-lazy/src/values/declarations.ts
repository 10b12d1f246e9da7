import { SourceError, statementListOf, suspendsItsFunction, t, unwrap, walk, type Unit } from '@residuum/core';

/** A `const` that an annotation makes lazy. */
export interface LazyDeclaration {
  readonly declarator: t.VariableDeclarator;
  readonly statement: t.VariableDeclaration;
  /** Only its function is annotated, so leaving it eager does not fail a strict build. */
  readonly implied: boolean;
}

/** Marks a constant that stands for a lazy parameter. Copies of a node keep its `extra`. */
export const BY_NEED = 'residuumByNeed';

/** Such a value costs less than deferring it would. */
export const isReadyMade = (value: t.Node): boolean =>
  t.isFunction(unwrap(value)) || (t.isLiteral(unwrap(value)) && !t.isTemplateLiteral(unwrap(value)));

export interface LazyDeclarations {
  /** Each comes after those nested in it and those written before it. */
  readonly declarations: LazyDeclaration[];
  /** Functions under a bare `@lazy` in which no constant qualifies. */
  readonly idle: t.Node[];
}

export function findLazyDeclarations(unit: Unit): LazyDeclarations {
  const { annotations, scopes } = unit;
  // By position, which copies keep: a function may carry both `@lazy` and `@lazy p`.
  const bare = new Set(annotations.all('lazy').flatMap(({ names, target }) => (names.length ? [] : [target.start])));
  const declarations: LazyDeclaration[] = [];
  const idle: t.Node[] = [];

  const search = (root: t.Node, everyConst: boolean): void =>
    walk(root, (node) => {
      if (node !== root && t.isFunction(node) && annotations.on(node, 'lazy') && bare.has(node.start)) {
        const before = declarations.length;
        search(node, true);
        if (declarations.length === before) idle.push(node);
        return false;
      }
      if (node.type !== 'VariableDeclaration') return true;
      for (const declarator of node.declarations) {
        search(declarator, everyConst);
        const written = annotations.on(declarator, 'lazy') ?? annotations.on(node, 'lazy');
        if (written) checkDeclaration(declarator, node, unit);
        const implied = !written && !declarator.extra?.[BY_NEED];
        if (!implied || (everyConst && qualifies(declarator, node)))
          declarations.push({ declarator, statement: node, implied });
      }
      return false;
    });

  const qualifies = (declarator: t.VariableDeclarator, statement: t.VariableDeclaration): boolean =>
    statement.kind === 'const' &&
    // Those that this pass made have no position.
    typeof declarator.start === 'number' &&
    !!statementListOf(scopes.parentOf(statement)) &&
    !!declarator.init &&
    !isReadyMade(declarator.init) &&
    !suspendsItsFunction(declarator);

  search(unit.program, false);
  return { declarations, idle };
}

const findExportedNames = ({ program }: Unit): Set<string> =>
  new Set(
    program.body.flatMap((statement) =>
      statement.type === 'ExportNamedDeclaration' && !statement.source && statement.exportKind !== 'type'
        ? statement.specifiers.flatMap((specifier) =>
            specifier.type === 'ExportSpecifier' ? specifier.local.name : [],
          )
        : [],
    ),
  );

function checkDeclaration(declarator: t.VariableDeclarator, statement: t.VariableDeclaration, unit: Unit): void {
  const parent = unit.scopes.parentOf(statement);
  const isListed = (name: string): boolean => parent === unit.program && unit.derived(findExportedNames).has(name);
  if (statement.kind !== 'const') {
    throw new SourceError(
      `@lazy needs a \`const\`, but this is declared with \`${statement.kind}\`. Use \`const\`, or remove the annotation.`,
      statement,
    );
  }
  if (t.isExportDeclaration(parent) || Object.keys(t.getBindingIdentifiers(declarator)).some(isListed)) {
    throw new SourceError(
      '@lazy cannot defer an export, because other modules read it directly. Export a function that returns the value instead.',
      declarator,
    );
  }
  if (!declarator.init) {
    throw new SourceError(
      '@lazy needs an initialiser to defer. Put it on a `const` that has one, or remove the annotation.',
      declarator,
    );
  }
  if (suspendsItsFunction(declarator)) {
    throw new SourceError(
      '@lazy cannot defer an initialiser that awaits or yields, because a read cannot wait. Move the `await` or `yield` to a declaration of its own, or defer the promise and await it where it is read.',
      declarator,
    );
  }
}
