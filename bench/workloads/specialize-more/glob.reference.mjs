const hasSuffix = (text, at) =>
  at < text.length && text[at] === '.' &&
  at + 1 < text.length && text[at + 1] === 't' &&
  at + 2 < text.length && text[at + 2] === 'e' &&
  at + 3 < text.length && text[at + 3] === 's' &&
  at + 4 < text.length && text[at + 4] === 't' &&
  at + 5 < text.length && text[at + 5] === '.' &&
  at + 6 < text.length &&
  at + 7 < text.length && text[at + 7] === 's' &&
  at + 8 === text.length;
function hasFile(text, at) {
  if (at >= text.length || text[at] !== '/') return false;
  for (let end = at + 1; ; end++) {
    if (hasSuffix(text, end)) return true;
    if (end >= text.length || text[end] === '/') return false;
  }
}
function isTest(text) {
  if (!(0 < text.length && text[0] === 's' && 1 < text.length && text[1] === 'r' && 2 < text.length && text[2] === 'c' && 3 < text.length && text[3] === '/')) return false;
  for (let end = 4; ; end++) {
    if (hasFile(text, end)) return true;
    if (end >= text.length || text[end] === '/') return false;
  }
}
export function run(paths) {
  let found = 0;
  for (const path of paths) if (isTest(path)) found++;
  return found;
}
