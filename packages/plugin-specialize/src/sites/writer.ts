import { createHash } from 'node:crypto';
import * as core from '@residuum/core';
import { assign, literal, StatementEdits, t, unwrap, walk, type Binding, type Call } from '@residuum/core';
import type { Variable } from '../machine/residual';
import { nameVariables } from '../tidy/naming';
import type { Imports } from '../world/imports';
import type { SourceModule } from '../world/source-module';
import { declareOriginal } from './methods';
import type { Plan } from './plan';
import { removeDeclarations } from './removal';

const id = t.identifier;

/** Equal for two plans whose code differs only in its numbering. */
function fingerprintOf({ draft, needsStrict }: Plan): string {
  const numbers = new Map<string, number>();
  const text = JSON.stringify([needsStrict, draft.root], (key, value: unknown) => {
    if (/^(loc|start|end|extra|range)$|Comments$/.test(key)) return undefined;
    if (typeof value === 'bigint') return String(value);
    const closure = t.isNode(value) ? draft.residual.closures.get(value) : undefined;
    if (closure) return { ...closure, ...(value as object) };
    if (key !== 'name' || typeof value !== 'string' || !value.includes('%')) return value;
    const variable = draft.residual.variableOf({ type: 'Identifier', name: value });
    if (variable?.kind === 'outer' || variable?.kind === 'global') return variable.hint;
    if (!numbers.has(value)) numbers.set(value, numbers.size);
    return numbers.get(value);
  });
  return createHash('sha256').update(text).digest('hex');
}

// validate(ORDER_SCHEMA, x)  →  validate$orderSchema
function nameFor({ functionName, staticArguments: [first] }: Plan): string {
  const node = first?.node && unwrap(first.node);
  const text =
    node?.type === 'Identifier'
      ? node.name
      : node?.type === 'StringLiteral'
        ? node.value
        : node?.type === 'NumericLiteral'
          ? String(node.value)
          : '';
  const words = (text === text.toUpperCase() ? text.toLowerCase() : text).split(/[^\p{L}\d]+/u).filter(Boolean);
  const isTelling = words.length > 0 && words.length <= 3 && !/[%{<]/.test(text);
  const suffix = words
    .map((word, index) => (index === 0 ? word : word.replace(/^./, (letter) => letter.toUpperCase())))
    .join('');
  return `${functionName}$${isTelling ? suffix : first?.name}`;
}

/** Puts residual functions into the file, and points the calls at them. */
export class Writer {
  private readonly edits: StatementEdits;
  private readonly written = new Map<core.Scope, Map<string, string>>();
  private readonly keptMethods = new Set<t.Node>();
  private readonly globals: Set<string>;
  private readonly replacements: [Call, t.Expression][] = [];

  constructor(
    private readonly main: SourceModule,
    private readonly imports: Imports,
  ) {
    this.edits = new StatementEdits(main.unit);
    this.globals = new Set(main.scopes.globals.keys());
  }

  rewrite(call: Call, plan: Plan): core.Outcome {
    const { unit } = this.main;
    const removed = [t.cloneNode(call)];
    this.eraseAnnotations(call, plan);
    if (plan.constant) {
      this.replacements.push([call, core.locatedAt(call, plan.constant)]);
      return { result: 'evaluated at build time', removed, added: [plan.constant] };
    }
    const added: t.Node[] = [call];
    const name = this.nameOf(plan, added);
    if (plan.method && !this.keptMethods.has(plan.fn)) {
      this.keptMethods.add(plan.fn);
      this.edits.after(plan.method.owner.declaration, declareOriginal(plan.method, this.main));
    }
    const passed = plan.passed.map((part) => ('node' in part ? part.node : id(part.guard.name)));
    Object.assign(call, {
      callee: core.locatedAt(call.callee, id(name)),
      arguments: [...plan.lifted.map((binding) => id(binding.name)), ...passed, ...plan.spread],
    });
    Object.assign(
      call,
      { typeParameters: undefined, typeArguments: undefined },
      call.type === 'OptionalCallExpression' && { optional: true },
    );
    unit.changed();
    return {
      result: `specialised on ${[...new Set(plan.staticArguments.map((argument) => `\`${argument.name}\``))].join(', ')} as \`${name}\``,
      removed,
      added,
    };
  }

  remove(dead: readonly Binding[]): void {
    removeDeclarations(dead, this.main, this.edits);
  }

  commit(): void {
    for (const [call, value] of this.replacements) {
      // A string alone in a statement could become a directive.
      const isStatement = t.isExpressionStatement(this.main.scopes.parentOf(call));
      this.main.unit.replace(call, isStatement ? literal(undefined) : value);
    }
    this.edits.commit();
  }

  /** A fault that leaves a name undeclared must strike here, and not in the user's program. */
  checkNames(): void {
    const { unit } = this.main;
    unit.refresh();
    for (const name of unit.scopes.globals.keys()) {
      if (!this.globals.has(name) && !core.STANDARD_GLOBALS.has(name)) throw new Error(`\`${name}\` is not declared`);
    }
  }

  private eraseAnnotations(call: Call, { passed, spread }: Plan): void {
    const kept = new Set([...spread, ...passed.flatMap((part) => ('node' in part ? part.node : []))]);
    const { annotations } = this.main;
    walk(call, (node) => {
      for (const annotation of [
        annotations.on(node, 'static'),
        kept.has(node) ? undefined : annotations.on(node, 'specialize'),
      ]) {
        if (!annotation) continue;
        annotations.erase(annotation);
        if (!/^[\s*]*\w+\s*$/.test(annotation.comment.value)) continue;
        for (const holder of this.main.ancestors(node))
          holder.leadingComments &&= holder.leadingComments.filter((comment) => comment !== annotation.comment);
      }
      return !kept.has(node);
    });
  }

  private nameOf(plan: Plan, added: t.Node[]): string {
    const { scopes, unit } = this.main;
    const scope = scopes.scopeAt(plan.anchor);
    const fingerprint = fingerprintOf(plan);
    const shared = (scope === scopes.program && this.written.get(scope)) || new Map<string, string>();
    this.written.set(scope, shared);
    const known = shared.get(fingerprint);
    if (known) return known;
    // Scripts share one global scope, where another file may declare the same name.
    const name = unit.names.fresh(
      this.isScript ? `${nameFor(plan).slice(0, 30)}$${fingerprint.slice(0, 6)}` : nameFor(plan),
    );
    shared.set(fingerprint, name);
    added.push(...this.declare(plan, name));
    return name;
  }

  private get isScript(): boolean {
    const { unit, scopes } = this.main;
    return (
      unit.program.sourceType === 'script' &&
      [...(scopes.program.bindings?.values() ?? [])].every(({ exported }) => exported)
    );
  }

  private declare(plan: Plan, name: string): t.Statement[] {
    const { draft, entry, anchor } = plan;
    const { unit } = this.main;
    const given = new Map<Variable, string>();
    const functions = draft.root.body.filter((node) => node.type === 'FunctionDeclaration');
    let tables: t.Statement[] = draft.root.body.filter((node) => node.type !== 'FunctionDeclaration');
    for (const node of draft.root.body) {
      for (const variable of draft.boundBy(t.isFunctionDeclaration(node) ? (node.id ?? node) : node))
        given.set(variable, node === entry ? name : unit.names.fresh(`${name.slice(0, 28)}$${variable.hint}`));
    }
    for (const { kind, hint } of draft.outerVariables()) if (kind === 'global') this.globals.add(hint);
    nameVariables(draft, given);
    if (tables.length > 0 && (this.isScript || this.mayRunEarly(plan))) tables = this.onFirstCall(tables, entry, name);
    if (plan.needsStrict)
      for (const fn of functions) fn.body.directives.push(t.directive(t.directiveLiteral('use strict')));
    this.edits.before(unit.program.body.find((node) => !t.isImportDeclaration(node)) ?? anchor, ...tables);
    this.edits.before(anchor, ...functions);
    return [...tables, ...functions];
  }

  private mayRunEarly({ moment }: Plan): boolean {
    const { scopes } = this.main;
    const top = {
      kind: 'const',
      scope: scopes.program,
      initializedFrom: scopes.program.start,
      initializedUntil: Infinity,
    } as Binding;
    return !scopes.hasRun(top, moment) && this.imports.mayRunEarly;
  }

  // var table, ready; function setUp() { table = […]; ready = true; }
  private onFirstCall(tables: readonly t.Statement[], entry: t.FunctionDeclaration, name: string): t.Statement[] {
    const { names } = this.main.unit;
    const [ready, setUp] = [names.fresh(`${name}$ready`), names.fresh(`${name}$setUp`)];
    const declarators = tables.flatMap((node) => (t.isVariableDeclaration(node) ? node.declarations : []));
    const variables = [...declarators.map((declarator) => (declarator.id as t.Identifier).name), ready];
    const body = declarators.flatMap((declarator) =>
      declarator.init ? assign(declarator.id as t.Identifier, declarator.init) : [],
    );
    entry.body.body.unshift(
      t.ifStatement(t.unaryExpression('!', id(ready)), t.expressionStatement(t.callExpression(id(setUp), []))),
    );
    return [
      t.variableDeclaration(
        'var',
        variables.map((variable) => t.variableDeclarator(id(variable))),
      ),
      t.functionDeclaration(id(setUp), [], t.blockStatement([...body, assign(id(ready), literal(true))])),
    ];
  }
}
