import { distance } from 'fastest-levenshtein';
import type { t } from '../babel';
import { SourceError } from '../errors';

export const ANNOTATION_KINDS = ['specialize', 'static', 'fuse', 'nofuse', 'lazy', 'concurrent'] as const;
export type AnnotationKind = (typeof ANNOTATION_KINDS)[number];

export interface Tag {
  readonly kind: AnnotationKind;
  readonly names: readonly string[];
  /** `@static` in a doc comment may be JSDoc's tag for class members. */
  readonly mayBeJsDoc: boolean;
}

const TAKES_NAMES: readonly AnnotationKind[] = ['specialize', 'lazy'];
const NAME = /^[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*$/u;
/** Even a misspelled annotation has its first letter. */
const MAY_HOLD_ANNOTATION = new RegExp(`@[${ANNOTATION_KINDS.map((kind) => kind[0]).join('')}]`, 'i');
const TEXT_OF_LINE = /[^\s*][^\r\n]*/g;
const TAG = /(?<=^|\s)@([^\s]+)(.*?)(?=\s@|$)/g;
/** What follows a dash or a colon explains the annotation. */
const EXPLANATION = /(^|\s)(--?|–|—)(\s.*)?$/;

const isKind = (word: string): word is AnnotationKind => (ANNOTATION_KINDS as readonly string[]).includes(word);

/** Short words are close to too many real tags, so they count only where the comment holds nothing else. */
function misspelledKind(word: string, alone: boolean): AnnotationKind | undefined {
  if (!alone && !/^s.{7}/i.test(word)) return undefined;
  const sorted = (text: string): string => [...text].sort().join('');
  const lower = word.toLowerCase().replace(/[:(].*$/, '');
  return ANNOTATION_KINDS.find((kind) => {
    if (kind[0] !== lower[0] || /[/.]/.test(lower)) return false;
    if (kind === 'specialize') return distance(kind, lower) <= 2;
    return alone && (distance(kind, lower) <= 1 || sorted(kind) === sorted(lower));
  });
}

function parseNames(kind: AnnotationKind, text: string, comment: t.Comment): string[] {
  const list = text.replace(EXPLANATION, '').trim();
  if (list === '') return [];
  if (!TAKES_NAMES.includes(kind)) {
    throw new SourceError(
      `@${kind} takes no names, but \`${list}\` follows it. Put a dash before an explanation.`,
      comment,
    );
  }
  const names = list.split(',').map((name) => name.trim());
  if (!names.every((name) => NAME.test(name))) {
    throw new SourceError(`\`${list}\` is not a list of parameter names. Write them as in \`@${kind} a, b\`.`, comment);
  }
  return names;
}

/** The annotations in a comment. Each starts a line of it or follows another, so prose can mention one. */
export function parseTags(comment: t.Comment): Tag[] {
  if (!MAY_HOLD_ANNOTATION.test(comment.value)) return [];
  const isDoc = comment.type === 'CommentBlock' && comment.value.startsWith('*');
  const lines = comment.value.match(TEXT_OF_LINE) ?? [];
  const found = lines.filter((line) => line.startsWith('@')).flatMap((line) => [...line.trimEnd().matchAll(TAG)]);
  const hasOtherTags = found.some(([, word = '']) => !isKind(word));
  const alone = found.length === 1 && lines.length === 1;
  return found.flatMap(([, word = '', rest = '']) => {
    if (!isKind(word)) {
      const meant = misspelledKind(word, alone);
      if (meant) throw new SourceError(`Unknown annotation @${word}. Did you mean \`@${meant}\`?`, comment);
      return [];
    }
    const mayBeJsDoc = isDoc && word === 'static';
    if (mayBeJsDoc && (hasOtherTags || rest.replace(EXPLANATION, '').trim() !== '')) return [];
    return [{ kind: word, names: parseNames(word, rest, comment), mayBeJsDoc }];
  });
}
