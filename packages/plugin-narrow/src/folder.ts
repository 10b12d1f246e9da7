import { mustSurvive, survivingComments, t } from '@residuum/core';
import type { FunctionFacts, Refusal, Type, Unit } from '@residuum/core';

/** What the place of an expression asks of it. A `reference` is a callee, a tag or the operand of `delete` or `typeof`. */
export type Use = 'value' | 'test' | 'effect' | 'reference';

/**
 * The state of one walk over a file. Edits wait until the walk is over, so every question is about the
 * program as it was analysed, and an internal error leaves the file as written.
 */
export class Folder {
  /** The function, class field, static block or program that the walk is in. */
  owner: t.Node;
  /** The tests of the `if` statements and conditionals around the walk, innermost last. */
  guards: t.Node[] = [];
  /** Declarations of helpers whose calls are all inlined. */
  readonly inlined = new Set<t.Node>();
  /** How many places have been folded. */
  count = 0;
  private readonly edits: (() => void)[] = [];
  private readonly places = new Set<t.Node>();
  private latest: { readonly owner: t.Node; readonly facts: FunctionFacts } | undefined;
  private readonly hasLicences: boolean;

  constructor(readonly unit: Unit) {
    this.owner = unit.program;
    this.hasLicences = unit.file.comments?.some(mustSurvive) ?? false;
  }

  get facts(): FunctionFacts {
    const { owner, unit } = this;
    if (this.latest?.owner !== owner) this.latest = { owner, facts: unit.flow.factsIn(unit.scopes.scopeOf(owner)) };
    return this.latest.facts;
  }

  typeOf(expression: t.Node): Type {
    return this.facts.valueOf(expression).type;
  }

  later(edit: () => void, places: readonly t.Node[] = [this.owner]): void {
    this.edits.push(edit);
    for (const place of places) this.places.add(place);
  }

  record(node: t.Node, result: string, added: readonly t.Node[], removed: readonly t.Node[] = [node]): void {
    this.count++;
    this.later(() => this.unit.applied({ pass: 'narrow', node }, { result, removed, added }));
  }

  decline(node: t.Node, refusal: Refusal): void {
    this.later(() => this.unit.declined({ pass: 'narrow', node }, refusal));
  }

  /** Moves the licence comments of replaced code to what stands for it. Babel prints each comment once. */
  keepLicences(from: readonly t.Node[], heir: () => t.Node): void {
    const comments = this.hasLicences ? from.flatMap(survivingComments) : [];
    if (comments.length === 0) return;
    const node = heir();
    this.later(() => {
      const own = new Set(survivingComments(node));
      t.addComments(
        node,
        'leading',
        [...new Set(comments)].filter((comment) => !own.has(comment)),
      );
    });
  }

  commit(): void {
    for (const edit of this.edits) edit();
    if (this.count === 0) return;
    for (const place of this.places) this.unit.changed(place);
    this.unit.keepTypes();
  }
}
