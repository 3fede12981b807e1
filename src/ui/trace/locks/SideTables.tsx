import { X } from 'lucide-react';
import type { Grouping } from '../../../analysis/locks/totals-table';
import { MAX_EXPORTED_ROWS, MAX_SHOWN_ROWS, type TableData } from '../../../base/table';
import { formatCount } from '../../../base/units';
import type { Instant } from '../../../engine/lock-queries/instant';
import { Button } from '../../kit/Button';
import { Segmented, Switch } from '../../kit/fields';
import { Term } from '../../kit/Term';
import { SaveTable, TraceTable } from '../common/TraceTable';
import { useScope, useTabView, useTrace, useTraceAnswer } from '../session/context';
import type { Overview } from './answers';
import { Chains } from './Chains';
import { showInstant } from './instant';
import styles from './Locks.module.css';
import type { Word } from './WordInspector';

const TABLES = [
  { value: 'chains', label: 'Chains' },
  { value: 'locks', label: 'Locks' },
  { value: 'callers', label: 'Callers' },
  { value: 'waiters', label: 'Waiters' },
  { value: 'owners', label: 'Owners' },
  { value: 'waits', label: 'Waits' },
] as const;
const CONDITION_HINT =
  'A futex that is waited on for news, as by a condition variable, a semaphore or a join. It has a waker, and no owner.';

interface SideProps {
  overview: Overview;
  instant: Instant | undefined;
  selectedName: string | undefined;
  onInspect: (word: Word) => void;
}

function noteOn({ id, columns, rowCount, total }: TableData, { hasStacks }: Overview) {
  if (id === 'callers' && !hasStacks) return 'Callers need stacks: record with -g.';
  if (id === 'callers' && columns[0].values.every((name) => name === 'unknown'))
    return "Drop that boot's /proc/kallsyms here for names.";
  if (id === 'owners' && total === rowCount)
    return 'Total goes by the owner as a wait began. The graph shows While held.';
  const first = id === 'waits' ? 'longest' : 'heaviest';
  return total > rowCount && `The ${first} ${formatCount(rowCount)} of ${formatCount(total)}`;
}

function LockTable({
  name,
  overview,
  selectedName,
  onInspect,
}: SideProps & { name: Grouping | 'waits' }) {
  const [{ lock, wait, conditions = false }, change] = useTabView('locks');
  const { view, client } = useTrace();
  const isLocks = name === 'locks';
  const filter = [useScope(), isLocks ? undefined : lock, conditions] as const;
  const table = useTraceAnswer('locks', 'table', [name, MAX_SHOWN_ROWS, ...filter]).value;
  if (!table) return null;
  const pick = (row: number) => {
    const target = table.targets?.[row];
    if (isLocks || !target) return change({ lock: table.lockKeys?.[row] });
    change({ wait: table.waits[row] });
    view.reveal(target);
    showInstant(view, (target.fromNs + target.toNs) / 2);
  };
  const wordButton = (column: string, row: number) => {
    const word = column === 'evidence' && table.words?.[row];
    return (
      word && (
        <Button variant="link" title={`Inspect ${word.text}`} onClick={() => onInspect(word)}>
          {table.columns.find(({ id }) => id === column)?.values[row] ?? 'word'}
        </Button>
      )
    );
  };
  return (
    <>
      <TraceTable
        table={table}
        isSelected={(row) => (isLocks ? table.lockKeys?.[row] === lock : table.waits[row] === wait)}
        onSelect={pick}
        cell={wordButton}
        empty="No waits in this scope."
      />
      <div className={styles.footer}>
        {selectedName && (
          <Button icon={X} title="Show all locks" onClick={() => change({ lock: undefined })}>
            {selectedName}
          </Button>
        )}
        <span className={styles.note}>{noteOn(table, overview)}</span>
        {overview.hasConditions && (
          <Switch
            label={<Term hint={CONDITION_HINT}>Conditions</Term>}
            value={conditions}
            onChange={(next) => change({ conditions: next })}
          />
        )}
        <SaveTable
          what="table"
          load={() => client.call('locks', 'table', name, MAX_EXPORTED_ROWS, ...filter)}
        />
      </div>
    </>
  );
}

export function SideTables(side: SideProps) {
  const [{ table = 'chains' }, changeLockView] = useTabView('locks');
  return (
    <section className={styles.side} aria-label="Lock tables">
      <div className={styles.toolbar}>
        <Segmented
          label="Table"
          options={TABLES}
          value={table}
          onChange={(next) => changeLockView({ table: next })}
        />
      </div>
      {table === 'chains' ? (
        <Chains instant={side.instant} />
      ) : (
        <LockTable key={table} name={table} {...side} />
      )}
    </section>
  );
}
