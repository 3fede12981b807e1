import { State, STATE_COUNT } from '../../base/thread-state';
import { BLOCK_LENGTH } from '../../trace/hot-loops';
import type { Lanes, Slice } from '../lanes';
import type { TimeRange } from '../../base/tracks';
import type { ThreadIndex } from './threads';

export const NO_SLICE = -1;

/** One thread's slices that touch a range. */
export interface Stretch extends TimeRange {
  thread: ThreadIndex;
  first: Slice;
  end: Slice;
}

/** All that statistics and findings need of a stretch, from one pass. Each `scan` replaces it. */
export class StateScan {
  /** By state: the time within the range, and the first longest slice, measured whole. */
  readonly totalNs = new Float64Array(STATE_COUNT);
  readonly longest = new Int32Array(STATE_COUNT);
  /** From waking to running, for whole waits that began in the range. */
  readonly waitsNs: Float64Array;
  waitCount = 0;
  private readonly longestNs = new Float64Array(STATE_COUNT);
  private readonly edgesNs = new Float64Array(BLOCK_LENGTH + 1);

  constructor(private readonly states: Lanes) {
    const mostSlices = states.end.reduce(
      (most, end, lane) => Math.max(most, end - states.first[lane]),
      0,
    );
    this.waitsNs = new Float64Array(mostSlices);
  }

  scan(stretch: Stretch): void {
    const { first, end } = stretch;
    this.totalNs.fill(0);
    this.longestNs.fill(-1);
    this.longest.fill(NO_SLICE);
    this.waitCount = 0;
    // Only the first and the last slice can reach outside the range.
    if (first < end) this.takeOuter(stretch, first);
    for (let from = first + 1; from < end - 1; from += BLOCK_LENGTH)
      this.takeInner(from, Math.min(from + BLOCK_LENGTH, end - 1));
    if (first < end - 1) this.takeOuter(stretch, end - 1);
  }

  private takeOuter({ thread, fromNs, toNs }: Stretch, slice: Slice): void {
    const { states } = this;
    const state = states.value[slice];
    const ns = states.endNs(thread, slice) - states.startNs(slice);
    this.totalNs[state] += states.overlapNs(thread, slice, fromNs, toNs);
    if (ns > this.longestNs[state]) {
      this.longestNs[state] = ns;
      this.longest[state] = slice;
    }
    if (isWakeupWait(states, thread, slice) && states.startNs(slice) >= fromNs) {
      this.waitsNs[this.waitCount++] = ns;
    }
  }

  private readonly takeInner = (first: Slice, end: Slice): void => {
    const { states, totalNs, longestNs, longest, waitsNs, edgesNs } = this;
    const { value } = states;
    states.copyStarts(first, end + 1, edgesNs);
    let count = this.waitCount;
    for (let slice = first; slice < end; slice++) {
      const state = value[slice];
      const ns = edgesNs[slice - first + 1] - edgesNs[slice - first];
      totalNs[state] += ns;
      if (ns > longestNs[state]) {
        longestNs[state] = ns;
        longest[state] = slice;
      }
      // Kept only if the count moves on: a branch here would often mispredict.
      waitsNs[count] = ns;
      count += +(state === State.Runnable) & +(value[slice + 1] === State.Running);
    }
    this.waitCount = count;
  };
}

/** A wait from a wakeup that is seen to end on a CPU. */
export function isWakeupWait(states: Lanes, thread: ThreadIndex, slice: Slice): boolean {
  return (
    states.value[slice] === State.Runnable &&
    !states.isLast(thread, slice) &&
    states.value[slice + 1] === State.Running
  );
}
