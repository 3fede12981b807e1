import { type CSSProperties, type ReactNode } from 'react';
import { cellText, isFigure, sortIn, sortOf } from '../../base/table';
import type { ColumnData, Sort, TableData } from '../../base/table';
import { formatExactDuration } from '../../base/units';
import styles from './Table.module.css';
import { layoutOf } from './table-layout';
import { Cell, HeaderCell, TableFrame } from './TableFrame';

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
  const { rows, columns } = layoutOf(table, sort, baseNs);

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
