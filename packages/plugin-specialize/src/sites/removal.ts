import { contains, statementListOf, survivingComments, t, typeNamesIn } from '@residuum/core';
import type { Binding, StatementEdits } from '@residuum/core';
import type { SourceModule } from '../world/source-module';

/** The statement that declares just this name. It stays if a type names it. */
function ownStatementOf({ declaration, namedInTypes, name }: Binding, main: SourceModule): t.Statement | undefined {
  const { scopes, unit } = main;
  const statement = declaration.type === 'VariableDeclarator' ? scopes.parentOf(declaration) : declaration;
  if (!t.isStatement(statement) || !statementListOf(scopes.parentOf(statement))) return undefined;
  if (t.isVariableDeclaration(statement) && statement.declarations.length > 1) return undefined;
  const namesIt = (node: t.Node): boolean => node.type === 'TSTypeQuery' && typeNamesIn(node).includes(name);
  return namedInTypes && contains(unit.program, namesIt) ? undefined : statement;
}

function removeStatement(statement: t.Statement, name: string, main: SourceModule, edits: StatementEdits): void {
  const list = statementListOf(main.scopes.parentOf(statement)) ?? [];
  const overloads = list.filter((node) => node.type === 'TSDeclareFunction' && node.id?.name === name);
  for (const node of [...overloads, statement]) {
    const licences = survivingComments(node);
    edits.replace(node, () =>
      licences.length > 0 ? [Object.assign(t.emptyStatement(), { leadingComments: licences })] : [],
    );
    // Babel would print its comments from the statement before.
    const previous = list[list.indexOf(node) - 1];
    if (previous?.trailingComments)
      previous.trailingComments = previous.trailingComments.filter(
        (comment) => comment.loc?.start.line === previous.loc?.end.line,
      );
  }
}

/** Takes out the declarations that nothing reaches. One that has to stay keeps those that it names. */
export function removeDeclarations(dead: readonly Binding[], main: SourceModule, edits: StatementEdits): void {
  const statements = new Map(dead.map((binding) => [binding, ownStatementOf(binding, main)]));
  const staying = new Set(dead.filter((binding) => !statements.get(binding)).map(({ declaration }) => declaration));
  const isNamed = ({ references }: Binding): boolean =>
    references.some(({ node }) => main.isInside(node, (ancestor) => staying.has(ancestor)));
  for (let size = 0; size < staying.size;) {
    size = staying.size;
    for (const binding of dead) if (isNamed(binding)) staying.add(binding.declaration);
  }
  for (const [{ declaration, name }, statement] of statements)
    if (statement && !staying.has(declaration)) removeStatement(statement, name, main, edits);
}
