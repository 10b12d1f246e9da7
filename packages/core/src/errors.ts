import type { t } from './babel';

/** A fault in the user's source. The plugin shows it with a code frame. */
export class SourceError extends Error {
  constructor(
    message: string,
    readonly at: t.Node | t.Comment,
  ) {
    super(message);
  }
}
