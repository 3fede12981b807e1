const NS_PER_SECOND = 1e9;
const WORD = 2 ** 32;

/**
 * Turns a file's 64-bit times into nanoseconds since the first time seen, with no BigInt per event.
 * A double holds those exactly for 104 days; times since 1970 it would round.
 */
export class Clock {
  baseNs = 0n;
  baseHigh = 0;
  /** Negative until the first time is seen. */
  baseLow = -1;
  private baseSeconds = 0;
  private baseFraction = 0;

  /** From the unsigned halves of a 64-bit count of nanoseconds. */
  fromWords(high: number, low: number): number {
    if (this.baseLow < 0) this.startAtWords(high, low);
    return (high - this.baseHigh) * WORD + (low - this.baseLow);
  }

  fromSeconds(seconds: number, nanoseconds: number): number {
    if (this.baseLow < 0) this.start(BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds));
    return (seconds - this.baseSeconds) * NS_PER_SECOND + (nanoseconds - this.baseFraction);
  }

  fromBigInt(ns: bigint): number {
    if (this.baseLow < 0) this.start(ns);
    return Number(ns - this.baseNs);
  }

  private startAtWords(high: number, low: number): void {
    this.start((BigInt(high) << 32n) + BigInt(low));
  }

  private start(ns: bigint): void {
    this.baseNs = ns;
    this.baseHigh = Number(ns >> 32n);
    this.baseLow = Number(ns & 0xffffffffn);
    this.baseSeconds = Number(ns / 1_000_000_000n);
    this.baseFraction = Number(ns % 1_000_000_000n);
  }
}
