import { Download } from 'lucide-react';
import { useDeferredValue, useMemo } from 'react';
import { IconButton } from '../../kit/Button';
import { downloadCsv } from '../../kit/csv';
import { csvRows, DataTable } from '../../kit/DataTable';
import { useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { matcherOf } from '../timeline/rows';
import { LatencyHistogram } from './LatencyHistogram';
import styles from './Tables.module.css';
import { THREAD_COLUMNS, UNSCHEDULED_COLUMNS, type ThreadRow } from './thread-columns';

const NO_ROWS: ThreadRow[] = [];

export function ThreadsTab() {
  const { info, view } = useTrace();
  const range = useTraceView((view) => view.range);
  const search = useTraceView((view) => view.search);
  const selected = useTraceView((view) => view.selection?.thread);
  const inRange = useTraceAnswer('trace', 'statsIn', range && [range]).value;
  const stats = (range && inRange) ?? info.stats;
  const rows = useMemo(
    () =>
      info.threads
        .filter(matcherOf(search))
        .map((thread) => ({ ...thread, ...stats[thread.index] })),
    [info, search, stats],
  );
  // Sorting and drawing thousands of threads is then done in short tasks.
  const shownRows = useDeferredValue(rows, NO_ROWS);
  const columns = info.hasSwitches ? THREAD_COLUMNS : UNSCHEDULED_COLUMNS;
  const empty = search ? 'No thread matches the search.' : 'This recording names no threads.';
  return (
    <div className={styles.threads}>
      <DataTable
        label="Threads"
        columns={columns}
        rows={shownRows}
        sortBy="running_ns"
        isSelected={({ index }) => index === selected}
        onSelect={({ index }) => view.goTo({ thread: index })}
        empty={rows.length === 0 && empty}
      />

      <IconButton
        icon={Download}
        label="Export the threads as CSV"
        onClick={() => downloadCsv('perfloupe-threads.csv', csvRows(columns, rows))}
      />
      <LatencyHistogram />
    </div>
  );
}
