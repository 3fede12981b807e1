import { State } from '../base/thread-state';
import type { Gap, Trace } from '../trace/trace';
import { LaneLog, type Lanes } from './lanes';

/** Answers whether any CPU lost events in a time. */
export class LossIndex {
  /** The gaps of all CPUs joined, so that they are in order and apart. */
  private readonly joined: Gap[] = [];

  constructor(private readonly trace: Trace) {
    for (const gap of trace.gaps) {
      const last = this.joined.at(-1);
      if (last && gap.fromNs <= last.toNs) last.toNs = Math.max(last.toNs, gap.toNs);
      else this.joined.push({ ...gap });
    }
  }

  /** The first gap that overlaps the time. */
  within(fromNs: number, toNs: number): Gap | undefined {
    const { joined } = this;
    let low = 0;
    let high = joined.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (joined[middle].toNs <= fromNs) low = middle + 1;
      else high = middle;
    }
    return low < joined.length && joined[low].fromNs < toNs ? joined[low] : undefined;
  }

  /**
   * A thread that was off the CPUs when events went missing may have been woken, or have run, in the
   * gap. Its state is unknown from there to its next event.
   */
  blank(states: Lanes): Lanes {
    if (this.joined.length === 0) return states;
    const log = new LaneLog(states.row.length);
    for (let lane = 0; lane < states.count; lane++) {
      for (let slice = states.first[lane]; slice < states.first[lane + 1]; slice++) {
        const state = states.value[slice];
        const startNs = states.startNs(slice);
        const isSafe = state === State.Running || state === State.Dead || state === State.Unknown;
        const gap = isSafe ? undefined : this.within(startNs, states.endNs(lane, slice));
        const startsInGap = gap !== undefined && (gap.fromNs <= startNs || gap.previousRow < 0);
        log.append(lane, states.row[slice], startsInGap ? State.Unknown : state);
        if (gap && !startsInGap) log.append(lane, gap.previousRow, State.Unknown);
      }
    }
    return log.finish(states.count, this.trace);
  }
}
