import { once } from 'node:events';
import { recorderOf } from '../../analysis/recorders';
import { formatDuration, formatTimestamp } from '../../base/units';
import { listWaits, type WaitRecord } from '../../engine/wait-list';
import { loadPaths, type LoadFlags } from '../load';
import { printable, printLines, printNotices, tableLines, type Column } from '../output';

/** Waits are printed this many at a time, and a table starts again after as many. */
const BATCH = 10_000;

function lengthOf({ beginNs, endNs, outcome }: WaitRecord): string {
  if (endNs === null) return outcome === 'open' ? 'open' : 'end lost';
  const length = formatDuration(Number(BigInt(endNs) - BigInt(beginNs)));
  return outcome === 'failed' ? `gave up, ${length}` : length;
}

function ownerOf(wait: WaitRecord): string {
  const { kind, owner, ownerComm, heldByReaders, behindWriter, behindWriterComm, waker } = wait;
  if (kind === 'condition') return waker === null ? 'none' : `none, woken by ${waker}`;
  if (owner !== null) return `${ownerComm || 'unnamed'}[${owner}]`;
  const holder = heldByReaders ? 'readers' : 'unknown';
  if (behindWriter === null) return holder;
  return `${holder}; behind waiting writer ${behindWriterComm || 'unnamed'}[${behindWriter}]`;
}

const COLUMNS: Column<WaitRecord>[] = [
  { title: 'time', cell: ({ beginNs }) => formatTimestamp(BigInt(beginNs), 0, 6), figure: true },
  { title: 'wait', cell: lengthOf, figure: true },
  { title: 'waiter', cell: ({ comm, tid }) => `${comm || 'unnamed'}[${tid}]` },
  { title: 'type', cell: ({ kind, mode }) => (mode ? `${kind}:${mode[0].toUpperCase()}` : kind) },
  { title: 'lock', cell: ({ lock, symbol }) => symbol ?? lock },
  { title: 'owner', cell: ownerOf },
  { title: 'evidence', cell: ({ evidence }) => evidence ?? '' },
];

async function* batchesOf(records: Iterable<WaitRecord>): AsyncGenerator<WaitRecord[]> {
  let batch: WaitRecord[] = [];
  for (const record of records) {
    if (batch.push(record) < BATCH) continue;
    yield batch;
    batch = [];
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }
  if (batch.length > 0) yield batch;
}

export async function waits(
  paths: string[],
  options: LoadFlags & { json?: boolean },
): Promise<void> {
  const { json } = options;
  const analysis = await loadPaths(paths, options);
  let isFirst = true;
  for await (const batch of batchesOf(listWaits(analysis))) {
    if (!json) printLines(tableLines(COLUMNS, batch));
    else
      process.stdout.write((isFirst ? '[' : ',') + printable(JSON.stringify(batch).slice(1, -1)));
    isFirst = false;
  }
  const filtered = analysis.notices.find(({ kind }) => kind === 'filtered');
  printNotices(analysis.notices);
  if (json) printLines([isFirst ? '[]' : ']']);
  else if (isFirst && filtered) printLines(['The part that was loaded has no lock waits.']);
  else if (isFirst) {
    printLines([
      'This recording has no lock waits. To record those of the kernel (Linux 5.19 or later):',
      `  ${recorderOf(analysis.schedule.trace).record('locks')}`,
    ]);
  }
}
