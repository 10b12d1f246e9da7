import jsTokens from 'js-tokens';
import { linesOf } from '@residuum/host';

/** Text that is already HTML. Anything else put into a template is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Content = Markup | string | number | undefined | readonly Content[];

function textOf(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'object') return content.map(textOf).join('');
  return String(content ?? '').replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const markup = (parts: TemplateStringsArray, ...contents: Content[]): Markup =>
  new Markup(parts.map((part, index) => part + textOf(contents[index])).join(''));

/** A message, with what it puts in backticks set as code. */
export const prose = (text: string): Markup =>
  markup`${text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? markup`<code>${part}</code>` : part))}`;

const KEYWORDS = new Set(
  `as async await break case catch class const continue default delete do else enum export extends false finally for from
  function if import in instanceof interface let new null of return static switch this throw true try type typeof
  undefined var void while yield`.split(/\s+/),
);

function colourOf({ type, value }: { type: string; value: string }): string | undefined {
  if (type === 'IdentifierName') return KEYWORDS.has(value) ? 'k' : undefined;
  if (type.endsWith('Comment')) return 'c';
  if (type === 'NumericLiteral') return 'n';
  return /String|Template|RegularExpression/.test(type) ? 's' : undefined;
}

/** Each line of some code, coloured. */
export function colouredLines(code: string, jsx: boolean): Markup[] {
  const lines: string[] = [''];
  for (const token of jsx ? jsTokens(code, { jsx: true }) : jsTokens(code)) {
    const colour = colourOf(token);
    linesOf(token.value).forEach((part, index) => {
      if (index > 0) lines.push('');
      lines[lines.length - 1] += textOf(colour && part ? markup`<i class="${colour}">${part}</i>` : part);
    });
  }
  return lines.map((line) => new Markup(line));
}
