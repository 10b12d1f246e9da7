import type { Request } from './loader';

export type ResolveLater = (request: Request) => Promise<string | undefined>;

const keyOf = ({ specifier, importer, kind }: Request): string => `${kind}\0${importer}\0${specifier}`;

/** An asynchronous resolver's answers so far, which is all that a synchronous pass can ask. They hold for one build. */
export class Resolutions {
  private readonly answers = new Map<string, string | undefined>();

  has(request: Request): boolean {
    return this.answers.has(keyOf(request));
  }

  get(request: Request): string | undefined {
    return this.answers.get(keyOf(request));
  }

  async learn(requests: readonly Request[], resolve: ResolveLater): Promise<void> {
    const unknown = new Map(
      requests.filter((request) => !this.has(request)).map((request) => [keyOf(request), request]),
    );
    // The host reports an import that it cannot resolve when it comes to it.
    const ask = async ([key, request]: [string, Request]) =>
      this.answers.set(key, await resolve(request).catch(() => undefined));
    await Promise.all([...unknown].map(ask));
  }
}
