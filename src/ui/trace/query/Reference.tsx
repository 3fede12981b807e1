import { formatCount } from '../../../base/units';
import type { TableSchema } from '../../../engine/sql/table';
import { quoted } from './completion';
import { EXAMPLES } from './examples';
import styles from './Query.module.css';

interface Props {
  tables: readonly TableSchema[];
  sql: string;
  onRun: (sql: string) => void;
  onInsert: (text: string) => void;
}

function TableEntry({
  table,
  onRun,
  onInsert,
}: Omit<Props, 'tables' | 'sql'> & { table: TableSchema }) {
  const { name, about, lack, eventCount, columns } = table;
  return (
    <details>
      <summary title={about}>
        <code>{name}</code>
        <small>{lack ? 'empty' : eventCount && formatCount(eventCount)}</small>
      </summary>
      <p>{lack ?? about}</p>
      {columns.map((column) => (
        <button
          key={column.name}
          title={column.about}
          onClick={() => onInsert(quoted(column.name))}
        >
          <code>{column.name}</code>
          <small>{column.type?.toLowerCase()}</small>
        </button>
      ))}
      <button
        className={styles.peek}
        onClick={() => onRun(`SELECT *\nFROM ${quoted(name)}\nLIMIT 100`)}
      >
        Show its first rows
      </button>
    </details>
  );
}

/** The examples that this trace can answer, and its tables. */
export function Reference({ tables, sql, ...actions }: Props) {
  const entries = (areOfEvents: boolean) =>
    tables
      .filter(({ eventCount }) => (eventCount !== undefined) === areOfEvents)
      .map((table) => <TableEntry key={table.name} table={table} {...actions} />);
  const examples = EXAMPLES.filter(({ table }) =>
    tables.some(({ name, lack }) => name === table && !lack),
  );
  return (
    <div className={styles.reference}>
      <h3>Examples</h3>
      {examples.map((example) => (
        <button
          key={example.title}
          aria-pressed={example.sql === sql}
          onClick={() => actions.onRun(example.sql)}
        >
          {example.title}
        </button>
      ))}
      <h3>Tables</h3>
      <p>Times are nanoseconds from the trace's start.</p>
      {entries(false)}
      <h3>Events, with their fields</h3>
      {entries(true)}
    </div>
  );
}
