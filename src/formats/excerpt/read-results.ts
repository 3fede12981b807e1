import { OUTCOME_KEYS } from '../../base/lock-keys';
import { CPU_UNKNOWN, STATE_KEYS } from '../../base/thread-state';
import type { CarriedCauses, CarriedLanes, CarriedLocks } from '../../trace/excerpt';
import { boundsOf, checkRising, enums, INT_LIMIT, ints, MIN_INT, times } from './columns';
import { check } from './container';
import { REASON_KEYS, type Contents, type StoredLanes } from './contents';

/** A lock that is changing hands. */
const LOWEST_HOLDER = -3;

function readLanes(
  { events: { time } }: Contents,
  stored: Omit<StoredLanes, 'value'>,
  count: number,
  leastSlices: number,
  value: Int32Array,
): CarriedLanes {
  const bounds = boundsOf(stored.sizes, count, leastSlices, value.length);
  const row = new Uint32Array(ints(stored.row, value.length, 0, time.length));
  const start = times(stored.offset, value.length).map((ns, slice) => time[row[slice]] + ns);
  for (let lane = 0; lane < count; lane++) checkRising(start, bounds[lane], bounds[lane + 1]);
  return { bounds, row, value, start };
}

function readCauses(
  { causes, threads }: Contents,
  states: CarriedLanes,
): CarriedCauses | undefined {
  if (!causes) return undefined;
  const { evidence, reasons, parts, throttles } = causes;
  const [slices, total] = [states.row.length, parts.reason.length];
  const bounds = boundsOf(parts.sizes, slices, 1, total);
  const start = times(parts.offset, total).slice();
  for (let slice = 0; slice < slices; slice++) {
    check(start[bounds[slice]] === 0, 'a state begins with no cause');
    for (let part = bounds[slice]; part < bounds[slice + 1]; part++)
      start[part] += states.start[slice];
  }
  for (let thread = 0; thread < threads.length; thread++)
    checkRising(start, bounds[states.bounds[thread]], bounds[states.bounds[thread + 1]]);
  check(
    [...reasons, ...throttles].every(({ thread = -1 }) => thread < threads.length) &&
      throttles.every(({ slice }) => slice < slices),
    'a cause names no thread',
  );
  return {
    evidence,
    reasons: reasons.map((reason) => ({ ...reason, cause: REASON_KEYS.indexOf(reason.cause) })),
    parts: { bounds, start, value: ints(parts.reason, total, 0, reasons.length) },
    throttles,
  };
}

function readLocks(contents: Contents): CarriedLocks {
  const { locks, holders: storedHolders, waits: stored } = contents.locks;
  const { time } = contents.events;
  const [count, threads] = [stored.lock.length, contents.threads.length];
  const claims = (column: Float64Array, length: number) =>
    ints(column, length, 2 * LOWEST_HOLDER, 2 * threads);
  const values = claims(storedHolders.value, storedHolders.value.length);
  const holders = readLanes(contents, storedHolders, locks.length, 1, values);
  const waits = {
    lock: ints(stored.lock, count, 0, locks.length),
    thread: ints(stored.thread, count, -1, threads),
    flags: ints(stored.flags, count, MIN_INT, INT_LIMIT),
    beginRow: ints(stored.beginRow, count, 0, time.length),
    endRow: ints(stored.endRow, count, 0, time.length),
    wordRow: ints(stored.wordRow, count, -1, time.length),
    outcome: enums(stored.outcome, count, OUTCOME_KEYS),
    owner: claims(stored.owner, count),
    writerAhead: ints(stored.writerAhead, count, -1, threads),
    neverLeft: ints(stored.neverLeft, count, 0, 2),
  };
  for (let wait = 0; wait < count; wait++) {
    const [beginNs, endNs] = [time[waits.beginRow[wait]], time[waits.endRow[wait]]];
    check(beginNs <= endNs && beginNs <= contents.durationNs && endNs >= 0, 'a wait is misplaced');
  }
  return { locks, holders, waits };
}

export function readResults(contents: Contents) {
  const { threads, cpuCount, cpus, interrupts, earlyWakers } = contents;
  const rows = contents.events.time.length;
  const stateValues = enums(contents.states.value, contents.states.row.length, STATE_KEYS);
  const states = readLanes(contents, contents.states, threads.length, 1, stateValues);
  const ofCpus = (stored: StoredLanes, least: number, limit: number) =>
    readLanes(contents, stored, cpuCount, 0, ints(stored.value, stored.row.length, least, limit));
  const [woken, wakers] = [earlyWakers.row, earlyWakers.waker].map((column) =>
    ints(column, earlyWakers.row.length, 0, rows),
  );
  return {
    states,
    cpus: ofCpus(cpus, CPU_UNKNOWN, threads.length),
    interrupts: interrupts && ofCpus(interrupts, -1, rows),
    earlyWakers: new Map(Array.from(woken, (row, at) => [row, wakers[at]])),
    causes: readCauses(contents, states),
    locks: readLocks(contents),
  };
}
