import type { Clock } from '../../trace/clock';
import type { TimeOptions } from './time-options';

/** An entry has 27 bits for the time since the entry before. */
export const DELTA_RANGE = 2 ** 27;

/** The time along a ring-buffer page: its latest full stamp, and the deltas since. */
export class PageClock {
  elapsed = NaN;
  private high = NaN;
  private low = NaN;
  /** The stamp on the trace's clock. */
  stampNs = NaN;
  readonly rescales: boolean;
  private readonly offsetHigh: number;
  private readonly offsetLow: number;

  constructor(
    private readonly clock: Clock,
    private readonly times: TimeOptions,
    private readonly little: boolean,
  ) {
    this.rescales = times.rescales;
    this.offsetHigh = Number(times.offsetNs >> 32n);
    this.offsetLow = Number(BigInt.asUintN(32, times.offsetNs));
  }

  startPage(view: DataView, start: number): void {
    const { little } = this;
    const [highAt, lowAt] = little ? [start + 4, start] : [start, start + 4];
    this.set(view.getUint32(highAt, little), view.getUint32(lowAt, little));
  }

  /** An absolute stamp holds 59 bits; the top 5 stay as they were. */
  stamp(operand: number, delta: number): void {
    const top = this.high - (this.high % DELTA_RANGE);
    this.set(top + (operand >>> 5), (operand & 31) * DELTA_RANGE + delta);
  }

  now(cpu: number): number {
    return this.rescales ? this.rescaled(cpu) : this.stampNs + this.elapsed;
  }

  private set(high: number, low: number): void {
    this.high = high;
    this.low = low;
    this.elapsed = 0;
    if (this.rescales) return;
    this.stampNs = this.clock.fromWords(high + this.offsetHigh, low + this.offsetLow);
  }

  private rescaled(cpu: number): number {
    const ticks = (BigInt(this.high) << 32n) + BigInt(this.low + this.elapsed);
    return this.clock.fromBigInt(this.times.toNs(ticks, cpu));
  }
}
