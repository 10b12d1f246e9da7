// CSV lines to records, from a list of columns with types and defaults.
const PARSERS = {
  text: (cell) => cell,
  integer: (cell) => parseInt(cell, 10),
  decimal: Number,
  flag: (cell) => cell === 'yes',
};

/* @specialize columns, options */
function parseRow(line, columns, options = {}) {
  const { separator = ',', trim = false } = options;
  const cells = line.split(separator);
  const record = {};
  columns.forEach((column, index) => {
    if (column.skip) return;
    const cell = trim ? cells[index].trim() : cells[index];
    record[column.name] = cell === '' && 'fallback' in column ? column.fallback : PARSERS[column.type ?? 'text'](cell);
  });
  return record;
}

const COLUMNS = [
  { name: 'id', type: 'integer' },
  { name: 'city' },
  { name: 'note', skip: true },
  { name: 'rain', type: 'decimal', fallback: 0 },
  { name: 'coastal', type: 'flag' },
];

export const input = (size) => Array.from({ length: size }, (_, i) => `${i};town ${i % 90};none;${i % 4 ? (i % 50) / 4 : ''};${i % 3 ? 'no' : 'yes'}`);
export const run = (lines) => lines.map((line) => parseRow(line, COLUMNS, { separator: ';' }));
