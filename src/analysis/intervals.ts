import type { Column } from '../base/table';
import { threadTrack, type Target, type TrackId } from '../base/tracks';
import { grown } from '../trace/grow';
import type { Row, Trace } from '../trace/trace';
import { latencyStats, type LatencyStats } from './percentiles';
import type { Scope } from './scope';

/** A position in `Intervals`. */
export type Interval = number;
/** In place of an interval, a thread, or the row of an end that was not seen. */
export const NONE = -1;

const [NAME, THREAD, BEGIN, END, STRIDE] = [0, 1, 2, 3, 4];

export interface IntervalStats extends LatencyStats {
  name: string;
  totalNs: number;
  longest: Interval;
}

/** Named things with a beginning and an end: system calls, block requests or spans. */
export class Intervals {
  count = 0;
  names: string[] = [];
  private readonly nameIds = new Map<string, number>();
  private columns = new Int32Array(STRIDE * 64);

  constructor(
    private readonly trace: Trace,
    /** The row of the timeline that shows one, where that is not its thread's. */
    private readonly ownTrackOf?: (interval: Interval) => TrackId | undefined,
  ) {}

  nameId(name: string): number {
    if (!this.nameIds.has(name)) this.nameIds.set(name, this.names.push(name) - 1);
    return this.nameIds.get(name)!;
  }

  add(nameId: number, thread: number, beginRow: Row): Interval {
    const at = STRIDE * this.count;
    if (at === this.columns.length) this.columns = grown(this.columns, 2 * at);
    this.columns[at + NAME] = nameId;
    this.columns[at + THREAD] = thread;
    this.columns[at + BEGIN] = beginRow;
    this.columns[at + END] = NONE;
    return this.count++;
  }

  end(interval: Interval, row: Row): void {
    this.columns[STRIDE * interval + END] = row;
  }

  /** Names that become equal are counted together. */
  rename(nameOf: (name: string) => string): void {
    const old = this.names.splice(0);
    this.nameIds.clear();
    const ids = old.map((name) => this.nameId(nameOf(name)));
    for (let at = NAME; at < STRIDE * this.count; at += STRIDE)
      this.columns[at] = ids[this.columns[at]];
  }

  nameIdOf(interval: Interval): number {
    return this.columns[STRIDE * interval + NAME];
  }

  nameOf(interval: Interval): string {
    return this.names[this.nameIdOf(interval)];
  }

  threadOf(interval: Interval): number {
    return this.columns[STRIDE * interval + THREAD];
  }

  beginRow(interval: Interval): Row {
    return this.columns[STRIDE * interval + BEGIN];
  }

  endRow(interval: Interval): Row {
    return this.columns[STRIDE * interval + END];
  }

  /** Both its ends were seen. Only these have times, and count in figures. */
  isWhole(interval: Interval): boolean {
    return this.beginRow(interval) !== NONE && this.endRow(interval) !== NONE;
  }

  beginNs(interval: Interval): number {
    return this.trace.events.time[this.beginRow(interval)];
  }

  endNs(interval: Interval): number {
    return this.trace.events.time[this.endRow(interval)];
  }

  lengthNs(interval: Interval): number {
    return this.endNs(interval) - this.beginNs(interval);
  }

  targetOf(interval: Interval): Target {
    const track = this.ownTrackOf?.(interval) ?? threadTrack(this.threadOf(interval));
    return { track, fromNs: this.beginNs(interval), toNs: this.endNs(interval) };
  }

  /** The whole ones that begin in the range, of the scope's threads, and with that name if one is given. */
  within({ range, threads }: Scope, name?: string): Interval[] {
    const nameId = name === undefined ? undefined : this.names.indexOf(name);
    const found: Interval[] = [];
    for (let interval = 0; interval < this.count; interval++) {
      if (!this.isWhole(interval) || (nameId !== undefined && this.nameIdOf(interval) !== nameId))
        continue;
      const ns = this.beginNs(interval);
      if (ns >= range.fromNs && ns <= range.toNs && (threads?.has(this.threadOf(interval)) ?? true))
        found.push(interval);
    }
    return found;
  }

  /** By name, the largest total first. */
  statsOf(intervals: readonly Interval[]): IntervalStats[] {
    const byName = new Map<number, Interval[]>();
    for (const interval of intervals) {
      const id = this.nameIdOf(interval);
      if (!byName.get(id)?.push(interval)) byName.set(id, [interval]);
    }
    return Array.from(byName, ([id, own]) => {
      const lengths = Float64Array.from(own, (interval) => this.lengthNs(interval));
      const longest = own[lengths.indexOf(lengths.reduce((a, b) => Math.max(a, b)))];
      const totalNs = lengths.reduce((total, ns) => total + ns);
      return { name: this.names[id], totalNs, longest, ...latencyStats(lengths, own.length)! };
    }).sort((a, b) => b.totalNs - a.totalNs);
  }
}

/** The figures that every table of intervals has, after its names. */
export const STATS_COLUMNS: Column<Omit<IntervalStats, 'longest'>>[] = [
  {
    id: 'count',
    title: 'Count',
    unit: 'count',
    hint: 'Those that began in the range, and were seen whole',
    value: ({ count }) => count,
  },
  {
    id: 'total_ns',
    title: 'Total',
    unit: 'duration',
    hasBars: true,
    value: ({ totalNs }) => totalNs,
  },
  { id: 'p50_ns', title: 'p50', unit: 'duration', value: ({ p50Ns }) => p50Ns },
  { id: 'p99_ns', title: 'p99', unit: 'duration', value: ({ p99Ns }) => p99Ns },
  { id: 'max_ns', title: 'Max', unit: 'duration', hasBars: true, value: ({ maxNs }) => maxNs },
];
