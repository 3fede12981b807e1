import { Download } from 'lucide-react';
import { exportedRows, type TableData } from '../../../base/table';
import { IconButton } from '../../kit/Button';
import { downloadCsv } from '../../kit/csv';
import { DataTable, type DataTableProps } from '../../kit/DataTable';
import { showError } from '../../shell/messages';
import { useTrace, useTraceView } from '../session/context';
import type { TraceView } from '../session/view-state';
import { useClockBase } from './labels';

const sortOfTable = ({ sorts }: TraceView, id: string) => sorts?.find(({ table }) => table === id);

/** A table whose order is in the view's state, and whose times follow the ruler. */
export function TraceTable(props: Omit<DataTableProps, 'baseNs' | 'sort' | 'onSort'>) {
  const { view } = useTrace();
  const { id } = props.table;
  return (
    <DataTable
      {...props}
      baseNs={useClockBase()}
      sort={useTraceView((all) => sortOfTable(all, id))}
      onSort={(sort) => view.sortTable(id, sort)}
    />
  );
}

/** Saves all of a table's rows, in the order and on the clock that are on screen. */
export function SaveTable({ what, load }: { what: string; load: () => Promise<TableData> }) {
  const { view } = useTrace();
  const baseNs = useClockBase();
  const save = (table: TableData) =>
    downloadCsv(
      `perfloupe-${table.id}.csv`,
      exportedRows(table, sortOfTable(view.get(), table.id), baseNs),
    );
  return (
    <IconButton
      icon={Download}
      label={`Export the ${what} as CSV`}
      onClick={() => void load().then(save).catch(showError)}
    />
  );
}
