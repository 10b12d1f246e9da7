export type Cell = string | number;

const NAME_WIDTH = 32;
const MIN_WIDTH = 8;

/** Prints the heading of a Markdown table, and returns a function that prints a row. Numbers get two decimals. */
export function startTable(...headings: string[]): (...cells: Cell[]) => void {
  const widths = headings.map((heading, column) => Math.max(heading.length, column === 0 ? NAME_WIDTH : MIN_WIDTH));
  const printRow = (...cells: Cell[]): void => {
    const texts = widths.map((width, column) => {
      const cell = cells[column] ?? '';
      const text = typeof cell === 'number' ? cell.toFixed(2) : cell;
      return column === 0 ? text.padEnd(width) : text.padStart(width);
    });
    console.log(`| ${texts.join(' | ')} |`);
  };
  console.log();
  printRow(...headings);
  printRow(...widths.map((width, column) => (column === 0 ? '-'.repeat(width) : ':'.padStart(width, '-'))));
  return printRow;
}
