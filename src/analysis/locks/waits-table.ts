import { OUTCOME_KEYS } from '../../base/lock-keys';
import { tableOf, type Column, type TableData } from '../../base/table';
import { evidenceOf, holderOf } from './claim';
import type { Contention } from './contention';
import { forWaitsIn } from './totals';
import { passes, targetOf, typeOf, type WaitFilter } from './wait-filter';
import { NO_THREAD, type Wait } from './waits';

function ownerText(contention: Contention, wait: Wait): string {
  const owner = contention.holderLabel(holderOf(contention.waits.owner[wait]));
  if (contention.isCondition(wait)) return `none; waker ${owner}`;
  const writer = contention.writerAhead[wait];
  return writer === NO_THREAD ? owner : `${owner}; behind writer ${contention.holderLabel(writer)}`;
}

/** A wait counts with the part of it that lies in the filter's range. */
export function waitsTable(
  contention: Contention,
  filter: WaitFilter,
  rows: readonly Wait[],
  total?: number,
  sortBy?: string,
): TableData {
  const { waits } = contention;
  const target = (wait: Wait) => targetOf(contention, filter, wait);
  const text = (title: string, value: (wait: Wait) => string | undefined): Column<Wait> => ({
    id: title.toLowerCase(),
    title,
    unit: 'text',
    value,
  });
  const columns: Column<Wait>[] = [
    {
      id: 'start_s',
      title: 'Start',
      unit: 'time',
      omitIn: ['page'],
      value: (wait) => waits.beginNs(wait),
    },
    {
      id: 'wait_ns',
      title: 'Wait',
      hint: 'With ≥, it was still open at the end, or it was not seen whole.',
      unit: 'duration',
      value: (wait) => target(wait).toNs - target(wait).fromNs,
      isLowerBound: (wait) => !waits.isFinished(wait) && waits.endNs(wait) <= filter.range.toNs,
    },
    text('Waiter', (wait) => contention.waiterLabel(waits.thread[wait])),
    { ...text('Type', (wait) => typeOf(contention, wait)), omitIn: ['page'] },
    text('Lock', (wait) => contention.nameOf(waits.lock[wait])),
    text('Owner', (wait) => ownerText(contention, wait)),
    text('Evidence', (wait) =>
      contention.isCondition(wait) ? undefined : (evidenceOf(waits.owner[wait]) ?? undefined),
    ),
    { ...text('Outcome', (wait) => OUTCOME_KEYS[waits.outcome[wait]]), omitIn: ['page'] },
  ];
  return tableOf({ id: 'waits', title: 'Lock waits', columns, target, sortBy }, rows, total);
}

/** The waits with the most time in the range, longest first, and how many there are in all. */
export function longestWaits(contention: Contention, filter: WaitFilter, limit: number) {
  let longest: { wait: Wait; ns: number }[] = [];
  let floorNs = 0;
  let total = 0;
  const trim = () => (longest = longest.sort((a, b) => b.ns - a.ns).slice(0, limit));
  forWaitsIn(contention, filter, (wait, fromNs, toNs) => {
    if (!passes(contention, filter, wait)) return;
    total++;
    const ns = toNs - fromNs;
    if (ns >= floorNs && longest.push({ wait, ns }) >= 2 * limit) floorNs = trim()[limit - 1].ns;
  });
  return { rows: trim().map(({ wait }) => wait), total };
}
