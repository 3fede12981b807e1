import { State } from '../base/thread-state';
import type { Gap, Trace } from '../trace/trace';
import { LaneWriter } from './lane-writer';
import type { Lanes } from './lanes';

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
    // A gap splits at most one slice of a lane.
    const room = states.end.map((end, lane) => {
      const count = end - states.first[lane];
      return count + Math.min(count, this.joined.length);
    });
    const writer = LaneWriter.withRoom(this.trace, room, Uint8Array);
    for (let lane = 0; lane < states.count; lane++) {
      for (let slice = states.first[lane]; slice < states.end[lane]; slice++) {
        const state = states.value[slice];
        const startNs = states.startNs(slice);
        const isSafe = state === State.Running || state === State.Dead || state === State.Unknown;
        const gap = isSafe ? undefined : this.within(startNs, states.endNs(lane, slice));
        const startsInGap = gap !== undefined && (gap.fromNs <= startNs || gap.previousRow < 0);
        writer.append(lane, states.row[slice], startsInGap ? State.Unknown : state);
        if (gap && !startsInGap) writer.append(lane, gap.previousRow, State.Unknown);
      }
    }
    return writer.finish(states.count);
  }
}
