import type { Cursor } from '../tracepoint/cursor';

const INTERPOLATE = 1;
const MAX_SHIFT = 63n;

/** One measurement of a guest's clock against its host's. */
interface Sync {
  time: bigint;
  offset: bigint;
  scale: bigint;
  fractionBits: bigint;
}

/** The options that change the times in the buffers, applied in trace-cmd's order. */
export class TimeOptions {
  /** From `--date` and `--ts-offset`. */
  offsetNs = 0n;
  private tsc: { multiplier: bigint; shift: bigint } | undefined;
  private syncsByCpu: Sync[][] = [];
  private interpolates = false;

  get convertsTicks(): boolean {
    return this.tsc !== undefined;
  }

  /** Times need more than the offset. */
  get rescales(): boolean {
    return this.convertsTicks || this.syncsByCpu.length > 0;
  }

  addOffset(text: string, unitNs: bigint): void {
    const [, sign, digits] = /^\s*(-?)(0x[\da-f]{1,16}|\d{1,20})/i.exec(text) ?? [];
    // A negative number in hex is written as its two's complement.
    if (digits) this.offsetNs += BigInt.asIntN(64, BigInt(digits)) * (sign ? -unitNs : unitNs);
  }

  readTsc(option: Cursor): void {
    const multiplier = BigInt(option.u32());
    const shift = BigInt(option.u32()) & MAX_SHIFT;
    if (multiplier > 0n) this.tsc = { multiplier, shift };
  }

  readTimeShift(option: Cursor): void {
    option.skip(8);
    this.interpolates = (option.u32() & INTERPOLATE) !== 0;
    this.syncsByCpu = option.list(option.u32(), () => {
      const count = option.u32();
      const [times, offsets, scales] = option.list(3, () => option.list(count, () => option.i64()));
      return times.map((time, i) => ({
        time,
        offset: offsets[i],
        scale: scales[i],
        fractionBits: 0n,
      }));
    });
    for (const syncs of this.syncsByCpu) {
      // Later versions of trace-cmd append these.
      if (option.left > 0) for (const sync of syncs) sync.fractionBits = option.i64() & MAX_SHIFT;
      syncs.sort((a, b) => Number(a.time - b.time));
    }
  }

  toNs(raw: bigint, cpu: number): bigint {
    const time = this.onHost(raw, this.syncsByCpu[cpu] ?? []);
    return (this.tsc ? (time * this.tsc.multiplier) >> this.tsc.shift : time) + this.offsetNs;
  }

  private onHost(time: bigint, syncs: Sync[]): bigint {
    if (syncs.length < 2) return time + (syncs[0]?.offset ?? 0n);
    let low = 0;
    for (let high = syncs.length - 1; high - low > 1;) {
      const middle = (low + high) >>> 1;
      if (syncs[middle].time <= time) low = middle;
      else high = middle;
    }
    const [from, to] = [syncs[low], syncs[low + 1]];
    const span = to.time - from.time;
    const drift = (time - from.time) * (to.offset - from.offset);
    const offset = from.offset + (this.interpolates && span > 0n ? (drift + span / 2n) / span : 0n);
    return ((time * from.scale) >> from.fractionBits) + offset;
  }
}
