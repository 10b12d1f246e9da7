export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --line: #dde1e6; --text: #1c2128; --faint: #5d6773; --chosen: #d6e7ff;
  --applied: #14692e; --applied-back: #e3f7e8; --declined: #855500; --declined-back: #fff4d1;
  --failed: #b3212b; --failed-back: #ffe5e5; --keyword: #8a2fb5; --string: #0b5ca8; --number: #b04a00;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101318; --card: #181c23; --line: #2e353f; --text: #e2e7ee; --faint: #97a2b0; --chosen: #1d3a61;
    --applied: #74d692; --applied-back: #152c1e; --declined: #e9bd5a; --declined-back: #322811;
    --failed: #ff9094; --failed-back: #3c1a1c; --keyword: #d6a2ff; --string: #8cc4ff; --number: #ffab70;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.5 system-ui, sans-serif; }
header, form, main { padding-inline: clamp(12px, 2vw, 32px); }
h1 { margin: 24px 0 2px; font-size: 22px; }
header p { margin: 0 0 6px; color: var(--faint); }
form { position: sticky; top: 0; z-index: 2; display: flex; flex-wrap: wrap; gap: 8px 28px; padding-block: 12px; background: var(--page); }
form div { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
form span, h3 { color: var(--faint); font-size: 11px; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; }
form span { margin-right: 4px; }
label { display: flex; align-items: center; gap: 5px; padding: 3px 12px 3px 6px; border: 1px solid var(--line); border-radius: 16px; background: var(--card); cursor: pointer; }
label b { color: var(--faint); font-weight: 400; }
.file { margin-bottom: 20px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); overflow: hidden; content-visibility: auto; contain-intrinsic-size: auto 600px; }
summary { padding: 10px 14px; cursor: pointer; }
summary span { margin-left: 10px; color: var(--faint); }
h2 { display: inline; font: 600 14px var(--mono); overflow-wrap: anywhere; }
ol { max-height: 30vh; margin: 0; padding: 0; overflow: auto; list-style: none; border-block: 1px solid var(--line); }
li + li { border-top: 1px solid var(--line); }
.site { display: grid; grid-template-columns: 64px 78px 76px 1fr auto; gap: 10px; align-items: baseline; width: 100%; padding: 6px 14px; border: 0; background: none; color: inherit; font: inherit; text-align: left; cursor: pointer; overflow-wrap: anywhere; }
.site:hover { background: var(--page); }
.site[aria-current] { background: var(--chosen); }
.site code { font: 12.5px var(--mono); }
.place, .bytes { color: var(--faint); font: 12px var(--mono); }
.pass { font-weight: 600; }
.status { border-radius: 10px; font-size: 12px; text-align: center; }
.remedy { display: block; color: var(--faint); }
.applied { background: var(--applied-back); } .status.applied { color: var(--applied); }
.declined { background: var(--declined-back); } .status.declined { color: var(--declined); }
.failed { background: var(--failed-back); } .status.failed { color: var(--failed); }
.panes { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); }
.pane + .pane { border-left: 1px solid var(--line); }
h3 { margin: 0; padding: 8px 14px 4px; }
pre { position: relative; max-height: 56vh; margin: 0; padding-bottom: 8px; overflow: auto; tab-size: 2; font: 12.5px/1.55 var(--mono); }
pre code { display: block; width: max-content; min-width: 100%; font: inherit; counter-reset: line; }
pre code > span { display: block; padding-right: 14px; counter-increment: line; }
pre code > span::before { content: counter(line); display: inline-block; width: 5ch; margin-right: 2ch; color: var(--faint); text-align: right; }
pre code > .chosen { background: var(--chosen); }
pre i { font-style: normal; }
.k { color: var(--keyword); } .s { color: var(--string); } .n { color: var(--number); } .c { color: var(--faint); }
.note { margin: 0; padding: 14px; color: var(--faint); }
.error { margin-bottom: 20px; padding: 10px 14px; border-radius: 8px; background: var(--failed-back); color: var(--failed); }
@media (max-width: 760px) {
  .panes { grid-template-columns: minmax(0, 1fr); }
  .pane + .pane { border-left: 0; border-top: 1px solid var(--line); }
  .site { grid-template-columns: 64px 78px 76px 1fr; gap: 2px 10px; }
  .site > :nth-child(4) { grid-area: 2 / 1 / 3 / 5; }
  .bytes { text-align: right; }
}
`;

export const SCRIPT = `
const form = document.querySelector('form');

function filter() {
  const chosen = new FormData(form);
  const [passes, statuses] = [chosen.getAll('pass'), chosen.getAll('status')];
  for (const site of document.querySelectorAll('li'))
    site.hidden = !passes.includes(site.dataset.pass) || !statuses.includes(site.dataset.status);
  for (const file of document.querySelectorAll('.file')) file.hidden = !file.querySelector('li:not([hidden])');
  document.getElementById('none').hidden = Boolean(document.querySelector('.file:not([hidden])'));
}

function reveal(pane, numbers) {
  if (!pane) return;
  for (const line of pane.querySelectorAll('.chosen')) line.classList.remove('chosen');
  const lines = numbers.map((number) => pane.firstChild.children[number - 1]).filter(Boolean);
  for (const line of lines) line.classList.add('chosen');
  if (lines.length > 0) pane.scrollTop = lines[0].offsetTop - pane.clientHeight / 3;
}

function select(site) {
  const file = site.closest('.file');
  file.querySelector('[aria-current]')?.removeAttribute('aria-current');
  site.setAttribute('aria-current', 'true');
  const { from, to, output } = site.dataset;
  reveal(file.querySelector('.source'), Array.from({ length: to - from + 1 }, (_, index) => Number(from) + index));
  reveal(file.querySelector('.output'), output.split(' '));
}

form.addEventListener('change', filter);
addEventListener('pageshow', filter);
document.addEventListener('click', ({ target }) => target.closest('.site') && select(target.closest('.site')));
`;
