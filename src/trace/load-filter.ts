import type { EventType } from './event-type';
import type { Edge, LossMark } from './coverage-log';

/** The part of a recording to keep. Times are seconds from its first event, and both ends count. */
export interface LoadFilter {
  fromSeconds?: number;
  toSeconds?: number;
  schedulerOnly?: boolean;
}

/** A LoadFilter whose times are on the sink's clock. */
export interface FilterRules {
  from: number;
  to: number;
  schedulerOnly: boolean;
}

/** Decides which events and losses are kept, and measures the whole recording on the way. */
export class EventFilter {
  leftOut = 0;
  earliest = Infinity;
  latest = -Infinity;
  /** For each CPU, the time of its last event in the file so far. */
  private readonly lastTimes = new Float64Array(2 ** 16).fill(-Infinity);
  private readonly hasEventsPast = { start: new Uint8Array(2 ** 16), end: new Uint8Array(2 ** 16) };
  /** Losses that wait for their CPU's next event, which tells where they end. */
  private readonly openLosses = new Map<number, LossMark[]>();
  private readonly outside = new Set<LossMark>();

  constructor(readonly rules: FilterRules) {}

  get hasRange(): boolean {
    return this.rules.from > -Infinity || this.rules.to < Infinity;
  }

  keeps(type: EventType, time: number, cpu: number): boolean {
    const { from, to, schedulerOnly } = this.rules;
    if (time < this.earliest) this.earliest = time;
    if (time > this.latest) this.latest = time;
    if (this.openLosses.size > 0) this.closeLosses(cpu, time);
    this.lastTimes[cpu] = time;
    if (time < from) this.hasEventsPast.start[cpu] = 1;
    if (time > to) this.hasEventsPast.end[cpu] = 1;
    const isKept =
      time >= from && time <= to && (!schedulerOnly || type.kind.tags.includes('scheduler'));
    if (!isKept) this.leftOut++;
    return isKept;
  }

  noteLoss(mark: LossMark): void {
    if (this.lastTimes[mark.cpu] > this.rules.to) this.outside.add(mark);
    if (mark.isFinal) return;
    const open = this.openLosses.get(mark.cpu);
    if (open) open.push(mark);
    else this.openLosses.set(mark.cpu, [mark]);
  }

  /** Whether the CPU has events before the range, or after it. */
  goesOn(cpu: number, edge: Edge['edge']): boolean {
    return this.hasEventsPast[edge][cpu] === 1;
  }

  /** Ask once all is read. */
  keepsLoss(mark: LossMark): boolean {
    return !this.outside.has(mark);
  }

  private closeLosses(cpu: number, time: number): void {
    for (const mark of this.openLosses.get(cpu) ?? []) {
      if (time < this.rules.from) this.outside.add(mark);
      // Time went back, so this is another buffer, and it lost its beginning.
      else if (time < this.lastTimes[cpu]) this.outside.delete(mark);
    }
    this.openLosses.delete(cpu);
  }
}
