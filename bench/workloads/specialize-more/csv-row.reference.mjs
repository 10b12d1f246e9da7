function parseRow(line) {
  const cells = line.split(';');
  const id = parseInt(cells[0], 10), city = cells[1], rain = cells[3];
  return { id, city, rain: rain === '' ? 0 : Number(rain), coastal: cells[4] === 'yes' };
}
export const run = (lines) => lines.map((line) => parseRow(line));
