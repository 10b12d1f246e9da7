import { createHash } from 'node:crypto';
import { eachMapping, TraceMap } from '@jridgewell/trace-mapping';
import { PASS_NAMES, type Site } from '@residuum/core';
import { countOf, displayPath, linesOf } from '@residuum/host';
import { SCRIPT, STYLE } from './assets';
import { colouredLines, Markup, markup, prose } from './markup';
import { bytesOf, type FileReport } from './model';

const STATUSES = ['applied', 'declined', 'failed'] as const;

/** For each line of the source, the lines of the output that came from it. */
function outputLinesOf({ path, output }: FileReport): Map<number, Set<number>> {
  const lines = new Map<number, Set<number>>();
  if (!output) return lines;
  const map = new TraceMap(output.map);
  const own = map.resolvedSources[output.map.sources.indexOf(path)];
  eachMapping(map, ({ source, originalLine, generatedLine }) => {
    if (source === own && originalLine)
      lines.set(originalLine, (lines.get(originalLine) ?? new Set()).add(generatedLine));
  });
  return lines;
}

const spannedLines = ({ line, endLine }: Site): number[] =>
  Array.from({ length: endLine - line + 1 }, (_, i) => line + i);

function renderSite(site: Site, outputLines: Map<number, Set<number>>): Markup {
  const { pass, status, line, column, endLine, result, reason, remedy, bytesAdded } = site;
  const written = new Set(spannedLines(site).flatMap((number) => [...(outputLines.get(number) ?? [])]));
  return markup`<li data-pass="${pass}" data-status="${status}">
<button class="site" data-from="${line}" data-to="${endLine}" data-output="${[...written].join(' ')}">
<span class="place">${line}:${column}</span><span class="pass">${pass}</span><span class="status ${status}">${status}</span>
<span>${prose([result, reason].filter(Boolean).join('; '))}${remedy && markup`<span class="remedy">${prose(remedy)}</span>`}</span>
<span class="bytes">${bytesAdded === undefined ? '' : bytesOf(bytesAdded)}</span></button></li>`;
}

function renderPane(title: string, code: string, path: string, markOf: (line: number) => string | undefined): Markup {
  const lines = colouredLines(code.trimEnd(), !/\.[cm]?ts$/.test(path)).map((line, index) => {
    const mark = markOf(index + 1);
    return markup`<span${mark && markup` class="${mark}"`}>${line}\n</span>`;
  });
  return markup`<div class="pane"><h3>${title}</h3><pre class="${title.toLowerCase()}" tabindex="0"><code>${lines}</code></pre></div>`;
}

/** What is left of a line whatever its layout. */
const essenceOf = (text: string): string => text.replace(/[\s;,'"(){}[\]]/g, '');

/** For each line of the output, whether it says something that its line of the source does not. */
function newLinesOf(source: string, code: string, outputLines: Map<number, Set<number>>): boolean[] {
  const [before, after] = [linesOf(source).map(essenceOf), linesOf(code).map(essenceOf)];
  const kept = new Set<number>();
  for (const [line, generated] of outputLines)
    for (const number of generated) if (before[line - 1]?.includes(after[number - 1] ?? '')) kept.add(number);
  const isNew = after.map((text, index) => !kept.has(index + 1) && /^[^/*]/.test(text));
  // A line of brackets goes with the line above it.
  after.forEach((text, index) => (isNew[index] ||= text === '' && Boolean(isNew[index - 1])));
  return isNew;
}

function renderFile(report: FileReport): Markup {
  const { path, source, output, sites } = report;
  const outputLines = outputLinesOf(report);
  const marks = new Map(sites.flatMap((site) => spannedLines(site).map((line) => [line, site.status] as const)));
  const isNew = output ? newLinesOf(source, output.code, outputLines) : [];
  const right = output
    ? renderPane('Output', output.code, path, (line) => (isNew[line - 1] ? 'applied' : undefined))
    : markup`<div class="pane"><h3>Output</h3><p class="note">Nothing was rewritten, so the file is passed on untouched.</p></div>`;
  return markup`<details class="file" open><summary><h2>${displayPath(path)}</h2><span>${countOf(sites.length, 'site')}</span></summary>
<ol>${sites.map((site) => renderSite(site, outputLines))}</ol>
<div class="panes">${renderPane('Source', source, path, (line) => marks.get(line))}${right}</div></details>\n`;
}

function renderFilter(key: 'pass' | 'status', values: readonly string[], sites: readonly Site[]): Markup {
  const boxes = values.map((value) => {
    const count = sites.filter((site) => site[key] === value).length;
    return count === 0
      ? undefined
      : markup`<label><input type="checkbox" name="${key}" value="${value}" checked>${value} <b>${count}</b></label>`;
  });
  return markup`<div role="group" aria-label="${key}"><span>${key}</span>${boxes}</div>`;
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** One page that needs nothing else, and is allowed to load nothing else. */
export function renderPage(reports: readonly FileReport[], fileCount: number, errors: readonly string[]): string {
  const sites = reports.flatMap((report) => report.sites);
  const applied = sites.filter(({ status }) => status === 'applied');
  const bytes = applied.reduce((sum, { bytesAdded = 0 }) => sum + bytesAdded, 0);
  const policy = `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}`;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Residuum report</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header><h1>Residuum report</h1>
<p>${applied.length} of ${countOf(sites.length, 'site')} rewritten in ${countOf(fileCount, 'file')}, ${bytesOf(bytes)} without spaces and comments. Select a site to see its lines.</p></header>
<form>${renderFilter('pass', PASS_NAMES, sites)}${renderFilter('status', STATUSES, sites)}</form>
<main>${errors.map((message) => markup`<pre class="error">${message}</pre>`)}${reports.map(renderFile)}
<p id="none" class="note"${sites.length > 0 ? markup` hidden` : ''}>No sites to show.</p></main>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.text;
}
