import { useMemo, type CSSProperties, type ReactNode } from 'react';
import { cellText, columnsIn, isFigure, sortedRows, sortIn, sortOf } from '../../base/table';
import type { ColumnData, Sort, TableData } from '../../base/table';
import { formatExactDuration } from '../../base/units';
import styles from './Table.module.css';
import { Cell, HeaderCell, TableFrame } from './TableFrame';

/** The width of a letter in a cell and in a heading, and a cell's padding, in rem. */
const [LETTER_REM, HEADING_LETTER_REM, PADDING_REM] = [0.53, 0.4, 0.85];
/** Text is cut no shorter than this, and asks for no more room than that. */
const [LEAST_LETTERS, MOST_LETTERS] = [11, 60];
/** A column asks for the room that this share of its different texts need, so that a few long ones do not cut its neighbours. */
const USUAL_SHARE = 0.7;
const COMM_LETTERS = 15;
const DURATION_LETTERS = 6.3;

export interface DataTableProps {
  table: TableData;
  /** What times count from. */
  baseNs: bigint;
  sort?: Sort;
  onSort: (sort: Sort) => void;
  /** Rows are given by their index in `table`. */
  isSelected?: (row: number) => boolean;
  onSelect?: (row: number) => void;
  /** Shown in place of a cell's text, where it gives something. */
  cell?: (column: string, row: number) => ReactNode;
  empty?: ReactNode;
}

const largestOf = ({ values }: ColumnData) =>
  values.reduce<number>(
    (most, value) => (typeof value === 'number' && value > most ? value : most),
    0,
  );

/** A column's track in the grid. Figures are never cut; text shares what room is left. */
function widthOf(column: ColumnData, baseNs: bigint, isSorted: boolean): string {
  const { title, unit, values, lowerBounds } = column;
  const headingRem = HEADING_LETTER_REM * (title.length + (isSorted ? 2 : 0));
  const rem = (letters: number) => `${Math.max(LETTER_REM * letters, headingRem) + PADDING_REM}rem`;
  if (unit === 'duration')
    return `minmax(${rem(DURATION_LETTERS + (lowerBounds?.includes(true) ? 1.5 : 0))}, 8fr)`;
  const texts = new Set(
    values.map((_, row) => cellText(column, row, baseNs) ?? column.blank ?? ''),
  );
  const lengths = Uint32Array.from(texts, ({ length }) => length).sort();
  const letters = Math.max(lengths.at(-1) ?? 0, 1);
  const usualLetters = Math.max(
    lengths[Math.floor(USUAL_SHARE * lengths.length)] ?? 0,
    Math.min(letters, COMM_LETTERS),
  );
  if (isFigure(column)) return `minmax(${rem(letters)}, ${letters}fr)`;
  return `minmax(${rem(letters <= COMM_LETTERS ? 0.92 * letters : LEAST_LETTERS)}, ${3 * Math.min(usualLetters, MOST_LETTERS)}fr)`;
}

/** Where the width is short, what tells the text from its neighbours stays: a tid, or the end of an address. */
function ClippedText({ text }: { text: string }) {
  const [, name, tid] = /^(.+)(\[\d+\])$/s.exec(text) ?? [];
  const isAddress = /^0x[\da-f]+$/.test(text);
  return (
    <span className={tid ? styles.labelled : isAddress ? styles.address : undefined}>
      <bdi>{name ?? text}</bdi>
      {tid}
    </span>
  );
}

/** `largest` is the value that fills a cell with its bar. */
export function DataCell(props: {
  column: ColumnData;
  row: number;
  baseNs: bigint;
  largest?: number;
}) {
  const { column, row, baseNs, largest } = props;
  const value = column.values[row];
  const text = cellText(column, row, baseNs);
  if (text === undefined)
    return (
      <Cell figure={isFigure(column)}>
        <span className={styles.nothing}>{isFigure(column) && '–'}</span>
      </Cell>
    );
  if (typeof value !== 'number')
    return (
      <Cell title={text}>
        <ClippedText text={text} />
      </Cell>
    );
  const bar = largest ? ({ '--bar': `${(100 * value) / largest}%` } as CSSProperties) : undefined;
  return (
    <Cell
      figure
      style={bar}
      title={column.unit === 'duration' ? formatExactDuration(value) : undefined}
    >
      {text}
    </Cell>
  );
}

/** A sortable table of any length. It fills its parent, which must have a height. */
export function DataTable(props: DataTableProps) {
  const { table, baseNs, sort: wanted, onSort, isSelected, onSelect, cell, empty } = props;
  const sort = sortIn(table, wanted);
  const rows = useMemo(() => sortedRows(table, wanted), [table, wanted]);
  const columns = useMemo(
    () =>
      columnsIn('page', table, rows).map((column) => ({
        column,
        width: widthOf(column, baseNs, column.id === sortIn(table, wanted)?.column),
        largest: column.hasBars ? largestOf(column) : undefined,
      })),
    [table, rows, baseNs, wanted],
  );

  const header = columns.map(({ column }) => {
    const own = sort?.column === column.id ? sort : undefined;
    const next = own ? { column: column.id, descending: !own.descending } : sortOf(column);
    return (
      <HeaderCell
        key={column.id}
        figure={isFigure(column)}
        sort={own && (own.descending ? 'descending' : 'ascending')}
      >
        <button title={column.hint} onClick={() => onSort(next)}>
          {column.title}
        </button>
      </HeaderCell>
    );
  });
  const cells = (index: number) =>
    columns.map(({ column, largest }) => {
      const special = cell?.(column.id, rows[index]);
      return special ? (
        <Cell key={column.id}>{special}</Cell>
      ) : (
        <DataCell key={column.id} row={rows[index]} {...{ column, baseNs, largest }} />
      );
    });
  return (
    <TableFrame
      {...{ header, cells, empty }}
      label={table.title}
      widths={columns.map(({ width }) => width)}
      rowCount={rows.length}
      order={sort && `${sort.column} ${sort.descending}`}
      selected={isSelected && rows.findIndex((row) => isSelected(row))}
      onSelect={onSelect && ((index) => onSelect(rows[index]))}
    />
  );
}
