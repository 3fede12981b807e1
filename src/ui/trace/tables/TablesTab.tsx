import { MAX_EXPORTED_ROWS, MAX_SHOWN_ROWS } from '../../../base/table';
import { formatCount, plural } from '../../../base/units';
import { Segmented } from '../../kit/fields';
import { SaveTable, TraceTable } from '../common/TraceTable';
import { useScope, useTabView, useTrace, useTraceAnswer, useTraceView } from '../session/context';
import styles from './Tables.module.css';

/** The tables of features that have no tab of their own. A row leads to its place on the timeline. */
export function TablesTab() {
  const { info, ask, view } = useTrace();
  const [chosen, change] = useTabView('tables');
  const scope = useScope();
  const selection = useTraceView((view) => view.selection);
  const { id } = info.tables.find((each) => each.id === chosen.id) ?? info.tables[0];
  const { value: table, error } = useTraceAnswer('trace', 'table', [id, scope, MAX_SHOWN_ROWS]);
  const isSelected = (row: number) => {
    const target = table?.targets?.[row];
    return (
      target?.track === selection?.track &&
      target !== undefined &&
      (target.fromNs + target.toNs) / 2 === selection?.ns
    );
  };
  const select = (row: number) => {
    const target = table?.targets?.[row];
    if (target) view.jumpTo(target);
  };
  const shown = table && table.total > table.rowCount ? `${formatCount(table.rowCount)} of ` : '';
  return (
    <div className={styles.events}>
      <div className={styles.filters}>
        <Segmented
          label="Table"
          options={info.tables.map(({ id: value, title }) => ({ value, label: title }))}
          value={id}
          onChange={(next) => change({ id: next })}
        />
        <p role="status">{error ?? (table && shown + plural(table.total, 'row'))}</p>
        <SaveTable what="table" load={() => ask('table', id, scope, MAX_EXPORTED_ROWS)} />
      </div>
      {table && (
        <TraceTable
          {...{ table, isSelected }}
          onSelect={table.targets && select}
          empty="Nothing in this scope."
        />
      )}
    </div>
  );
}
