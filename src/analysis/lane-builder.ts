import { grown } from '../trace/grow';
import type { Row } from '../trace/trace';
import { Lanes } from './lanes';

/** Writes lanes one after the other. A slice may start at another time than its event. */
export class LaneBuilder {
  private readonly bounds = [0];
  private length = 0;
  private row: Uint32Array;
  private value: Int32Array;
  private start: Float64Array;

  constructor(
    private readonly durationNs: number,
    expected = 0,
  ) {
    this.row = new Uint32Array(expected + 64);
    this.value = new Int32Array(expected + 64);
    this.start = new Float64Array(expected + 64);
  }

  push(row: Row, ns: number, value: number): void {
    const at = this.length++;
    if (at === this.row.length) {
      this.row = grown(this.row, 2 * at);
      this.value = grown(this.value, 2 * at);
      this.start = grown(this.start, 2 * at);
    }
    this.row[at] = row;
    this.value[at] = value;
    this.start[at] = ns;
  }

  /** Like `push`, within a lane that has a slice already. It leaves no empty slice, and no two alike. */
  change(row: Row, ns: number, value: number): void {
    const last = this.length - 1;
    if (this.start[last] === ns) this.value[last] = value;
    else if (this.value[last] !== value) this.push(row, ns, value);
  }

  endLane(): void {
    this.bounds.push(this.length);
  }

  finish(): Lanes {
    const { length, row, value, start } = this;
    const bounds = Uint32Array.from(this.bounds);
    return new Lanes(
      this.durationNs,
      bounds.subarray(0, -1),
      bounds.subarray(1),
      row.subarray(0, length),
      value.subarray(0, length),
      start.subarray(0, length),
      true,
    );
  }
}
