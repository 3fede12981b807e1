import { occupants, queuesOf } from './cpu-usage';
import type { Slice } from '../lanes';
import type { Schedule } from './schedule';
import type { TimeRange } from '../../base/tracks';
import type { ThreadIndex } from './threads';
import { describeWaker, wakerOf } from './wakers';

/** Sleepers that one event releases are woken within this time of each other. */
const SAME_RELEASE_NS = 1e6;

export interface Wait extends TimeRange {
  thread: ThreadIndex;
  slice: Slice;
  weightNs: number;
}

/** The longest of some waits that have one cause, and the rest of them. */
export interface Stall extends Wait {
  others: Wait[];
}

/** Who had the thread's CPU for the largest part of its wait. */
export function mainRival(schedule: Schedule, wait: Wait) {
  return queuesOf(schedule, wait.thread, wait.slice)
    .flatMap((queued) =>
      occupants(schedule, queued.cpu, queued).map((held) => ({ ...held, cpu: queued.cpu })),
    )
    .sort((a, b) => b.ns - a.ns)
    .at(0);
}

function grouped(
  waits: readonly Wait[],
  causeOf: (wait: Wait) => string | undefined,
  coincide: (longer: Wait, shorter: Wait) => boolean,
): Stall[] {
  const stalls: (Stall & { cause: string | undefined })[] = [];
  for (const wait of waits.toSorted((a, b) => b.weightNs - a.weightNs)) {
    const cause = causeOf(wait);
    const stall = stalls.find(
      (longer) => cause && longer.cause === cause && coincide(longer, wait),
    );
    if (stall) stall.others.push(wait);
    else stalls.push({ ...wait, cause, others: [] });
  }
  return stalls;
}

/** Waits for a CPU are one stall if they were mostly at the same time, and behind the same thread. */
export function cpuStalls(schedule: Schedule, waits: readonly Wait[]): Stall[] {
  const causeOf = (wait: Wait) => {
    const rival = mainRival(schedule, wait);
    return rival && rival.thread >= 0 && 2 * rival.ns > wait.weightNs
      ? `${rival.cpu} ${rival.thread}`
      : undefined;
  };
  const overlapNs = (a: Wait, b: Wait) => Math.min(a.toNs, b.toNs) - Math.max(a.fromNs, b.fromNs);
  return grouped(
    waits,
    causeOf,
    (longer, shorter) => 2 * overlapNs(longer, shorter) > shorter.weightNs,
  );
}

/** Sleeps are one stall if one waker ended them together. */
export function sleepStalls(schedule: Schedule, waits: readonly Wait[]): Stall[] {
  const causeOf = ({ thread, slice }: Wait) => {
    const waker = wakerOf(schedule, thread, slice);
    return waker && waker.source !== 'unknown' ? describeWaker(schedule, waker) : undefined;
  };
  return grouped(waits, causeOf, (a, b) => Math.abs(a.toNs - b.toNs) < SAME_RELEASE_NS);
}
