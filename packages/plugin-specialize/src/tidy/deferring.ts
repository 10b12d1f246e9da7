import { copyTree, forEachChild, NONE, NUMBER, STRING, t } from '@residuum/core';
import type { Variable } from '../machine/residual';
import type { Draft } from './draft';
import { replaceChild } from './inline';
import { isText } from './strings';

const MAX_COPIES = 32;

/** Code that runs under some condition, repeatedly or later. */
interface Region {
  readonly isArm: boolean;
  readonly node: t.Node;
  readonly outer: Region | undefined;
}

interface Use {
  readonly node: t.Node;
  readonly parent: t.Node;
  readonly region: Region | undefined;
}

interface Text {
  readonly variable: Variable;
  readonly definition: t.AssignmentExpression;
  readonly region: Region | undefined;
}

const operandsOf = (node: t.Node): t.Node[] =>
  t.isBinaryExpression(node, { operator: '+' })
    ? [node.left, node.right]
    : t.isTemplateLiteral(node)
      ? node.expressions
      : [];

function regionOf(node: t.Node, parent: t.Node, outer: Region | undefined): Region | undefined {
  const isArm = node.type === 'SwitchCase' || (parent.type === 'IfStatement' && node !== parent.test);
  return isArm || t.isFunction(parent) || t.isLoop(parent) ? { isArm, node: parent, outer } : outer;
}

/** Whether each use is in an arm of its own, and some way through the code meets none. */
function isRarelyNeeded({ region: home }: Text, uses: readonly Use[]): boolean {
  const branches = new Set(uses.map(({ region }) => region?.node));
  const arms = new Set(uses.map(({ region }) => region));
  return (
    uses.length <= MAX_COPIES &&
    branches.size === uses.length &&
    uses.every(({ region, parent }) => {
      // A move ends a loop's pass or keeps a value for a closure, and an operand may change after it.
      if (region === home || !region?.isArm || parent.type === 'AssignmentExpression') return false;
      for (let at = region.outer; at !== home; at = at.outer) {
        if (!at || arms.has(at)) return false;
      }
      return true;
    })
  );
}

class Deferrer {
  private readonly texts: Text[] = [];
  private readonly uses = new Map<Variable, Use[]>();
  /** The operands of definitions that were copied to their uses. */
  private readonly moved = new Set<t.Node>();

  constructor(private readonly draft: Draft) {}

  run(): void {
    this.collect(this.draft.root, undefined);
    // Backwards, since a text that moves takes the uses of its own parts along.
    for (const text of this.texts.reverse()) {
      const uses = (this.uses.get(text.variable) ?? []).filter(({ node }) => !this.moved.has(node));
      if (uses.length > 0 && isRarelyNeeded(text, uses)) this.defer(text, uses);
    }
  }

  private collect(parent: t.Node, outer: Region | undefined): void {
    const { variable, node: definition } = this.draft.definition(parent) ?? {};
    if (variable?.kind === 'temporary' && definition && operandsOf(definition.right).length > 0) {
      if (isText(this.draft, definition.right)) this.texts.push({ variable, definition, region: outer });
    }
    forEachChild(parent, (node) => {
      const region = regionOf(node, parent, outer);
      if (parent.type !== 'AssignmentExpression' || parent.left !== node) this.note({ node, parent, region });
      this.collect(node, region);
    });
  }

  private note(use: Use): void {
    const variable = this.draft.residual.variableOf(use.node);
    if (variable && !this.uses.get(variable)?.push(use)) this.uses.set(variable, [use]);
  }

  private defer({ variable, definition }: Text, uses: readonly Use[]): void {
    const { draft } = this;
    const { residual } = draft;
    const value = definition.right;
    const isSteady = (node: t.Node): boolean => {
      const operand = residual.variableOf(node);
      return operand
        ? operand.stable || operand.kind === 'carried'
        : t.isStringLiteral(node) || t.isNumericLiteral(node);
    };
    if (!operandsOf(value).every(isSteady) || draft.of(variable).definitions !== 1) return;
    if (draft.ownEffects(value) !== NONE && !this.convertAhead(variable, definition)) return;
    for (const operand of operandsOf(value)) this.moved.add(operand);
    for (const { node, parent, region } of uses) {
      const copy = residual.pure(copyTree(value), STRING);
      replaceChild(parent, node, copy);
      for (const operand of operandsOf(copy)) this.note({ node: operand, parent: copy, region });
    }
  }

  // t = `${x}`  →  t = typeof x === 'number' ? x : `${x}`, and then `${t}` runs no code.
  private convertAhead(variable: Variable, definition: t.AssignmentExpression): boolean {
    const { draft } = this;
    const { residual } = draft;
    const value = definition.right;
    const [unknown, other] = operandsOf(value).filter((operand) => !isText(draft, operand));
    if (unknown?.type !== 'Identifier' || other) return false;
    const conversion = t.isTemplateLiteral(value)
      ? copyTree(value)
      : t.binaryExpression('+', t.stringLiteral(''), copyTree(unknown));
    residual.effects.set(Object.assign(conversion, { loc: value.loc }), draft.ownEffects(value));
    const test = t.binaryExpression('===', t.unaryExpression('typeof', copyTree(unknown)), t.stringLiteral('number'));
    definition.right = t.conditionalExpression(test, copyTree(unknown), conversion);
    replaceChild(value, unknown, copyTree(definition.left));
    Object.assign(variable, { type: NUMBER | STRING, hint: 'key' });
    return true;
  }
}

// path = `lines[${i}]`; if (bad) fail(path + '.id');  →  if (bad) fail(`lines[${i}].id`);
// It runs on code that is still one operation to a statement.
export const deferTexts = (draft: Draft): void => new Deferrer(draft).run();
