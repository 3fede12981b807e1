import { useDeferredValue } from 'react';
import type { Grouping } from '../../../base/groupings';
import { Button } from '../../kit/Button';
import { GroupBy } from '../common/GroupBy';
import { SaveTable, TraceTable } from '../common/TraceTable';
import { useScope, useTabView, useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { LatencyHistogram } from './LatencyHistogram';
import styles from './Tables.module.css';

const emptyText = (search: string) =>
  search ? 'No thread matches the search.' : 'This recording names no threads.';

function Threads() {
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
    <>
      <TraceTable
        table={table}
        isSelected={(row) => trackOf(row) === selected}
        onSelect={(row) => view.goTo({ track: trackOf(row) })}
        empty={emptyText(scope.search)}
      />
      <SaveTable what="threads" load={() => ask('table', 'threads', scope, Infinity)} />
    </>
  );
}

/** A row opens its group: it becomes the scope, and its threads are listed. */
function Groups({ grouping }: { grouping: Grouping }) {
  const { view } = useTrace();
  const scope = useScope();
  const groups = useTraceAnswer('trace', 'groups', [grouping, scope]).value;
  if (!groups) return null;
  const open = (row: number) => {
    view.markJump();
    view.searchFor(groups.searches[row]);
    view.set({ threads: { groupBy: 'thread' } });
  };
  return (
    <>
      <TraceTable
        table={groups.table}
        cell={(column, row) =>
          column === 'group' && (
            <Button variant="link" title="List its threads" onClick={() => open(row)}>
              <bdi>{groups.table.columns[0].values[row]}</bdi>
            </Button>
          )
        }
        empty={emptyText(scope.search)}
      />
      <SaveTable what="groups" load={() => Promise.resolve(groups.table)} />
    </>
  );
}

export function ThreadGrouping() {
  const [{ groupBy = 'thread' }, change] = useTabView('threads');
  return (
    useTrace().info.hasSwitches && (
      <GroupBy value={groupBy} onChange={(next) => change({ groupBy: next })} />
    )
  );
}

export function ThreadsTab() {
  const [{ groupBy = 'thread' }] = useTabView('threads');
  const { evidence, hasSwitches } = useTrace().info;
  return (
    <div className={styles.threads}>
      {groupBy === 'thread' || !hasSwitches ? <Threads /> : <Groups grouping={groupBy} />}
      {evidence.includes('wakeups') && <LatencyHistogram />}
    </div>
  );
}
