export interface Settings {
  /** Matches the names of the rows to measure. */
  readonly only: RegExp;
  readonly pureGetters: boolean;
}

/** The default export of `bench/NAME.ts`, which `npm run bench NAME` runs. */
export type Suite = (settings: Settings) => void | Promise<void>;
