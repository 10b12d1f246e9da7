import { t } from '../babel';
import { forEachChild } from '../walk';
import { parseTags, type AnnotationKind, type Tag } from './parse';
import { misplaced, targetOf } from './targets';

export interface Annotation {
  readonly kind: AnnotationKind;
  readonly names: readonly string[];
  /**
   * - `specialize`: a function or a call.
   * - `static`: a variable declaration, a declarator or an argument.
   * - `lazy`: a function, a variable declaration or a declarator.
   * - `concurrent`: a function.
   * - `fuse`, `nofuse`: any node, or the program. It covers everything inside.
   */
  readonly target: t.Node;
  readonly comment: t.Comment;
}

const covers = (node: t.Node, comment: t.Comment): boolean =>
  (node.start ?? 0) <= (comment.start ?? 0) && (comment.end ?? 0) <= (node.end ?? Infinity);

/** A file's annotations, read once before any pass moves a comment. */
export class Annotations {
  private readonly byTarget = new Map<t.Node, Annotation[]>();
  private readonly written: Annotation[] = [];

  constructor(file: t.File) {
    const tagged = (file.comments ?? [])
      .map((comment) => ({ comment, tags: parseTags(comment) }))
      .filter(({ tags }) => tags.length > 0);
    this.place(file.program, tagged);
  }

  on(node: t.Node, kind: AnnotationKind): Annotation | undefined {
    return this.byTarget.get(node)?.find((annotation) => annotation.kind === kind);
  }

  /** Those written in the source, in order. Their targets may since have been copied or removed. */
  all(kind: AnnotationKind): Annotation[] {
    return this.written.filter((annotation) => annotation.kind === kind);
  }

  /** Makes what is said of a node hold for its copy too. */
  copy(from: t.Node, to: t.Node): void {
    for (const annotation of this.byTarget.get(from) ?? []) this.attach({ ...annotation, target: to });
  }

  /** Takes the tag out of its comment, for output to which it would no longer apply. */
  erase({ kind, comment }: Annotation): void {
    comment.value = comment.value.replace(`@${kind}`, kind);
  }

  private attach(annotation: Annotation): void {
    this.byTarget.set(annotation.target, [...(this.byTarget.get(annotation.target) ?? []), annotation]);
  }

  /** Goes by position, because Babel attaches a comment to both its neighbours. */
  private place(parent: t.Node, tagged: { comment: t.Comment; tags: Tag[] }[]): void {
    if (tagged.length === 0) return;
    const children: t.Node[] = [];
    forEachChild(parent, (child) => child.type !== 'TemplateElement' && children.push(child));
    children.sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
    const inside = new Map<t.Node, typeof tagged>();
    let index = 0;
    for (const entry of tagged) {
      const { comment, tags } = entry;
      while (index < children.length && (children[index]?.end ?? 0) <= (comment.start ?? 0)) index++;
      const [previous, next] = [children[index - 1], children[index]];
      if (next && covers(next, comment)) {
        if (!inside.get(next)?.push(entry)) inside.set(next, [entry]);
        continue;
      }
      for (const tag of tags) this.record(tag, comment, parent, previous, next);
      if (previous?.trailingComments && next)
        previous.trailingComments = previous.trailingComments.filter((other) => other !== comment);
    }
    for (const [child, entries] of inside) this.place(child, entries);
  }

  private record(tag: Tag, comment: t.Comment, parent: t.Node, previous?: t.Node, next?: t.Node): void {
    const line = comment.loc?.end.line ?? 0;
    const nextLine = next?.loc?.start.line ?? Infinity;
    const trails = t.isStatement(previous) && previous.loc?.end.line === comment.loc?.start.line && nextLine > line;
    const atTop =
      parent.type === 'Program' && (!previous || !t.isStatement(previous) || t.isImportDeclaration(previous));
    const standsApart = nextLine > line + 1 || next?.type === 'ImportDeclaration' || next?.type === 'Directive';
    let target: t.Node | undefined;
    if ((tag.kind === 'fuse' || tag.kind === 'nofuse') && atTop && standsApart) target = parent;
    else if (next && !trails) target = targetOf(tag, comment, next, parent);
    else if (!tag.mayBeJsDoc) throw misplaced(tag, comment);
    if (!target) return;
    const annotation = { kind: tag.kind, names: tag.names, target, comment };
    this.written.push(annotation);
    this.attach(annotation);
  }
}
