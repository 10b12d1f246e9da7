export interface Variable {
  readonly name: string;
  readonly type: string;
  readonly mutable: boolean;
  /** Probably has a value that is known at build time. */
  readonly known: boolean;
  /** Out of its dead zone. */
  ready: boolean;
}

const VALUE_TYPES = new Set('any item number string boolean numbers array record function map'.split(' '));
const LABEL_TYPES = new Set(['label', 'loopLabel']);

/** What generated code may refer to at one place. */
export class Scope {
  readonly variables: Variable[] = [];
  /** Declaring one of these here would capture a reference that is already written. */
  readonly taken = new Set<string>();

  constructor(
    readonly flags: ReadonlySet<string>,
    readonly parent?: Scope,
    readonly isFunction = false,
  ) {}

  /** Innermost and latest first. */
  visible(): Variable[] {
    const outer = (this.parent?.visible() ?? []).filter(
      ({ name, type }) =>
        !(this.isFunction && LABEL_TYPES.has(type)) && !this.variables.some((own) => own.name === name),
    );
    return [...this.variables.toReversed(), ...outer];
  }

  declare(variable: Variable) {
    this.variables.push(variable);
    this.taken.add(variable.name);
  }

  use(variable: Variable) {
    this.taken.add(variable.name);
    if (!this.variables.includes(variable)) this.parent?.use(variable);
  }
}

export const canRead = ({ type, ready }: Variable, wanted: string) =>
  ready && (type === wanted || (wanted === 'any' && VALUE_TYPES.has(type)));

export const canWrite = ({ type, ready, mutable }: Variable, wanted: string) => ready && mutable && type === wanted;
