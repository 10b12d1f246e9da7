import { resolve } from 'node:path';
import { describeSite, type PassName, type Site } from '@residuum/core';
import { cleanText, codeFrame, countOf, displayPath, linesOf, Summary } from '@residuum/host';
import { findInputs } from './inputs';
import { forEachFile, printJson, say } from './messages';
import { refuseToOverwrite, writeWhole } from './outputs';
import { optimizerFor, readSourceFile, sourcesAmong, type OptimizingFlags } from './project';
import { bytesOf, type FileReport } from './report/model';
import { renderPage } from './report/page';

interface ExplainFlags extends OptimizingFlags {
  readonly pass?: PassName;
  readonly status?: Site['status'];
  readonly json?: boolean;
  readonly html?: string;
}

function printSites({ source, sites }: FileReport): void {
  const lines = linesOf(source);
  const entries = sites.map((site) => {
    const size = site.bytesAdded === undefined ? '' : `, ${bytesOf(site.bytesAdded)}`;
    const heading = `${site.file}:${site.line}:${site.column}  ${site.pass}: ${site.status}${size}`;
    return [heading, `  ${describeSite(site)}`, codeFrame(lines, site)].filter(Boolean).join('\n');
  });
  process.stdout.write(entries.map((entry) => `${entry}\n\n`).join(''));
}

export function explain(paths: string[], flags: ExplainFlags): void {
  const inputs = findInputs(paths);
  const sources = sourcesAmong(inputs, flags);
  if (flags.html) refuseToOverwrite(sources, [flags.html], 'Choose another name for --html.');
  // A strict run would stop at the first annotation, which is no explanation.
  const optimize = optimizerFor({ ...flags, strict: false }, true);
  const isShown = ({ pass, status }: Site): boolean =>
    pass === (flags.pass ?? pass) && status === (flags.status ?? status);
  const summary = new Summary();
  const reports: FileReport[] = [];
  const errors = forEachFile(sources, (path) => {
    const input = readSourceFile(path, flags);
    const { sites: all, output } = optimize(input);
    summary.add(all);
    const sites = all.filter(isShown).map((site) => ({ ...site, file: displayPath(path) }));
    sites.sort((a, b) => a.line - b.line || a.column - b.column);
    const report = { path, source: cleanText(input.source), output, sites };
    if (!flags.json && !flags.html) printSites(report);
    else if (sites.length > 0) reports.push(report);
  });

  if (flags.strict && summary.idleAnnotations > 0) process.exitCode = 1;
  if (flags.html) {
    writeWhole(
      resolve(flags.html),
      renderPage(
        reports,
        summary.files,
        errors.map(({ message }) => message),
      ),
    );
    say(`${summary}; wrote ${flags.html}`);
  }
  const sites = reports.flatMap((report) => report.sites);
  if (flags.json) printJson({ files: summary.files, sites, errors });
  else if (!flags.html)
    process.stdout.write(`${summary}${errors.length > 0 ? `; ${countOf(errors.length, 'file')} failed` : ''}\n`);
}
