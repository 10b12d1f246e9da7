import type { Random } from 'fast-check';
import type { Fragment, Part } from './fragment';
import { isFlat, ruleIn, type Grammar, type Hole, type Production, type Rule } from './grammar';
import { canRead, canWrite, Scope, type Variable } from './scope';

/** Few, so that they shadow each other, and like those that the passes make up. */
const NAMES = 'a b c i j k x y n value item result index length key sum source array element _i i$1 größe'.split(' ');

const DECLARATIONS: Record<string, { mutable?: true; ready?: true; unique?: true; known?: true }> = {
  let: { mutable: true },
  const: {},
  var: { mutable: true, unique: true },
  def: { unique: true },
  param: { mutable: true, ready: true },
  fixed: { ready: true },
  static: { ready: true, known: true },
  label: { ready: true, unique: true },
};

/** The flags that stay set inside each kind of function. */
const INHERITED = { function: ['script', 'module', 'typescript'], arrow: ['script', 'module', 'typescript', 'this'] };
const ESSENTIAL_WEIGHT = 5;

/** The state of one production while its holes are filled. */
interface Expansion {
  scope: Scope;
  readonly known: boolean;
  readonly aliases: Map<string, Variable>;
  readonly pending: Variable[];
  /** The size that one share gets. */
  readonly unit: number;
}

/** Writes one random program. */
export class Expander {
  private uniqueNames = 0;
  /** Each program leaves out a random part of the grammar, so that the rest meets more often. */
  private readonly enabled = new Map<Production, boolean>();
  private readonly enabledShare: number;

  constructor(
    private readonly grammar: Grammar,
    private readonly random: Random,
  ) {
    this.enabledShare = this.oneOf([0.15, 0.3, 0.6, 1]);
  }

  expand(name: string, scope: Scope, size: number, known = false): Fragment {
    const rule = this.grammar.get(name);
    if (!rule) throw new Error(`the grammar has no rule ${name}`);
    const { pieces, holes } = this.choose(rule, scope, size, known);
    const shares = holes.reduce((sum, hole) => sum + this.shareOf(hole), 0);
    const expansion: Expansion = { scope, known, aliases: new Map(), pending: [], unit: (size - 1) / (shares || 1) };
    const isAlias = (piece: string | Hole): piece is Hole => typeof piece !== 'string' && piece.name.length === 1;
    // Aliases come last, because an annotation names a parameter before it is declared.
    const parts = pieces
      .map((piece) => (typeof piece === 'string' || isAlias(piece) ? piece : this.fill(piece, expansion)))
      .map((part) => (typeof part !== 'string' && 'args' in part ? this.mention(part.name, expansion) : part));
    this.markReady(expansion);
    return { rule: name, simplest: rule.simplest, parts };
  }

  private choose({ productions, recursive }: Rule, scope: Scope, size: number, known: boolean): Production {
    const variables = this.variablesIn(scope, known);
    const holds = ({ name, args: [wanted] }: Hole) => {
      if (name === 'in') return scope.flags.has(wanted);
      if (name === 'get') return variables.some((variable) => canRead(variable, wanted));
      return name !== 'set' || variables.some((variable) => canWrite(variable, wanted));
    };
    const wantsLeaf = size < 1 || this.random.nextDouble() < 1 / (2 + size);
    const preferences = [
      (production: Production) => !(known && production.dynamic),
      (production: Production) => !recursive || production.leaf === wantsLeaf,
      (production: Production) => this.isEnabled(production),
    ];
    let candidates = productions.filter(({ holes }) => holes.every(holds));
    for (const prefers of preferences) if (candidates.some(prefers)) candidates = candidates.filter(prefers);
    let ticket = this.random.nextDouble() * candidates.reduce((sum, { weight }) => sum + weight, 0);
    return candidates.find(({ weight }) => (ticket -= weight) < 0) as Production;
  }

  private fill(hole: Hole, expansion: Expansion): Part {
    const { name, args } = hole;
    const { scope, known, unit } = expansion;
    const size = unit * this.shareOf(hole) * (0.5 + this.random.nextDouble());
    switch (name) {
      case 'get':
      case 'set':
        return this.pick(name === 'get' ? canRead : canWrite, args, expansion);
      case 'known':
        return this.expand(args[0], scope, size, true);
      case 'many':
        return this.repeat(args, size, expansion);
      case 'locals':
        return { parts: scope.variables.filter((variable) => canRead(variable, 'any')).map(listed) };
      case 'scope':
      case 'function':
      case 'arrow':
        this.open(name, args, expansion);
        return '';
      case 'end':
        expansion.scope = scope.parent as Scope;
        return '';
      case 'ready':
        this.markReady(expansion);
        return '';
      case 'in':
        return '';
      default:
        return name in DECLARATIONS ? this.declare(hole, expansion) : this.expand(name, scope, size, known);
    }
  }

  private repeat([rule, min, max]: string[], size: number, { scope, known }: Expansion): Fragment {
    const most = Math.max(Number(min), Math.min(Number(max), Math.ceil(Math.sqrt(Math.max(size, 0))) + 1));
    const count = this.random.nextInt(Number(min), most);
    const separator = rule.endsWith('Item') ? ' ' : '\n';
    const item = () => ({ simplest: '', parts: [separator, this.expand(rule, scope, size / count, known)] });
    return { parts: Array.from({ length: count }, item) };
  }

  private open(kind: string, flags: string[], expansion: Expansion) {
    const outer = expansion.scope;
    const kept =
      kind === 'scope' ? outer.flags : ['return', ...INHERITED[kind].filter((flag) => outer.flags.has(flag))];
    expansion.scope = new Scope(new Set([...kept, ...flags]), outer, kind !== 'scope');
    for (const { name } of expansion.aliases.values()) expansion.scope.taken.add(name);
  }

  private declare({ name: kind, args: [alias, type = 'hidden'] }: Hole, expansion: Expansion): Part {
    const { mutable = false, ready = false, unique, known = expansion.known } = DECLARATIONS[kind];
    const free = unique ? [] : NAMES.filter((name) => !expansion.scope.taken.has(name));
    const name = free.length > 0 ? this.oneOf(free) : `${alias}${++this.uniqueNames}`;
    const variable = { name, type, mutable, known, ready };
    expansion.scope.declare(variable);
    expansion.aliases.set(alias, variable);
    expansion.pending.push(variable);
    return { variable, declares: true };
  }

  private pick(fits: typeof canRead, [type, alias]: string[], { scope, known, aliases }: Expansion): Part {
    const candidates = this.variablesIn(scope, known).filter((variable) => fits(variable, type));
    if (candidates.length === 0) return 'missing';
    // Leans towards the nearest.
    const variable = candidates[Math.floor(this.random.nextDouble() ** 2 * candidates.length)];
    scope.use(variable);
    if (alias) aliases.set(alias, variable);
    return { variable };
  }

  private mention(alias: string, { aliases }: Expansion): Part {
    const variable = aliases.get(alias);
    return variable ? { variable } : 'missing';
  }

  private markReady({ pending }: Expansion) {
    for (const variable of pending) variable.ready = true;
  }

  private variablesIn(scope: Scope, known: boolean) {
    return scope.visible().filter((variable) => variable.known || !known);
  }

  private shareOf(hole: Hole) {
    const rule = ruleIn(this.grammar, hole);
    return !rule || isFlat(rule) ? 0 : rule.share * (hole.name === 'many' ? 2 : 1);
  }

  private isEnabled(production: Production) {
    if (production.weight >= ESSENTIAL_WEIGHT) return true;
    if (!this.enabled.has(production)) this.enabled.set(production, this.random.nextDouble() < this.enabledShare);
    return this.enabled.get(production);
  }

  private oneOf<T>(choices: T[]): T {
    return choices[this.random.nextInt(0, choices.length - 1)];
  }
}

const listed = (variable: Variable): Fragment => ({ simplest: '', parts: [{ variable }, ', '] });
