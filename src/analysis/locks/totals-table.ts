import { tableOf, type Column } from '../../base/table';
import { threadTrack, type TrackId } from '../../base/tracks';
import { holderOf } from './claim';
import type { Contention } from './contention';
import { keyOf } from './lock-table';
import { blameOf, blockedBySlice, tallyBy, type Tally } from './totals';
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
  omitIn: ['page'],
  value: (tally) => (tally.contended > 0 ? ns(tally) : undefined),
});

/** Open waits count, as in the graph. With none, these are perf's figures. */
const withOpen = (id: string, title: string, ns: (tally: Tally) => number): Column<Tally> => ({
  id,
  title,
  hint: 'With ≥, open waits count with their time so far.',
  unit: 'duration',
  omitIn: ['terminal'],
  value: ns,
  isLowerBound: ({ unfinished }) => unfinished > 0,
});

const TOTAL = { ...withOpen('all_wait_ns', 'Total', ({ allNs }) => allNs), hasBars: true };
const AVERAGE: Column<Tally> = {
  ...finished('avg_wait_ns', 'Average', ({ waitNs, contended }) => waitNs / contended),
  hint: 'Of the finished waits.',
  omitIn: undefined,
};

const FIGURES: Column<Tally>[] = [
  {
    id: 'waits',
    title: 'Waits',
    unit: 'count',
    omitIn: ['terminal'],
    value: (tally) => tally.contended + tally.unfinished,
  },
  TOTAL,
  withOpen('longest_wait_ns', 'Max', ({ longestNs }) => longestNs),
  {
    id: 'contended',
    title: 'Contended',
    unit: 'count',
    omitIn: ['page'],
    value: ({ contended }) => contended,
  },
  finished('total_wait_ns', 'Total', ({ waitNs }) => waitNs),
  finished('max_wait_ns', 'Max', ({ maxWaitNs }) => maxWaitNs),
  AVERAGE,
  {
    id: 'unfinished',
    title: 'Open',
    hint: 'Waits that are open when the trace ends, or that were not seen whole. perf leaves them out.',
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

/** The graph splits a wait among the lock's holders, so an owner has its figure too. */
function ownerFigures(contention: Contention, filter: WaitFilter): Column<Tally>[] {
  const blockedNs = blockedBySlice(contention, filter);
  const heldNs = new Map<number, number>();
  for (const { index, kind } of contention.locks) {
    if (kind === 'condition' || index !== (filter.lock ?? index)) continue;
    for (const { holder, ns } of blameOf(contention, blockedNs, index))
      heldNs.set(holder, (heldNs.get(holder) ?? 0) + ns);
  }
  const whileHeld: Column<Tally> = {
    id: 'while_held_ns',
    title: 'While held',
    hint: 'The time that others waited while it held the lock, as in the graph. Total has whole waits, by who held the lock as they began.',
    unit: 'duration',
    value: ({ longest }) => heldNs.get(holderOf(contention.waits.owner[longest])),
  };
  return FIGURES.flatMap((column) => {
    if (column === AVERAGE) return { ...column, omitIn: ['page'] as const };
    return column === TOTAL ? [column, whileHeld] : column;
  });
}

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
      columns: [
        { ...text(title, name), hint },
        ...(type ? [text('Type', type)] : []),
        ...(grouping === 'owners' ? ownerFigures(contention, filter) : FIGURES),
      ],
      sortBy: rows.some(([, tally]) => rank(tally) > 0) ? undefined : TOTAL.id,
      target: ({ longest }) => ({ ...targetOf(contention, filter, longest), ...track?.(longest) }),
    },
    rows.map(([, tally]) => tally),
    tallies.size,
  );
  const waits = rows.map(([, { longest }]) => longest);
  return { ...table, waits, lockKeys: waits.map((wait) => keyOf(contention.lockOf(wait))) };
}
