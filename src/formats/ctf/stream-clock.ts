import type { Clock } from '../../trace/clock';
import { WORD } from './bit-cursor';
import type { Field } from './field';
import type { ClockClass } from './metadata';

const NS_PER_SECOND = 1_000_000_000n;

/** A stream's 64-bit clock, of which most events store only the low bits. */
export class StreamClock {
  private high = 0;
  private low = 0;
  /** One reading for each packet is converted exactly; the others count from it. */
  private isAnchored = false;
  private anchorHigh = 0;
  private anchorLow = 0;
  private anchorNs = 0;
  private anchorFraction = 0;
  private readonly nsPerCycle: number;

  constructor(
    private readonly declared: ClockClass,
    private readonly traceClock: Clock,
  ) {
    this.nsPerCycle = 1e9 / Number(declared.frequency);
  }

  startPacket(begin: Field | undefined): void {
    this.isAnchored = false;
    if (begin) this.update(begin);
  }

  /** Replaces the low bits. If they went down, they wrapped once. */
  update(field: Field): void {
    const bits = field.valueBits;
    const low = field.low();
    if (bits <= 32) {
      const mask = -1 >>> (32 - bits);
      const sum = this.low + (((low - this.low) & mask) >>> 0);
      if (sum >= WORD) this.high++;
      this.low = sum >>> 0;
      return;
    }
    const high = field.high();
    if (bits === 64) this.high = high;
    else {
      const borrow = low < this.low ? 1 : 0;
      this.high += borrow + ((high - this.high - borrow) & (-1 >>> (64 - bits)));
    }
    this.low = low;
  }

  /** On the trace's clock. */
  now(): number {
    if (!this.isAnchored) this.anchor();
    const cycles = (this.high - this.anchorHigh) * WORD + (this.low - this.anchorLow);
    return this.anchorNs + Math.floor(cycles * this.nsPerCycle + this.anchorFraction);
  }

  private anchor(): void {
    const { frequency, offsetNs, offsetCycles } = this.declared;
    const scaled = ((BigInt(this.high) << 32n) + BigInt(this.low) + offsetCycles) * NS_PER_SECOND;
    this.anchorNs = this.traceClock.fromBigInt(offsetNs + scaled / frequency);
    this.anchorFraction = Number(scaled % frequency) / Number(frequency);
    this.anchorHigh = this.high;
    this.anchorLow = this.low;
    this.isAnchored = true;
  }
}
