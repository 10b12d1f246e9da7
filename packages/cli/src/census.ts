import { cleanText, countOf, displayPath, locatingErrors, parseFile } from '@residuum/host';
import { takeCensus, tallyCensus, type CensusEntry, type CensusRow } from '@residuum/preset';
import { findInputs } from './inputs';
import { forEachFile, printJson } from './messages';
import { readSourceFile, sourcesAmong, type ReadingFlags } from './project';

interface CensusFlags extends ReadingFlags {
  readonly json?: boolean;
}

function entriesOf(path: string, flags: CensusFlags): CensusEntry[] {
  const read = readSourceFile(path, flags);
  const file = { ...read, source: cleanText(read.source) };
  const settings = { filename: displayPath(path), pureGetters: flags.pureGetters };
  return locatingErrors(file, () => takeCensus(parseFile(file), settings));
}

function tableOf(rows: readonly CensusRow[]): string {
  const line = (count: string, kind: string, position: string, verdict: string): string =>
    `${count.padStart(8)}  ${kind.padEnd(17)}  ${position.padEnd(8)}  ${verdict}\n`;
  const lines = rows.map(({ count, kind, position, reason }) =>
    line(String(count), kind, position, reason ? `kept: ${reason}` : 'removable'),
  );
  return rows.length === 0 ? '' : `${line('count', 'kind', 'position', 'verdict')}${lines.join('')}\n`;
}

export function census(paths: string[], flags: CensusFlags): void {
  const byFile: CensusEntry[][] = [];
  const errors = forEachFile(sourcesAmong(findInputs(paths), flags), (path) => byFile.push(entriesOf(path, flags)));
  const entries = byFile.flat();
  const rows = tallyCensus(entries);
  if (flags.json) return printJson({ files: byFile.length, rows, entries, errors });
  const found = `${countOf(entries.length, 'ignored expression')} in ${countOf(byFile.length, 'file')}`;
  const removable = entries.filter((entry) => entry.removable).length;
  const failed = errors.length > 0 ? `; ${countOf(errors.length, 'file')} failed` : '';
  process.stdout.write(`${tableOf(rows)}residuum: ${found}, ${removable} removable${failed}\n`);
}
