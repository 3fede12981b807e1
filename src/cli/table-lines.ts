import { clipped } from '../base/clipped';
import { formatCount } from '../base/units';
import { cellText, columnsIn, isFigure, sortedRows, type TableData } from '../base/table';
import { tableLines } from './output';

/** A longer text would push the columns after it out of sight. */
const MAX_CELL_LETTERS = 64;

/** The given rows of a table, as a terminal shows them. Times count from `baseNs`. */
export function linesOfTable(table: TableData, rows: readonly number[], baseNs: bigint): string[] {
  const columns = columnsIn('terminal', table, rows).map((column, at, all) => ({
    title: column.title.toLowerCase(),
    figure: isFigure(column),
    cell: (row: number) =>
      clipped(
        cellText(column, row, baseNs) ?? '-',
        at === all.length - 1 ? Infinity : MAX_CELL_LETTERS,
      ),
  }));
  return tableLines(columns, rows);
}

export const ROWS_SHOWN = 20;

/** A table's first rows by its own sort, and how many more there are. */
export function topOf(table: TableData, baseNs: bigint): string[] {
  const rows = sortedRows(table).slice(0, ROWS_SHOWN);
  if (rows.length === 0) return [];
  const hidden = table.total - rows.length;
  return [
    ...linesOfTable(table, rows, baseNs),
    ...(hidden > 0 ? [`and ${formatCount(hidden)} more`] : []),
  ];
}

export const section = (title: string, lines: string[]) =>
  lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
