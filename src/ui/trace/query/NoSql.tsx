import { useTabView } from '../session/context';
import styles from './Query.module.css';

/** The SQL tab of the single file. */
export default function NoSql() {
  const [{ sql }] = useTabView('query');
  return (
    <>
      <p className={styles.hint}>
        This single file has no SQL, as DuckDB would add 34 MB to it. Open the trace with{' '}
        <code>perfloupe</code> or a hosted copy, or run <code>perfloupe query</code>.
      </p>
      {sql && <pre className={styles.hint}>{sql}</pre>}
    </>
  );
}
