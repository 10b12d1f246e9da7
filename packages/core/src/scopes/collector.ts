import type { t } from '../babel';
import { forEachChild, isWrapper } from '../walk';
import type { Scope, ScopeKind } from './model';
import { Recorder } from './recorder';
import type { Records } from './records';
import { hasUseStrict, isAmbient, isTypeOnly, typeNamesIn } from './syntax';

type Declare = (identifier: t.Identifier) => void;

/** One walk, in evaluation order, that records parents, scopes, declarations and uses. */
export class Collector extends Recorder {
  collect(program: t.Program): Records {
    this.statements(program.body, program);
    return this.records;
  }

  private branch(node: t.Node | null | undefined, parent: t.Node): void {
    const depth = this.open.length;
    if (node) this.visit(node, parent);
    this.closeBranch(depth);
  }

  private statements(body: t.Statement[], parent: t.Node): void {
    const depth = this.open.length;
    for (const statement of body) this.visit(statement, parent);
    this.closeBranch(depth, parent.type === 'SwitchCase' ? undefined : this.scope);
  }

  private optional(node: t.Node | null | undefined, parent: t.Node): void {
    if (node) this.visit(node, parent);
  }

  private list(nodes: readonly (t.Node | null)[] | null | undefined, parent: t.Node): void {
    if (nodes) for (const node of nodes) if (node) this.visit(node, parent);
  }

  private types(node: t.Node | null | undefined): void {
    if (node)
      for (const name of typeNamesIn(node)) this.records.typeNames.push({ name, scope: this.scope, order: this.order });
  }

  private pattern(node: t.Node, parent: t.Node, declare: Declare): void {
    this.parents.set(node, parent);
    const { decorators, typeAnnotation } = node as t.Identifier;
    this.list(decorators, node);
    this.types(typeAnnotation);
    switch (node.type) {
      case 'Identifier':
        return declare(node);
      case 'AssignmentPattern':
        this.visit(node.right, node);
        return this.pattern(node.left, node, declare);
      case 'RestElement':
        return this.pattern(node.argument, node, declare);
      case 'TSParameterProperty':
        return this.pattern(node.parameter, node, declare);
      case 'ArrayPattern':
        for (const element of node.elements) if (element) this.pattern(element, node, declare);
        return;
      case 'ObjectPattern':
        for (const property of node.properties) this.pattern(property, node, declare);
        return;
      case 'ObjectProperty':
        this.key(node);
        return this.pattern(node.value, node, declare);
      default:
        return isWrapper(node) ? this.pattern(node.expression, node, declare) : this.visit(node, parent);
    }
  }

  private readonly write: Declare = (identifier) => this.use(identifier, false, true);
  private readonly update: Declare = (identifier) => this.use(identifier, true, true);

  private key(node: t.Node & { key: t.Node; computed?: boolean }): void {
    if (node.computed) this.visit(node.key, node);
  }

  private fn(node: t.Function): void {
    const named = node.type === 'FunctionExpression' ? node.id : undefined;
    if (named) this.declare(named, 'self', node, this.enter('name', named));
    if (!this.adopt(node)) this.insideOf(node);
    if (named) this.leave();
  }

  private insideOf(node: t.Function): void {
    const { body } = node;
    const depth = this.open.length;
    const scope = this.enter('function', node, body.type === 'BlockStatement' && hasUseStrict(body));
    this.types(node.returnType);
    this.types(node.typeParameters);
    for (const param of node.params) this.pattern(param, node, (id) => void this.declare(id, 'param', node));
    this.closeBranch(depth, scope);
    if (body.type === 'BlockStatement') this.block('body', body, node);
    else this.visit(body, node);
    this.leave();
  }

  private block(kind: ScopeKind, node: t.BlockStatement | t.TSModuleBlock | t.StaticBlock, parent: t.Node): Scope {
    this.parents.set(node, parent);
    const scope = this.enter(kind, node);
    this.statements(node.body, node);
    this.leave();
    return scope;
  }

  private class(node: t.Class): void {
    this.list(node.decorators, node);
    const scope = this.enter('name', node, true);
    this.optional(node.superClass, node);
    this.types(node.superTypeParameters);
    this.types(node.typeParameters);
    this.visit(node.body, node);
    const depth = this.open.length;
    // Counting the name as set only after the body errs on the safe side.
    if (node.id && node.type === 'ClassExpression') this.declare(node.id, 'class', node);
    this.closeBranch(depth, scope);
    this.leave();
    if (node.id && node.type === 'ClassDeclaration') this.declare(node.id, 'class', node);
  }

  private variables(node: t.VariableDeclaration, parent: t.Node): void {
    const kind = node.kind === 'var' || node.kind === 'let' || node.kind === 'const' ? node.kind : 'using';
    const scope = kind === 'var' ? this.varScope() : this.scope;
    const eachPass = (parent.type === 'ForInStatement' || parent.type === 'ForOfStatement') && parent.left === node;
    for (const declarator of node.declarations) {
      this.parents.set(declarator, node);
      this.optional(declarator.init, declarator);
      this.pattern(declarator.id, declarator, (id) => {
        const binding = this.declare(id, kind, declarator, scope);
        if (kind === 'var' && eachPass) binding.reassigned = true;
      });
    }
  }

  private loop(node: t.For): void {
    const scope = this.enter('block', node);
    const depth = this.open.length;
    if (node.type === 'ForStatement') {
      this.optional(node.init, node);
      this.optional(node.test, node);
      this.branch(node.body, node);
      this.optional(node.update, node);
    } else {
      this.visit(node.right, node);
      if (node.left.type === 'VariableDeclaration') this.visit(node.left, node);
      else this.pattern(node.left, node, this.write);
      this.branch(node.body, node);
    }
    this.closeBranch(depth, scope);
    this.leave();
  }

  private call(node: t.CallExpression | t.OptionalCallExpression | t.NewExpression): void {
    if (node.type !== 'NewExpression') this.records.calls.push({ node, order: this.order });
    let callee: t.Node = node.callee;
    while (isWrapper(callee)) callee = callee.expression;
    if (node.type === 'CallExpression' && callee.type === 'Identifier' && callee.name === 'eval') {
      if (!this.scope.strict) this.varScope().dynamic = true;
      this.thisScope().usesThis = this.thisScope().usesArguments = true;
      for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) scope.seenByEval = true;
    }
    this.visit(node.callee, node);
    this.types(node.typeParameters ?? node.typeArguments);
    this.list(node.arguments, node);
  }

  private jsxName(node: t.Node, parent: t.Node): void {
    this.parents.set(node, parent);
    if (node.type === 'JSXMemberExpression') return this.jsxName(node.object, node);
    if (node.type !== 'JSXIdentifier') return;
    if (node.name === 'this') this.thisScope().usesThis = true;
    else if (parent.type === 'JSXMemberExpression' || !/^[a-z]/.test(node.name)) this.use(node, true, false);
  }

  private readonly visit = (node: t.Node, parent: t.Node): void => {
    this.parents.set(node, parent);
    switch (node.type) {
      case 'Identifier':
        if (node.name === 'arguments') this.thisScope().usesArguments = true;
        return this.use(node, true, false);
      case 'StringLiteral':
      case 'NumericLiteral':
      case 'BooleanLiteral':
      case 'NullLiteral':
      case 'BreakStatement':
      case 'ContinueStatement':
      case 'PrivateName':
      case 'JSXClosingElement':
      case 'ExportAllDeclaration':
        return;
      case 'MemberExpression':
      case 'OptionalMemberExpression':
        this.visit(node.object, node);
        return node.computed ? this.visit(node.property, node) : undefined;
      case 'CallExpression':
      case 'OptionalCallExpression':
      case 'NewExpression':
        return this.call(node);
      case 'BinaryExpression':
      case 'LogicalExpression':
        this.visit(node.left, node);
        return this.visit(node.right, node);
      case 'ExpressionStatement':
        return this.visit(node.expression, node);
      case 'ReturnStatement':
      case 'UnaryExpression':
        return this.optional(node.argument, node);
      case 'ConditionalExpression':
      case 'ObjectExpression':
      case 'ArrayExpression':
        return forEachChild(node, this.visit);
      case 'TaggedTemplateExpression':
        this.records.calls.push({ node, order: this.order });
        return forEachChild(node, this.visit);
      case 'ThisExpression':
      case 'Super':
      case 'MetaProperty':
        if (node.type !== 'MetaProperty' || node.meta.name === 'new') this.thisScope().usesThis = true;
        return;
      case 'AssignmentExpression':
        return this.assignment(node);
      case 'UpdateExpression':
        return this.pattern(node.argument, node, this.update);
      case 'VariableDeclaration':
        return isAmbient(node) ? undefined : this.variables(node, parent);
      case 'BlockStatement':
        return void this.block('block', node, parent);
      case 'IfStatement':
        this.visit(node.test, node);
        this.branch(node.consequent, node);
        return this.branch(node.alternate, node);
      case 'WhileStatement':
        this.visit(node.test, node);
        return this.branch(node.body, node);
      case 'DoWhileStatement':
        this.branch(node.body, node);
        return this.visit(node.test, node);
      case 'LabeledStatement':
        return this.branch(node.body, node);
      case 'ForStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
        return this.loop(node);
      case 'SwitchStatement':
        this.visit(node.discriminant, node);
        this.enter('block', node);
        this.list(node.cases, node);
        return this.leave();
      case 'SwitchCase':
        this.optional(node.test, node);
        return this.statements(node.consequent, node);
      case 'CatchClause':
        return this.catchClause(node);
      case 'WithStatement':
        this.visit(node.object, node);
        this.enter('block', node).dynamic = true;
        this.branch(node.body, node);
        return this.leave();
      case 'FunctionDeclaration':
        if (node.id) this.functionName(node.id, node, parent);
        return this.fn(node);
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        return this.fn(node);
      case 'ObjectMethod':
      case 'ClassMethod':
      case 'ClassPrivateMethod':
        this.list(node.decorators, node);
        this.key(node);
        return this.fn(node);
      case 'ObjectProperty':
        this.key(node);
        return this.visit(node.value, node);
      case 'ClassDeclaration':
      case 'ClassExpression':
        return isAmbient(node) ? undefined : this.class(node);
      case 'ClassProperty':
      case 'ClassPrivateProperty':
      case 'ClassAccessorProperty':
        this.list(node.decorators, node);
        this.key(node);
        this.types(node.typeAnnotation);
        if (node.value) this.field(node.value, node);
        return;
      case 'StaticBlock':
        this.enter('function', node);
        this.statements(node.body, node);
        return this.leave();
      case 'JSXOpeningElement':
        this.records.hasJsx = true;
        this.jsxName(node.name, node);
        return this.list(node.attributes, node);
      case 'JSXOpeningFragment':
        this.records.hasJsx = true;
        return;
      default:
        return this.moduleOrTypeScript(node);
    }
  };

  private catchClause(node: t.CatchClause): void {
    const depth = this.open.length;
    const scope = this.enter('block', node);
    if (node.param) this.pattern(node.param, node, (id) => void this.declare(id, 'catch', node));
    this.closeBranch(depth, scope);
    this.visit(node.body, node);
    this.leave();
  }

  private assignment(node: t.AssignmentExpression): void {
    if (node.operator === '=' && node.left.type === 'Identifier') {
      this.visit(node.right, node);
      return this.pattern(node.left, node, this.write);
    }
    this.pattern(node.left, node, node.operator === '=' ? this.write : this.update);
    this.visit(node.right, node);
  }

  /** The scope is filed under the field, because the value may be a function with its own. */
  private field(value: t.Node, field: t.Node): void {
    this.enter('function', field);
    this.visit(value, field);
    this.leave();
  }

  private functionName(id: t.Identifier, node: t.FunctionDeclaration, parent: t.Node): void {
    const binding = this.declare(id, 'function', node);
    const nested = this.scope.kind === 'block' || parent.type === 'IfStatement';
    if (nested && !this.scope.strict) this.records.blockFunctions.push(binding);
  }

  private moduleOrTypeScript(node: t.Node): void {
    if (isTypeOnly(node)) return this.types(node);
    switch (node.type) {
      case 'ImportDeclaration':
        for (const specifier of node.specifiers) {
          this.parents.set(specifier, node);
          if (!isTypeOnly(specifier)) this.declare(specifier.local, 'import', specifier);
        }
        return;
      case 'ExportNamedDeclaration':
        this.optional(node.declaration, node);
        return node.source ? undefined : this.list(node.specifiers, node);
      case 'ExportSpecifier':
        return this.visit(node.local, node);
      case 'TSImportEqualsDeclaration':
        this.declare(node.id, 'import', node).opaque = true;
        return this.visit(node.moduleReference, node);
      case 'TSQualifiedName':
        return this.visit(node.left, node);
      case 'TSEnumDeclaration':
        return this.enum(node);
      case 'TSModuleDeclaration':
        return this.namespace(node);
      default:
        return forEachChild(node, this.visit);
    }
  }

  private enum(node: t.TSEnumDeclaration): void {
    this.declare(node.id, 'enum', node);
    // Members are in scope in each other's initialisers, and in those of a merged declaration.
    this.enter('block', node).dynamic = true;
    for (const member of node.body?.members ?? node.members) {
      this.parents.set(member, node);
      this.optional(member.initializer, member);
    }
    this.leave();
  }

  private namespace(node: t.TSModuleDeclaration): void {
    let id: t.Node = node.id;
    while (id.type !== 'Identifier' && 'left' in id) id = id.left as t.Node;
    if (id.type === 'Identifier') this.declare(id, 'namespace', node).opaque = true;
    // What a namespace exports are properties, which merged declarations see by their bare names.
    this.enter('block', node).dynamic = true;
    if (node.body?.type === 'TSModuleBlock') this.block('body', node.body, node);
    else this.optional(node.body, node);
    this.leave();
  }
}
