import { cellText, columnsIn, isFigure, type TableData } from '../base/table';
import { tableLines } from './output';

/** The given rows of a table, as a terminal shows them. Times count from `baseNs`. */
export function linesOfTable(table: TableData, rows: readonly number[], baseNs: bigint): string[] {
  const columns = columnsIn('terminal', table, rows).map((column) => ({
    title: column.title.toLowerCase(),
    figure: isFigure(column),
    cell: (row: number) => cellText(column, row, baseNs) ?? '-',
  }));
  return tableLines(columns, rows);
}
