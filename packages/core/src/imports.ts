import { t } from './babel';
import type { Unit } from './unit';

/** The import declarations that bind a name which the file uses as a value. */
export function usedImports(unit: Unit): t.ImportDeclaration[] {
  unit.refresh();
  const isUsed = ({ local }: t.ImportDeclaration['specifiers'][number]): boolean => {
    const binding = unit.scopes.program.lookup(local.name);
    return binding !== undefined && (binding.references.length > 0 || binding.exported);
  };
  return unit.program.body.filter(
    (statement): statement is t.ImportDeclaration =>
      statement.type === 'ImportDeclaration' && statement.importKind !== 'type' && statement.specifiers.some(isUsed),
  );
}

// import { a } from './a';  →  import './a'; import { a } from './a';
// TypeScript drops an import that looks unused, and its side effects with it.
export function keepImportEffects(unit: Unit, usedBefore: readonly t.ImportDeclaration[]): void {
  if (usedBefore.length === 0 || !unit.isTypeScript) return;
  const orphans = new Set<t.Statement>(usedBefore);
  for (const declaration of usedImports(unit)) orphans.delete(declaration);
  if (orphans.size === 0) return;
  unit.program.body = unit.program.body.flatMap((statement) => {
    if (statement.type !== 'ImportDeclaration' || !orphans.has(statement)) return [statement];
    const bare = { ...t.cloneNode(statement), specifiers: [], trailingComments: null };
    statement.leadingComments = null;
    return [bare, statement];
  });
  unit.changed();
}
