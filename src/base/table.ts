/** One table serves the page, CSV and the command line. It is plain data, so it can cross workers. */
import type { Target } from './tracks';
import { formatBytes, formatCount, formatDuration, formatPercent, formatTimestamp } from './units';

/** `id` is a number that names something. `duration` is in nanoseconds, and `time` in those since the trace's start. */
export type Unit = 'text' | 'id' | 'count' | 'number' | 'duration' | 'time' | 'bytes' | 'share';
/** Undefined is unknown, and sorts last. */
export type CellValue = string | number | undefined;
export type Medium = 'page' | 'terminal' | 'csv';

/** How many rows of a long table the page shows, and how many it saves. */
export const MAX_SHOWN_ROWS = 1000;
export const MAX_EXPORTED_ROWS = 250_000;

export interface ColumnHeading {
  /** Also its heading in CSV, so it names the unit: `running_ns`. */
  id: string;
  title: string;
  unit: Unit;
  hint?: string;
  /** The media that have no room for it. CSV has room for all. */
  omitIn?: readonly Exclude<Medium, 'csv'>[];
  /** The page draws each value's share of the largest behind it. */
  hasBars?: boolean;
  /** A word that its view puts in empty cells. Such a column is shown even with nothing in it. */
  blank?: string;
}

export interface Column<Row> extends ColumnHeading {
  value: (row: Row) => CellValue;
  /** The true value is at least this, as for a wait that had not ended. */
  isLowerBound?: (row: Row) => boolean;
}

export interface ColumnData extends ColumnHeading {
  values: CellValue[];
  lowerBounds?: boolean[];
}

export interface TableData {
  /** Names it in links and in the files that it is saved as. */
  id: string;
  title: string;
  columns: ColumnData[];
  rowCount: number;
  /** How many rows there are in all, of which it has the first `rowCount`. */
  total: number;
  /** Where each row leads on the timeline. */
  targets?: (Target | undefined)[];
  /** The id of the column that it is sorted by at first. */
  sortBy?: string;
}

export interface Sort {
  column: string;
  descending: boolean;
}

export interface TableDefinition<Row> extends Pick<TableData, 'id' | 'title' | 'sortBy'> {
  columns: readonly Column<Row>[];
  target?: (row: Row) => Target | undefined;
}

export function tableOf<Row>(
  { columns, target, ...names }: TableDefinition<Row>,
  rows: readonly Row[],
  total = rows.length,
): TableData {
  return {
    ...names,
    columns: columns.map(({ value, isLowerBound, ...heading }) => ({
      ...heading,
      values: rows.map((row) => value(row)),
      lowerBounds: isLowerBound && rows.map((row) => isLowerBound(row)),
    })),
    rowCount: rows.length,
    total,
    targets: target && rows.map((row) => target(row)),
  };
}

export const isFigure = ({ unit }: ColumnHeading) => unit !== 'text';

/** Amounts sort largest first. */
export const sortOf = ({ id, unit }: ColumnHeading): Sort => ({
  column: id,
  descending: unit !== 'text' && unit !== 'id' && unit !== 'time',
});

/** The sort that was asked for, if the table has its column; else the table's own. */
export function sortIn({ columns, sortBy }: TableData, wanted?: Sort): Sort | undefined {
  if (columns.some(({ id }) => id === wanted?.column)) return wanted;
  const column = columns.find(({ id }) => id === sortBy);
  return column && sortOf(column);
}

/** The indexes of the rows, in order. */
export function sortedRows(table: TableData, wanted?: Sort): number[] {
  const rows = Array.from({ length: table.rowCount }, (_, row) => row);
  const sort = sortIn(table, wanted);
  const column = table.columns.find(({ id }) => id === sort?.column);
  if (!sort || !column) return rows;
  const keys = column.values.map((key) => (typeof key === 'string' ? key.toLowerCase() : key));
  const direction = sort.descending ? -1 : 1;
  return rows.sort((a, b) => {
    const one = keys[a];
    const other = keys[b];
    if (one === other) return 0;
    if (one === undefined || other === undefined) return one === undefined ? 1 : -1;
    return one > other ? direction : one < other ? -direction : 0;
  });
}

const isBlank = (unit: Unit, value: CellValue) =>
  value === undefined || value === '' || (value === 0 && (unit === 'duration' || unit === 'count'));

/** The columns that the medium shows of these rows. Only CSV keeps those with nothing in them. */
export function columnsIn(medium: Medium, { columns }: TableData, rows: readonly number[]) {
  if (medium === 'csv') return columns;
  return columns.filter(
    ({ omitIn, blank, unit, values }) =>
      !omitIn?.includes(medium) &&
      (blank !== undefined || rows.length === 0 || rows.some((row) => !isBlank(unit, values[row]))),
  );
}

const FORMATS: Record<Exclude<Unit, 'time'>, (value: number) => string> = {
  text: String,
  id: String,
  number: (value) => (Number.isInteger(value) ? formatCount(value) : String(+value.toPrecision(6))),
  count: formatCount,
  duration: formatDuration,
  bytes: formatBytes,
  share: formatPercent,
};

/** Times count from `baseNs`: the trace's own, or 0 for relative ones. */
export function formatValue(unit: Unit, value: number, baseNs = 0n): string {
  return unit === 'time' ? formatTimestamp(baseNs, value) : FORMATS[unit](value);
}

/** Undefined where there is nothing to show. */
export function cellText({ unit, values, lowerBounds }: ColumnData, row: number, baseNs: bigint) {
  const value = values[row];
  if (typeof value !== 'number') return value;
  if (value === 0 && unit === 'duration') return undefined;
  return (lowerBounds?.[row] ? '≥ ' : '') + formatValue(unit, value, baseNs);
}

/** The headings, then the rows with all their digits. Times are seconds, on the clock that is shown. */
export function exportedRows(table: TableData, sort: Sort | undefined, baseNs: bigint) {
  const exact = ({ unit, values }: ColumnData, row: number): CellValue => {
    const value = values[row];
    if (typeof value !== 'number') return value;
    if (unit === 'time') return formatTimestamp(baseNs, value);
    return unit === 'duration' ? Math.round(value) : value;
  };
  return [
    table.columns.map(({ id }) => id),
    ...sortedRows(table, sort).map((row) => table.columns.map((column) => exact(column, row))),
  ];
}
