// A backtracking glob matcher: recursion on the pattern, with a loop over the text for each star.
/* @specialize pattern */
function matchGlob(pattern, text, at = 0) {
  if (pattern === '') return at === text.length;
  const [first, rest] = [pattern[0], pattern.slice(1)];
  if (first === '*') {
    for (let end = at; ; end++) {
      if (matchGlob(rest, text, end)) return true;
      if (end >= text.length || text[end] === '/') return false;
    }
  }
  if (at >= text.length) return false;
  return (first === '?' || text[at] === first) && matchGlob(rest, text, at + 1);
}

export const input = (size) =>
  Array.from({ length: size }, (_, i) => `${i % 5 ? 'src' : 'lib'}/part${i % 40}/file${i % 100}${i % 3 ? '.test' : ''}.${i % 2 ? 'ts' : 'js'}`);
export function run(paths) {
  let found = 0;
  for (const path of paths) if (matchGlob('src/*/*.test.?s', path)) found++;
  return found;
}
