// The lines of a settings file, without blanks and comments.
export const run = (text) =>
  text.split('\n').map((line) => line.trim()).filter((line) => line !== '' && !line.startsWith('#'));

export const input = (size) =>
  Array.from({ length: size }, (_, i) => (i % 5 === 0 ? '' : i % 5 === 1 ? `# about ${i}` : `  key${i} = ${i % 90} `)).join('\n');
