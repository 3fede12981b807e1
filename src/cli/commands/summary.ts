import { reportCell, type LockReport } from '../../base/lock-report';
import { formatCount, formatDuration, plural } from '../../base/units';
import { summarize, type Summary } from '../../engine/summary';
import { loadPaths, type LoadFlags } from '../load';
import { noticeLines, printJson, printLines, tableLines, type Column } from '../output';

const ROWS_SHOWN = 20;

type ThreadRow = Summary['threads'][number];
type LockRow = Summary['locks'][number];

const duration = (ns: number | undefined) => (ns ? formatDuration(ns) : '-');
const stateColumn = (title: keyof ThreadRow['stateNs']): Column<ThreadRow> => ({
  title,
  cell: ({ stateNs }) => duration(stateNs[title]),
  figure: true,
});

const USUAL_STATES = ['running', 'runnable', 'preempted', 'sleeping', 'uninterruptible'] as const;
/** Each gets a column only if a thread that is shown was in it. */
const OTHER_STATES = ['idle', 'stopped', 'misreported', 'unknown'] as const;

const threadColumns = (shown: ThreadRow[]): Column<ThreadRow>[] => [
  { title: 'thread', cell: ({ comm }) => comm || 'unnamed' },
  { title: 'tid', cell: ({ tid }) => String(tid), figure: true },
  ...USUAL_STATES.map(stateColumn),
  ...OTHER_STATES.filter((key) => shown.some(({ stateNs }) => stateNs[key] > 0)).map(stateColumn),
  { title: 'switches', cell: ({ switchesOut }) => formatCount(switchesOut), figure: true },
  {
    title: 'worst wakeup',
    cell: ({ wakeupLatency }) => duration(wakeupLatency?.maxNs),
    figure: true,
  },
];

const LOCK_COLUMNS: Column<LockRow>[] = [
  { title: 'lock', cell: ({ lock, symbol }) => symbol ?? lock },
  { title: 'type', cell: ({ kind }) => kind },
  { title: 'contended', cell: ({ contended }) => formatCount(contended), figure: true },
  { title: 'total wait', cell: ({ waitNs }) => duration(waitNs), figure: true },
  { title: 'max wait', cell: ({ maxWaitNs }) => duration(maxWaitNs), figure: true },
  {
    title: 'unfinished',
    cell: ({ unfinished }) => (unfinished ? formatCount(unfinished) : '-'),
    figure: true,
  },
];

const section = (title: string, lines: string[]) =>
  lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];

function topTable<Row>(columns: Column<Row>[], rows: Row[]): string[] {
  if (rows.length === 0) return [];
  const hidden = rows.length - ROWS_SHOWN;
  const more = hidden > 0 ? [`and ${formatCount(hidden)} more, which --json lists`] : [];
  return [...tableLines(columns, rows.slice(0, ROWS_SHOWN)), ...more];
}

function savedTable({ columns, rows }: LockReport): string[] {
  const shown = columns.map((column): Column<LockReport['rows'][number]> => ({
    title: column.title,
    cell: (row) => reportCell(column, row),
    figure: column.kind !== 'text',
  }));
  return topTable(shown, rows);
}

function report({ threads, locks, findings, notices, ...trace }: Summary): string[] {
  const facts = [
    plural(trace.events, 'event'),
    formatDuration(trace.durationNs),
    plural(trace.cpus, 'CPU'),
    plural(threads.length, 'thread'),
    ...(trace.kernel ? [`Linux ${trace.kernel}`] : []),
  ];
  const scheduled = threads
    .filter(({ switchesOut, stateNs }) => switchesOut > 0 || stateNs.running > 0)
    .sort((a, b) => b.stateNs.running - a.stateNs.running);
  return [
    trace.lockReport ? trace.format : `${trace.format}: ${facts.join(', ')}`,
    ...section(
      'Findings',
      findings.map(({ message }, index) => `${index + 1}. ${message}`),
    ),
    ...section('Threads', topTable(threadColumns(scheduled.slice(0, ROWS_SHOWN)), scheduled)),
    ...section(
      'Locks',
      trace.lockReport ? savedTable(trace.lockReport) : topTable(LOCK_COLUMNS, locks),
    ),
    ...section('Notices', noticeLines(notices)),
  ];
}

export async function summary(
  paths: string[],
  options: LoadFlags & { json?: boolean },
): Promise<void> {
  const result = summarize(await loadPaths(paths, options));
  if (options.json) printJson(result);
  else printLines(report(result));
}
