import { useState } from 'react';
import type { Sort, TableData } from '../../../base/table';
import { DataTable } from '../../kit/DataTable';
import { useTrace } from '../session/context';
import styles from './Query.module.css';

/** Its order is the query's own until a heading is clicked, so no sort is kept for the next result. */
export function ResultTable({ table }: { table: TableData }) {
  const { view } = useTrace();
  const [sort, setSort] = useState<Sort>();
  const [selected, setSelected] = useState<number>();
  const select = (row: number) => {
    const target = table.targets?.[row];
    setSelected(row);
    if (!target) return;
    view.jumpTo(target);
    view.set({ maximised: false });
  };
  // Other tables leave both NULL and no time blank. SQL tells them apart.
  const cell = (id: string, row: number) => {
    const { unit, values, blank } = table.columns.find((column) => column.id === id)!;
    const isNull = values[row] === undefined;
    return (
      (isNull || (unit === 'duration' && values[row] === 0)) && (
        <div className={styles.blank} data-null={isNull} data-figure={unit !== 'text'}>
          {isNull ? blank : '0'}
        </div>
      )
    );
  };
  return (
    <DataTable
      {...{ table, sort, cell }}
      baseNs={0n}
      onSort={setSort}
      isSelected={(row) => row === selected}
      onSelect={table.targets && select}
      empty="No rows."
    />
  );
}
