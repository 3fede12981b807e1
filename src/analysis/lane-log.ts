import { grown } from '../trace/grow';
import type { Row, Trace } from '../trace/trace';
import { LaneWriter } from './lane-writer';
import type { Lanes } from './lanes';

const [LANE, ROW, VALUE, STRIDE] = [0, 1, 2, 3];

/** For lanes whose sizes are known only at the end. Takes their slices in time order, all mixed. */
export class LaneLog {
  private length = 0;
  private entries: Int32Array;

  constructor(expected: number) {
    this.entries = new Int32Array(STRIDE * (expected + 64));
  }

  /** Returns an entry, which later evidence may `correct`. */
  append(lane: number, row: Row, value: number): number {
    const at = this.length;
    if (at === this.entries.length) this.entries = grown(this.entries, 2 * at);
    this.entries[at + LANE] = lane;
    this.entries[at + ROW] = row;
    this.entries[at + VALUE] = value;
    this.length += STRIDE;
    return at;
  }

  correct(entry: number, value: number): void {
    this.entries[entry + VALUE] = value;
  }

  finish(laneCount: number, trace: Trace): Lanes {
    const { entries, length } = this;
    const writer = LaneWriter.withCapacity(trace, this.sizes(laneCount));
    for (let at = 0; at < length; at += STRIDE) {
      writer.append(entries[at + LANE], entries[at + ROW], entries[at + VALUE]);
    }
    return writer.finish(laneCount);
  }

  private sizes(laneCount: number): Uint32Array {
    const sizes = new Uint32Array(laneCount);
    for (let at = 0; at < this.length; at += STRIDE) sizes[this.entries[at + LANE]]++;
    return sizes;
  }
}
