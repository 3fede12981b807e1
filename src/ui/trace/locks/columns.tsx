import { formatCount, formatDuration } from '../../../base/units';
import type { Grouping, TotalRow, WaitRow } from '../../../engine/lock-queries/tables';
import { Button } from '../../kit/Button';
import type { Column } from '../../kit/DataTable';
import styles from './Locks.module.css';
import type { Word } from './WordInspector';

const NAME_WIDTH = 'minmax(6rem, 1fr)';
const ENDINGS = {
  open: 'Still open at the end',
  lost: 'Its end was lost',
  failed: 'Gave up',
  ended: undefined,
};

/** Addresses differ at their ends, so they lose their beginnings. */
const clipped = (text: string) => (
  <span className={/^0x[\da-f]+$/.test(text) ? styles.address : undefined} title={text}>
    <bdi>{text}</bdi>
  </span>
);

function timeColumn(id: string, title: string, ns: (row: TotalRow) => number): Column<TotalRow> {
  return {
    id,
    title,
    figure: true,
    width: '4rem',
    value: (row) => (row.contended > 0 ? Math.round(ns(row)) : undefined),
    cell: (row) => (row.contended > 0 ? formatDuration(ns(row)) : '–'),
  };
}

const TYPE: Column<TotalRow> = {
  id: 'type',
  title: 'Type',
  width: '4.9rem',
  value: ({ type }) => type,
  cell: ({ type }) => clipped(type),
};
const FIGURES: Column<TotalRow>[] = [
  {
    id: 'contended',
    title: 'Contended',
    hint: 'Finished waits, as perf counts them. After a +, those that are open or whose end was lost.',
    figure: true,
    width: '4.6rem',
    value: ({ contended }) => contended,
    cell: ({ contended, unfinished }) =>
      formatCount(contended) + (unfinished > 0 ? ` +${formatCount(unfinished)}` : ''),
  },
  timeColumn('total_wait_ns', 'Total', ({ waitNs }) => waitNs),
  timeColumn('max_wait_ns', 'Max', ({ maxWaitNs }) => maxWaitNs),
  timeColumn('avg_wait_ns', 'Average', ({ waitNs, contended }) => waitNs / contended),
];

function nameColumn(title: string, hint?: string): Column<TotalRow> {
  return {
    id: title.toLowerCase(),
    title,
    hint,
    width: NAME_WIDTH,
    value: ({ name }) => name,
    cell: ({ name }) => clipped(name),
  };
}

export const TOTAL_COLUMNS: Record<Grouping, Column<TotalRow>[]> = {
  locks: [nameColumn('Lock'), TYPE, ...FIGURES],
  callers: [nameColumn('Caller', 'The first frame outside the locking code.'), TYPE, ...FIGURES],
  waiters: [nameColumn('Waiter'), ...FIGURES],
  owners: [
    nameColumn(
      'Owner',
      'Each whole wait goes to the owner at its start, as with perf lock contention -o.',
    ),
    ...FIGURES,
  ],
};

export function waitColumns(onInspect: (word: Word) => void): Column<WaitRow>[] {
  const named = (id: 'waiter' | 'lock' | 'owner', title: string): Column<WaitRow> => ({
    id,
    title,
    width: NAME_WIDTH,
    value: (row) => row[id],
    cell: (row) => clipped(row[id]),
  });
  return [
    {
      id: 'wait_ns',
      title: 'Wait',
      figure: true,
      width: '4.8rem',
      value: ({ fromNs, toNs }) => toNs - fromNs,
      cell: ({ fromNs, toNs, outcome }) => (
        <span title={ENDINGS[outcome]}>
          {(outcome === 'open' || outcome === 'lost' ? '≥ ' : '') + formatDuration(toNs - fromNs)}
        </span>
      ),
    },
    named('waiter', 'Waiter'),
    named('lock', 'Lock'),
    { ...named('owner', 'Owner'), width: 'minmax(6rem, 1.9fr)' },
    {
      id: 'evidence',
      title: 'Evidence',
      width: '4.4rem',
      value: ({ evidence }) => evidence ?? undefined,
      cell: ({ evidence, word }) =>
        word ? (
          <Button variant="link" title={`Inspect ${word.text}`} onClick={() => onInspect(word)}>
            {evidence ?? 'word'}
          </Button>
        ) : (
          evidence
        ),
    },
  ];
}
