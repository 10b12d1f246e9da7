import { displayPath, FileError } from '@residuum/host';

/** The command cannot start. */
export class UsageError extends Error {}

/** Bad input, or a refusal from the file system. These need a message and no stack trace. */
export const isUsersFault = (error: unknown): error is Error =>
  error instanceof UsageError || error instanceof FileError || (error instanceof Error && 'syscall' in error);

const CLEAR_LINE = '\r\x1b[K';

/** Messages go to standard error, over the progress line if there is one. */
export function say(message: string): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${message}\n`);
}

/** A terminal gets one line that changes. A log gets ten lines at most. */
export function showProgress(done: number, total: number, name: string): void {
  const line = `[${done}/${total}] ${name}`;
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  else if (Math.floor((done * 10) / total) > Math.floor(((done - 1) * 10) / total)) say(line);
}

export const printJson = (value: object): void => void process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);

/** A fault in one file is reported and fails the command, which goes on to the next. */
export function forEachFile(
  paths: readonly string[],
  work: (path: string, index: number) => void,
): { file: string; message: string }[] {
  return paths.flatMap((path, index) => {
    try {
      work(path, index);
      return [];
    } catch (error) {
      if (!isUsersFault(error)) throw error;
      say(`error: ${error.message}`);
      process.exitCode = 1;
      return [{ file: displayPath(path), message: error.message }];
    }
  });
}
