import { t } from '../babel';
import { walk } from '../walk';

export const hasUseStrict = (node: t.BlockStatement | t.Program): boolean =>
  node.directives.some((directive) => directive.value.value === 'use strict');

export const isAmbient = (node: t.Node): boolean => 'declare' in node && node.declare === true;

const TYPE_SYNTAX = new Set<string>([
  ...(t.FLIPPED_ALIAS_KEYS['TSType'] ?? []),
  ...(t.FLIPPED_ALIAS_KEYS['Flow'] ?? []).filter((type) => type !== 'TypeCastExpression' && !type.startsWith('Enum')),
  'TSTypeAnnotation',
  'TSTypeParameterDeclaration',
  'TSTypeParameterInstantiation',
  'TSInterfaceDeclaration',
  'TSTypeAliasDeclaration',
  'TSDeclareFunction',
  'TSDeclareMethod',
  'TSIndexSignature',
  'TSNamespaceExportDeclaration',
]);

/** Syntax that is erased, and so neither declares nor uses a variable. */
export function isTypeOnly(node: t.Node): boolean {
  if (TYPE_SYNTAX.has(node.type) || isAmbient(node)) return true;
  const kind = 'importKind' in node ? node.importKind : 'exportKind' in node ? node.exportKind : undefined;
  return kind === 'type' || kind === 'typeof';
}

export function typeNamesIn(type: t.Node): string[] {
  const names: string[] = [];
  walk(type, (node) => {
    if (node.type === 'Identifier') names.push(node.name);
  });
  return names;
}

export const hasModuleSyntax = (program: t.Program): boolean =>
  program.body.some((statement) => t.isImportOrExportDeclaration(statement));

/** Whether evaluating the module loads another one first, which could import it back. */
export const loadsModules = (program: t.Program): boolean =>
  program.body.some((statement) => 'source' in statement && statement.source && !isTypeOnly(statement));
