import { Arbitrary, Stream, Value, type Random } from 'fast-check';
import { Expander } from './expander';
import { print, shrinks, type Fragment } from './fragment';
import { loadGrammar } from './grammar';
import { Scope } from './scope';

export interface Program {
  readonly source: string;
  readonly filename: string;
}

const LANGUAGE = ['expressions', 'statements'];

/** The grammar files of each generator. */
export const GENERATORS = {
  specialize: [...LANGUAGE, 'specialize', 'interpreters'],
  control: ['control'],
  chains: [...LANGUAGE, 'chains'],
  general: [...LANGUAGE, 'type-tests', 'waste'],
  lazy: [...LANGUAGE, 'lazy'],
  mixed: [...LANGUAGE, 'specialize', 'interpreters', 'chains', 'type-tests', 'waste', 'lazy'],
};

export type GeneratorName = keyof typeof GENERATORS;

const MODULE = { filename: 'input.mjs', flags: ['module'] };
const SCRIPT = { filename: 'input.cjs', flags: ['script'] };
const TYPESCRIPT = { filename: 'input.ts', flags: ['module', 'typescript'] };
const DIALECTS = [MODULE, MODULE, MODULE, MODULE, MODULE, SCRIPT, SCRIPT, TYPESCRIPT];
const [MIN_SIZE, MAX_SIZE] = [20, 240];

interface Origin {
  readonly root: Fragment;
  readonly position: number;
}

const valueOf = (filename: string, origin: Origin) => new Value({ filename, source: print(origin.root) }, origin);

/** Random programs that end, and that stay inside the promise. */
export class Programs extends Arbitrary<Program> {
  private readonly grammar;

  constructor(generator: GeneratorName) {
    super();
    this.grammar = loadGrammar(GENERATORS[generator]);
  }

  generate(random: Random): Value<Program> {
    const { filename, flags } = DIALECTS[random.nextInt(0, DIALECTS.length - 1)];
    const size = random.nextInt(MIN_SIZE, MAX_SIZE);
    const root = new Expander(this.grammar, random).expand('program', new Scope(new Set(flags)), size);
    return valueOf(filename, { root, position: 0 });
  }

  canShrinkWithoutContext(value: unknown): value is Program {
    void value;
    return false;
  }

  shrink({ filename }: Program, context: unknown): Stream<Value<Program>> {
    const { root, position } = context as Origin;
    return new Stream(shrinks(root, position)).map((origin) => valueOf(filename, origin));
  }
}
