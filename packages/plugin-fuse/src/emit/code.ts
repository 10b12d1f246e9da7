import { template } from '@babel/core';
import { t } from '@residuum/core';

export type Code = t.Statement[];

/** A string stands for the variable of that name. */
type Piece = string | t.Node | Code;

/** A tag for sketches of code. Each sketch is parsed once. */
function sketcher<Result>(parse: (source: string, options: object) => (pieces: Piece[]) => Result) {
  const builders = new WeakMap<TemplateStringsArray, (pieces: Piece[]) => Result>();
  return (sketch: TemplateStringsArray, ...pieces: Piece[]): Result => {
    const source = (): string => sketch.reduce((text, part, i) => `${text}$${i - 1}${part}`);
    const build = builders.get(sketch) ?? parse(source(), { placeholderPattern: /^\$\d+$/ });
    builders.set(sketch, build);
    return build(pieces);
  };
}

export const code = sketcher<Code>((source, options) => template.statements(source, options));
export const expression = sketcher<t.Expression>((source, options) => template.expression(source, options));

export const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export const when = (test: t.Expression, yes: Code, no: Code = []): Code => [
  t.ifStatement(test, t.blockStatement(yes), no.length > 0 ? t.blockStatement(no) : undefined),
];

export const leave = (label: string): Code => [t.breakStatement(t.identifier(label))];

export function labelled(label: string, body: Code): Code {
  const [only] = body;
  return [t.labeledStatement(t.identifier(label), only && body.length === 1 ? only : t.blockStatement(body))];
}

/** Takes the elements of a stream. */
export interface Sink {
  /** The code evaluates `value` exactly once, before anything observable. `index` is given when a loop counts it anyway. */
  item(value: t.Expression, index?: string): Code;
  /** Missing if holes are skipped. */
  hole?(index?: string): Code;
  /** Whether a hole does what `undefined` does. */
  readonly readsHoles?: boolean;
}

/** For elements whose index in the loop is not their index in the stream. */
export const unindexed = (sink: Sink): Sink => ({
  item: (value) => sink.item(value),
  hole: () => sink.hole?.() ?? [],
  readsHoles: sink.readsHoles,
});

/** The loops that feed a sink. */
export type Producer = (sink: Sink) => Code;

/** Recognises `literal(undefined)`. */
export const isUndefined = (value: t.Node): boolean =>
  t.isUnaryExpression(value, { operator: 'void' }) && value.argument.type === 'NumericLiteral';
