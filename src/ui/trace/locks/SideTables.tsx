import { Download, X } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { formatCount } from '../../../base/units';
import type { Instant } from '../../../engine/lock-queries/instant';
import type { Grouping, TotalRow, WaitRow } from '../../../engine/lock-queries/tables';
import { Button, IconButton } from '../../kit/Button';
import { downloadCsv } from '../../kit/csv';
import { csvRows, DataTable } from '../../kit/DataTable';
import { Segmented, Switch } from '../../kit/fields';
import { Term } from '../../kit/Term';
import { useTabView, useTrace, useTraceAnswer, useTraceView } from '../session/context';
import type { ViewStore } from '../session/view-state';
import type { Overview } from './answers';
import { Chains } from './Chains';
import { TOTAL_COLUMNS, waitColumns } from './columns';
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
const NOTHING_HERE = 'No waits in this time.';
const CONDITION_HINT =
  'A futex that is waited on for news, as by a condition variable, a semaphore or a join. It has a waker, and no owner.';

interface SideProps {
  overview: Overview;
  instant: Instant | undefined;
  selectedName: string | undefined;
  onInspect: (word: Word) => void;
}

function showWait(view: ViewStore, place: TotalRow['longest']): void {
  if (place.thread >= 0) view.reveal(place);
  showInstant(view, (place.fromNs + place.toNs) / 2);
}

function TableFooter(props: SideProps & { note: ReactNode; onSave: () => void }) {
  const [{ conditions = false }, changeLockView] = useTabView('locks');
  return (
    <div className={styles.footer}>
      {props.selectedName && (
        <Button icon={X} title="Show all locks" onClick={() => changeLockView({ lock: undefined })}>
          {props.selectedName}
        </Button>
      )}
      <span className={styles.note}>{props.note}</span>
      {props.overview.hasConditions && (
        <Switch
          label={<Term hint={CONDITION_HINT}>Conditions</Term>}
          value={conditions}
          onChange={(next) => changeLockView({ conditions: next })}
        />
      )}
      <IconButton icon={Download} label="Save the table as CSV" onClick={props.onSave} />
    </div>
  );
}

function noteOn(grouping: Grouping, rows: TotalRow[], count: number, { hasStacks }: Overview) {
  if (grouping === 'callers' && !hasStacks) return 'Callers need stacks: record with -g.';
  if (grouping === 'callers' && rows.every(({ name }) => name === 'unknown')) {
    return "Drop that boot's /proc/kallsyms here for names.";
  }
  return count > rows.length && `The heaviest ${formatCount(rows.length)} of ${formatCount(count)}`;
}

function Totals({ grouping, ...side }: SideProps & { grouping: Grouping }) {
  const [{ lock, conditions }, changeLockView] = useTabView('locks');
  const { view } = useTrace();
  const range = useTraceView((view) => view.range);
  const isLocks = grouping === 'locks';
  const { value } = useTraceAnswer('locks', 'totals', [
    grouping,
    range,
    isLocks ? undefined : lock,
    conditions,
  ]);
  const [picked, setPicked] = useState<string>();
  if (!value) return null;
  const { rows, count } = value;
  const pick = ({ id, longest }: TotalRow) => {
    if (isLocks) return changeLockView({ lock: id });
    setPicked(id);
    showWait(view, longest);
  };
  return (
    <>
      <DataTable
        label={`Wait time by ${grouping}`}
        columns={TOTAL_COLUMNS[grouping]}
        rows={rows}
        sortBy="total_wait_ns"
        isSelected={({ id }) => id === (isLocks ? lock : picked)}
        onSelect={pick}
        empty={NOTHING_HERE}
      />
      <TableFooter
        {...side}
        note={noteOn(grouping, rows, count, side.overview)}
        onSave={() => downloadCsv(`${grouping}.csv`, csvRows(TOTAL_COLUMNS[grouping], rows))}
      />
    </>
  );
}

function LongestWaits(side: SideProps) {
  const [{ lock, conditions }] = useTabView('locks');
  const { view } = useTrace();
  const range = useTraceView((view) => view.range);
  const { value } = useTraceAnswer('locks', 'waits', [range, lock, conditions]);
  const columns = useMemo(() => waitColumns(side.onInspect), [side.onInspect]);
  const [picked, setPicked] = useState<number>();
  if (!value) return null;
  const { rows, count } = value;
  const pick = (row: WaitRow) => {
    setPicked(row.wait);
    showWait(view, row);
  };
  return (
    <>
      <DataTable
        label="Longest waits"
        {...{ columns, rows }}
        sortBy="wait_ns"
        isSelected={({ wait }) => wait === picked}
        onSelect={pick}
        empty={NOTHING_HERE}
      />
      <TableFooter
        {...side}
        note={
          count > rows.length && `The longest ${formatCount(rows.length)} of ${formatCount(count)}`
        }
        onSave={() => downloadCsv('waits.csv', csvRows(columns, rows))}
      />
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
      {table === 'chains' && <Chains instant={side.instant} />}
      {table === 'waits' && <LongestWaits {...side} />}
      {table !== 'chains' && table !== 'waits' && <Totals key={table} grouping={table} {...side} />}
    </section>
  );
}
