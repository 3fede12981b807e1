import { rowSortingFeature, tableFeatures, useTable } from '@tanstack/react-table';
import type { ColumnDef } from '@tanstack/react-table';
import { ascending, descending, range } from 'd3';
import { useMemo, type ReactNode } from 'react';
import type { CsvValue } from './csv';
import { Cell, HeaderCell, TableFrame } from './TableFrame';

const features = tableFeatures({ rowSortingFeature });

export interface Column<Row> {
  /** Also its heading in CSV, so it names the unit: `running_ns`. */
  id: string;
  title: ReactNode;
  /** Explains the column on hover. */
  hint?: string;
  /** What is sorted and exported. Undefined sorts last. */
  value: (row: Row) => string | number | undefined;
  cell?: (row: Row) => ReactNode;
  /** Flush right, and sorted largest first. */
  figure?: boolean;
  /** Its track in the grid. */
  width?: string;
}

interface DataTableProps<Row> {
  label: string;
  /** Columns and rows must keep their identity between renders. */
  columns: readonly Column<Row>[];
  rows: Row[];
  /** The id of the column that is sorted by at first. */
  sortBy?: string;
  isSelected?: (row: Row) => boolean;
  onSelect?: (row: Row) => void;
  empty?: ReactNode;
}

export function csvRows<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): CsvValue[][] {
  return [
    columns.map(({ id }) => id),
    ...rows.map((row) => columns.map(({ value }) => value(row))),
  ];
}

/** The table's own row model makes an object for each row, which blocks the page at 5,000 threads. */
function sortedBy<Row>(rows: Row[], { value }: Column<Row>, compare: typeof ascending): Row[] {
  const keys = rows.map(value).map((key) => (typeof key === 'string' ? key.toLowerCase() : key));
  const isBlank = (index: number) => Number(keys[index] === undefined);
  return range(rows.length)
    .sort((a, b) => isBlank(a) - isBlank(b) || compare(keys[a], keys[b]) || 0)
    .map((index) => rows[index]);
}

/** A sortable table of any length. It fills its parent, which must have a height. */
export function DataTable<Row extends object>(props: DataTableProps<Row>) {
  const { label, columns, rows, sortBy, isSelected, onSelect, empty } = props;
  const definitions = useMemo(
    () =>
      columns.map(({ id, value, figure }): ColumnDef<typeof features, Row> => ({
        id,
        accessorFn: value,
        sortDescFirst: figure ?? false,
      })),
    [columns],
  );
  const sorting = columns
    .filter(({ id }) => id === sortBy)
    .map(({ id, figure }) => ({ id, desc: figure ?? false }));
  const table = useTable({
    features,
    columns: definitions,
    data: rows,
    initialState: { sorting },
    enableSortingRemoval: false,
    manualSorting: true,
  });
  const order = table.state.sorting.at(0);
  const sorted = useMemo(() => {
    const column = columns.find(({ id }) => id === order?.id);
    return column ? sortedBy(rows, column, order?.desc ? descending : ascending) : rows;
  }, [rows, columns, order]);

  const header = columns.map(({ id, title, hint, figure }) => {
    const column = table.getColumn(id);
    const direction = column?.getIsSorted();
    return (
      <HeaderCell key={id} figure={figure} sort={direction ? `${direction}ending` : undefined}>
        <button title={hint} onClick={() => column?.toggleSorting()}>
          {title}
        </button>
      </HeaderCell>
    );
  });
  const cells = (index: number) =>
    columns.map(({ id, value, cell, figure }) => (
      <Cell key={id} figure={figure}>
        {(cell ?? value)(sorted[index])}
      </Cell>
    ));
  return (
    <TableFrame
      {...{ label, header, cells, empty }}
      widths={columns.map(
        ({ width, figure }) => width ?? (figure ? 'minmax(5rem, 1fr)' : 'minmax(8rem, 2fr)'),
      )}
      rowCount={sorted.length}
      selected={isSelected && sorted.findIndex(isSelected)}
      onSelect={onSelect && ((index) => onSelect(sorted[index]))}
    />
  );
}
