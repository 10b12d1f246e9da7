// Reads the files of ./grammar. docs/testing.md describes their notation.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Hole {
  readonly name: string;
  readonly args: string[];
}

export interface Production {
  readonly weight: number;
  readonly pieces: (string | Hole)[];
  readonly holes: Hole[];
  /** Calls the run time, so its value cannot be known at build time. */
  readonly dynamic: boolean;
  /** Leads to no rule that can contain itself. */
  leaf: boolean;
}

export interface Rule {
  /** What shrinking may put in its place. */
  readonly simplest?: string;
  /** How much of its parent's size it gets, beside the other holes. */
  readonly share: number;
  readonly productions: Production[];
  /** Names itself. Such a rule grows to the size it is given, and every cycle of rules that could run on has one. */
  recursive: boolean;
}

export type Grammar = Map<string, Rule>;

const HEADING = /^(\w+)(?: \*(\d+))?(?: -> (.*))?$/;
const HOLE = /(##|#[a-z]\w*(?:<[\w,]*>)?)/;
const RUN_TIME_CALL = /\b(log|opaque|boxed|watched|traced|iterable|scramble|fail|attempt)\(/;

/** The rule that a hole expands, unless the hole is another directive. */
export const ruleIn = (grammar: Grammar, { name, args }: Hole) =>
  grammar.get(name === 'many' || name === 'known' ? args[0] : name);

function parsePiece(piece: string, index: number): string | Hole {
  if (index % 2 === 0) return piece;
  if (piece === '##') return '#';
  const [name, ...args] = piece.match(/\w+/g) as string[];
  return { name, args };
}

function parseProduction(entry: string): Production {
  const [, weight = '1', text] = /^(?:(\d+)\| )?([^]*)$/.exec(entry) as RegExpExecArray;
  const pieces = text.split(HOLE).map(parsePiece);
  const holes = pieces.filter((piece) => typeof piece !== 'string');
  return { weight: Number(weight), pieces, holes, dynamic: RUN_TIME_CALL.test(text), leaf: false };
}

function addRules(grammar: Grammar, text: string) {
  const sections = text.replace(/^\/\/.*\n/gm, '').split(/\n(?=\w)/);
  for (const section of sections.map((lines) => lines.trim()).filter(Boolean)) {
    const [heading, ...entries] = section.split(/\n {2}(?=\S)/);
    const [, name, share = '1', simplest] = HEADING.exec(heading) as RegExpExecArray;
    const rule = grammar.get(name) ?? { simplest, share: Number(share), productions: [], recursive: false };
    rule.productions.push(...entries.map(parseProduction));
    rule.recursive = rule.productions.some(({ holes }) => holes.some((hole) => hole.name === name));
    grammar.set(name, rule);
  }
}

export const isFlat = (rule: Rule) => rule.productions.every(({ leaf }) => leaf);

function markLeaves(grammar: Grammar) {
  const productions = [...grammar.values()].flatMap((rule) => rule.productions);
  const endsSoon = ({ holes }: Production) =>
    holes.map((hole) => ruleIn(grammar, hole)).every((rule) => !rule || isFlat(rule));
  for (let found; (found = productions.filter((entry) => !entry.leaf && endsSoon(entry))).length > 0;) {
    for (const production of found) production.leaf = true;
  }
}

/** A later file adds its productions to the rules of the earlier ones. */
export function loadGrammar(files: string[]): Grammar {
  const grammar: Grammar = new Map();
  for (const file of files) addRules(grammar, readFileSync(join(__dirname, 'grammar', `${file}.txt`), 'utf8'));
  markLeaves(grammar);
  return grammar;
}
