import { t } from '../babel';
import type { Unit } from '../unit';
import { childKeys, slotsOf } from '../walk';
import { declare } from './literals';

interface Edit {
  readonly before: t.Statement[];
  readonly after: t.Statement[];
  instead?: () => t.Statement[];
}

/** The statements that a program, a block or a `case` holds. */
export function statementListOf(node: t.Node | undefined): t.Statement[] | undefined {
  switch (node?.type) {
    case 'Program':
    case 'BlockStatement':
    case 'StaticBlock':
    case 'TSModuleBlock':
      return node.body;
    case 'SwitchCase':
      return node.consequent;
    default:
      return undefined;
  }
}

/** Collects insertions and replacements, so that each list of statements is rebuilt once. */
export class StatementEdits {
  private readonly byParent = new Map<t.Node, Map<t.Node, Edit>>();

  constructor(private readonly unit: Unit) {}

  /** Inserts before the statement that holds `node`, outside its labels. An arrow's expression gets a block. */
  before(node: t.Node, ...statements: t.Statement[]): void {
    this.editOf(node).before.push(...statements);
  }

  after(node: t.Node, ...statements: t.Statement[]): void {
    this.editOf(node).after.push(...statements);
  }

  /** `build` runs at the commit, when the expressions inside the statement have their last form. */
  replace(statement: t.Statement, build: () => t.Statement[]): void {
    this.editOf(statement).instead = build;
  }

  commit(): void {
    for (const [parent, edits] of this.byParent) {
      const expand = (node: t.Statement, edit = edits.get(node)): t.Statement[] =>
        edit ? [...edit.before, ...(edit.instead?.() ?? [node]), ...edit.after] : [node];
      const list = statementListOf(parent);
      if (list) {
        for (const statement of list.splice(0).flatMap((node) => expand(node))) list.push(statement);
      } else if (parent.type === 'ArrowFunctionExpression' && parent.body.type !== 'BlockStatement') {
        parent.body = t.blockStatement(expand(t.returnStatement(parent.body), edits.get(parent)));
        parent.expression = false;
      } else {
        const slots = slotsOf(parent);
        for (const key of childKeys(parent)) {
          const child = slots[key] as t.Statement;
          if (edits.has(child)) slots[key] = t.blockStatement(expand(child));
        }
      }
      for (const [node, { instead }] of edits) this.unit.changed(parent, instead && node);
    }
    this.byParent.clear();
  }

  private editOf(node: t.Node): Edit {
    const holder = statementAround(node, this.unit);
    const parent = holder && this.unit.scopes.parentOf(holder);
    if (!holder || !parent) throw new Error(`no statement holds the ${node.type}`);
    // An arrow's expression may still be replaced, so its edit is filed under the arrow.
    const key = parent.type === 'ArrowFunctionExpression' ? parent : holder;
    const edits = this.byParent.get(parent) ?? new Map<t.Node, Edit>();
    const edit = edits.get(key) ?? { before: [], after: [] };
    this.byParent.set(parent, edits.set(key, edit));
    return edit;
  }
}

/** The whole statement, or arrow's expression, that holds a node. Parameters and class members have none. */
export function statementAround(node: t.Node, { scopes }: Unit): t.Node | undefined {
  for (let child = node, parent = scopes.parentOf(node); parent; child = parent, parent = scopes.parentOf(parent)) {
    if (parent.type === 'ArrowFunctionExpression' && parent.body === child && child.type !== 'BlockStatement')
      return child;
    if (t.isFunction(parent) || parent.type === 'ClassBody') return undefined;
    const isPart =
      parent.type === 'LabeledStatement' || t.isExportDeclaration(parent) || (t.isFor(parent) && parent.body !== child);
    if (t.isStatement(child) && !isPart) return child;
  }
  return undefined;
}

/** Declares another version of a named function beside it, where it can be called whenever the original can. */
export function declareVariant(original: t.Function, variant: t.Function, name: string, edits: StatementEdits): void {
  if (variant.type === 'FunctionDeclaration') edits.after(original, Object.assign(variant, { id: t.identifier(name) }));
  else edits.before(original, declare('const', t.identifier(name), variant as t.Expression));
}
