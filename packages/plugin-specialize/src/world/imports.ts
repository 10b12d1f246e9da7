import { Declined, isTypeOnly, literalKey, memberName, SourceError, t, Unit, unwrap, walk } from '@residuum/core';
import type { Binding, ImportKind, LoadedModule, Reach } from '@residuum/core';
import { SourceModule } from './source-module';

/** What a file asks of another. `*` is the whole module. */
export interface Request {
  readonly source: string;
  readonly name: string;
  readonly kind: ImportKind;
}

/** The identifier, declaration or expression that another file exports. */
export interface Export {
  readonly module: SourceModule;
  readonly node: t.Node;
  readonly isCommonJs: boolean;
}

const nameOf = (node: t.Node): string => literalKey(node, false) ?? '';

function required(node: t.Node | null | undefined, { scopes }: SourceModule): string | undefined {
  const call = node && unwrap(node);
  const [source] =
    call?.type === 'CallExpression' && scopes.globalName(call.callee) === 'require' ? call.arguments : [];
  return source?.type === 'StringLiteral' ? source.value : undefined;
}

/** For an import, `const x = require('…')` or `const { x } = require('…')`. */
export function requestOf({ declaration, identifier, reassigned }: Binding, module: SourceModule): Request | undefined {
  const statement = module.scopes.parentOf(declaration);
  if (statement?.type === 'ImportDeclaration') {
    const name =
      declaration.type === 'ImportSpecifier'
        ? nameOf(declaration.imported)
        : declaration.type === 'ImportDefaultSpecifier'
          ? 'default'
          : '*';
    return { source: statement.source.value, name, kind: 'import' };
  }
  if (declaration.type !== 'VariableDeclarator' || reassigned) return undefined;
  const source = required(declaration.init, module);
  const property = module.scopes.parentOf(identifier);
  const isPicked = property?.type === 'ObjectProperty' && module.scopes.parentOf(property) === declaration.id;
  const name = declaration.id === identifier ? '*' : isPicked ? literalKey(property.key, property.computed) : undefined;
  return source === undefined || name === undefined ? undefined : { source, name, kind: 'require' };
}

const analysed = new WeakMap<LoadedModule, SourceModule>();
const dependencies = new WeakMap<LoadedModule, string[]>();

/** Past this many files, a cycle is assumed. */
const MOST_FILES = 2000;
const MOST_FORWARDS = 32;
/** Files that the loader cannot read, but that can import. */
const COMPONENT = /\.(vue|svelte|astro|mdx)$/;

const sourcesIn = ({ body }: t.Program): string[] =>
  body.flatMap((node) => ('source' in node && node.source && !isTypeOnly(node) ? node.source.value : []));

/** Follows imports, where the host lets a pass read other files. */
export class Imports {
  /** The files whose code was looked at. */
  readonly modules = new Set<SourceModule>();
  private cyclic: boolean | undefined;

  constructor(private readonly main: SourceModule) {
    this.modules.add(main);
  }

  /** `matters` can spare a file from being parsed. */
  resolve(
    from: SourceModule,
    request: Request,
    reach: Reach,
    matters: (source: string) => boolean = () => true,
    seen = new Set<SourceModule>(),
  ): Export | undefined {
    const loaded = this.main.unit.settings.modules?.load(request.source, from.path ?? '', request.kind, reach);
    if (!loaded || loaded.path === this.main.path || !matters(loaded.source)) return undefined;
    const module = this.analyse(loaded);
    if (!module || seen.has(module) || seen.size > MOST_FORWARDS) return undefined;
    const { program } = module.unit;
    if (program.sourceType === 'script' || !program.body.some((node) => t.isExportDeclaration(node))) {
      const node = commonJsExport(module, request.name === 'default' ? '*' : request.name);
      return node && { module, node, isCommonJs: true };
    }
    const name =
      request.name === '*' && request.kind === 'require' && loaded.path.endsWith('.json') ? 'default' : request.name;
    const forward = (next: Request): Export | undefined =>
      this.resolve(module, next, reach, matters, new Set(seen).add(module));
    const found = moduleExport(program, name);
    if (found && 'source' in found && 'name' in found) return forward(found);
    const binding = found && module.scopes.bindingOf(found);
    const inner = binding?.kind === 'import' ? requestOf(binding, module) : undefined;
    if (found) return inner ? forward(inner) : { module, node: found, isCommonJs: false };
    const stars =
      name === 'default' || name === '*' ? [] : program.body.filter((node) => node.type === 'ExportAllDeclaration');
    return stars.map(({ source }) => forward({ source: source.value, name, kind: 'import' })).find(Boolean);
  }

  /** Whether an import may lead back here, so that this file's functions can run before its body or its imports'. */
  get mayRunEarly(): boolean {
    return (this.cyclic ??= this.findCycle());
  }

  private findCycle(): boolean {
    const loader = this.main.unit.settings.modules;
    const pending = new Map([[this.main.path ?? '', sourcesIn(this.main.unit.program)]]);
    for (const [path, sources] of pending) {
      for (const source of sources) {
        if (!loader || COMPONENT.test(source) || pending.size > MOST_FILES) return true;
        const loaded = loader.load(source, path, 'import', 'project');
        if (!loaded) continue;
        const next =
          dependencies.get(loaded) ??
          readable(() => (/\b(import|from)\b/.test(loaded.source) ? sourcesIn(loaded.ast.program) : []));
        if (!next || loaded.path === this.main.path) return true;
        dependencies.set(loaded, next);
        if (!pending.has(loaded.path)) pending.set(loaded.path, next);
      }
    }
    return false;
  }

  private analyse(loaded: LoadedModule): SourceModule | undefined {
    const module =
      analysed.get(loaded) ??
      readable(() => new SourceModule(new Unit(loaded.ast, { filename: loaded.path }), loaded.path));
    if (module) analysed.set(loaded, module);
    if (module) this.modules.add(module);
    return module;
  }
}

/** A fault in another file is reported when that file is built. */
function readable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Declined || error instanceof SourceError) return undefined;
    throw error;
  }
}

function moduleExport({ body }: t.Program, name: string): t.Node | Request | undefined {
  for (const statement of body) {
    if (isTypeOnly(statement)) continue;
    if (statement.type === 'ExportDefaultDeclaration' && name === 'default' && !isTypeOnly(statement.declaration)) {
      const { declaration } = statement;
      return (t.isDeclaration(declaration) && 'id' in declaration && declaration.id) || declaration;
    }
    if (statement.type !== 'ExportNamedDeclaration') continue;
    const { declaration, specifiers, source } = statement;
    const declared =
      declaration &&
      !isTypeOnly(declaration) &&
      (declaration.type === 'TSEnumDeclaration'
        ? { [declaration.id.name]: declaration.id }
        : t.getOuterBindingIdentifiers(declaration));
    if (declared && Object.hasOwn(declared, name)) return declared[name];
    const specifier = specifiers.find((each) => nameOf(each.exported) === name && !isTypeOnly(each));
    const local = specifier?.type === 'ExportSpecifier' ? specifier.local : undefined;
    if (specifier) return source ? { source: source.value, name: local ? nameOf(local) : '*', kind: 'import' } : local;
  }
  return undefined;
}

/** The value of the only assignment to an export, in CommonJS or inside a UMD wrapper. */
function commonJsExport({ unit, scopes }: SourceModule, name: string): t.Node | undefined {
  const isWhole = (node: t.Node): boolean =>
    node.type === 'MemberExpression' && scopes.globalName(node.object) === 'module' && memberName(node) === 'exports';
  const [wholes, parts]: [t.Node[], t.Node[]] = [[], []];
  walk(unit.program, (node) => {
    if (node.type !== 'AssignmentExpression' || node.left.type !== 'MemberExpression') return;
    const { object } = node.left;
    if (isWhole(node.left)) wholes.push(node.right);
    else if ((isWhole(object) || scopes.globalName(object) === 'exports') && memberName(node.left) === name)
      parts.push(node.right);
  });
  const [whole] = wholes;
  if (name !== '*' && wholes.length === 1 && whole?.type === 'ObjectExpression' && parts.length === 0) {
    const members = whole.properties.filter(
      (member) => member.type === 'SpreadElement' || (literalKey(member.key, member.computed) ?? name) === name,
    );
    return members.length === 1 && members[0]?.type === 'ObjectProperty' ? members[0].value : undefined;
  }
  const values = name === '*' ? wholes : wholes.length === 0 ? parts : [];
  return values.length === 1 ? values[0] : undefined;
}
