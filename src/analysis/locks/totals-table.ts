import { tableOf, type Column } from '../../base/table';
import { threadTrack, type TrackId } from '../../base/tracks';
import { holderOf } from './claim';
import type { Contention } from './contention';
import { keyOf } from './lock-table';
import { tallyBy, type Tally } from './totals';
import { passes, targetOf, typeOf, type WaitFilter } from './wait-filter';
import type { Wait } from './waits';

export type Grouping = 'locks' | 'callers' | 'waiters' | 'owners';

interface Group {
  title: string;
  hint?: string;
  /** Undefined leaves the wait out. */
  key: (wait: Wait) => number | string | undefined;
  name: (wait: Wait) => string;
  type?: (wait: Wait) => string;
  /** In place of the waiter's. */
  track?: (wait: Wait) => { track: TrackId } | undefined;
}

function groupsOf(contention: Contention): Record<Grouping, Group> {
  const { waits, callers } = contention;
  const ownerOf = (wait: Wait) => holderOf(waits.owner[wait]);
  return {
    locks: {
      title: 'Lock',
      key: (wait) => waits.lock[wait],
      name: (wait) => contention.nameOf(waits.lock[wait]),
      type: (wait) => contention.lockOf(wait).kind,
    },
    callers: {
      title: 'Caller',
      hint: 'The first frame outside the locking code.',
      key: (wait) => `${typeOf(contention, wait)} ${callers.of(wait)}`,
      name: (wait) => callers.of(wait) ?? 'unknown',
      type: (wait) => typeOf(contention, wait),
    },
    waiters: {
      title: 'Waiter',
      key: (wait) => waits.thread[wait],
      name: (wait) => contention.waiterLabel(waits.thread[wait]),
    },
    owners: {
      title: 'Owner',
      hint: 'Each whole wait goes to the owner at its start, as with perf lock contention -o.',
      key: (wait) => (contention.isCondition(wait) ? undefined : ownerOf(wait)),
      name: (wait) => contention.holderLabel(ownerOf(wait)),
      track: (wait) => (ownerOf(wait) >= 0 ? { track: threadTrack(ownerOf(wait)) } : undefined),
    },
  };
}

const finished = (id: string, title: string, ns: (tally: Tally) => number): Column<Tally> => ({
  id,
  title,
  unit: 'duration',
  value: (tally) => (tally.contended > 0 ? ns(tally) : undefined),
});

const FIGURES: Column<Tally>[] = [
  {
    id: 'contended',
    title: 'Contended',
    hint: 'Finished waits, as perf counts them.',
    unit: 'count',
    value: ({ contended }) => contended,
  },
  { ...finished('total_wait_ns', 'Total', ({ waitNs }) => waitNs), hasBars: true },
  finished('max_wait_ns', 'Max', ({ maxWaitNs }) => maxWaitNs),
  finished('avg_wait_ns', 'Average', ({ waitNs, contended }) => waitNs / contended),
  {
    id: 'unfinished',
    title: 'Open',
    hint: 'Waits that are open when the trace ends, or whose end was lost. The columns before leave them out.',
    unit: 'count',
    value: ({ unfinished }) => unfinished,
  },
  {
    id: 'unfinished_wait_ns',
    title: 'Open for',
    unit: 'duration',
    omitIn: ['page'],
    value: ({ unfinishedNs }) => unfinishedNs,
    isLowerBound: () => true,
  },
];

/** Wait time by lock, caller, waiter or owner, heaviest first, and conditions after all real locks. A row leads to its longest wait. */
export function totalsTable(
  contention: Contention,
  grouping: Grouping,
  filter: WaitFilter,
  limit: number,
) {
  const { title, hint, key, name, type, track } = groupsOf(contention)[grouping];
  const tallies = tallyBy(contention, filter, (wait) =>
    passes(contention, filter, wait) ? key(wait) : undefined,
  );
  const rank = ({ longest }: Tally) =>
    Number(grouping === 'locks' && contention.isCondition(longest));
  const rows = [...tallies]
    .sort(([, a], [, b]) => rank(a) - rank(b) || b.allNs - a.allNs)
    .slice(0, limit);
  const text = (heading: string, of: (wait: Wait) => string): Column<Tally> => ({
    id: heading.toLowerCase(),
    title: heading,
    unit: 'text',
    value: ({ longest }) => of(longest),
  });
  const table = tableOf(
    {
      id: grouping,
      title: `Wait time by ${grouping}`,
      columns: [{ ...text(title, name), hint }, ...(type ? [text('Type', type)] : []), ...FIGURES],
      target: ({ longest }) => ({ ...targetOf(contention, filter, longest), ...track?.(longest) }),
    },
    rows.map(([, tally]) => tally),
    tallies.size,
  );
  const waits = rows.map(([, { longest }]) => longest);
  return { ...table, waits, lockKeys: waits.map((wait) => keyOf(contention.lockOf(wait))) };
}
