import { useDeferredValue } from 'react';
import { SaveTable, TraceTable } from '../common/TraceTable';
import { useScope, useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { LatencyHistogram } from './LatencyHistogram';
import styles from './Tables.module.css';

export function ThreadsTab() {
  const { ask, view } = useTrace();
  const scope = useScope();
  const selected = useTraceView((view) => view.selection?.track);
  // Deferred, so that sorting and drawing thousands of threads is done in short tasks.
  const table = useDeferredValue(
    useTraceAnswer('trace', 'table', ['threads', scope, Infinity]).value,
  );
  if (!table) return null;
  const trackOf = (row: number) => table.targets![row]!.track;
  return (
    <div className={styles.threads}>
      <TraceTable
        table={table}
        isSelected={(row) => trackOf(row) === selected}
        onSelect={(row) => view.goTo({ track: trackOf(row) })}
        empty={scope.search ? 'No thread matches the search.' : 'This recording names no threads.'}
      />
      <SaveTable what="threads" load={() => ask('table', 'threads', scope, Infinity)} />
      <LatencyHistogram />
    </div>
  );
}
