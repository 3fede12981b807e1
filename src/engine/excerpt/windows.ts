/** Which slices of a lane an excerpt keeps. */
import type { Lanes, Slice } from '../../analysis/lanes';
import type { TimeRange } from '../../base/tracks';
import type { Row } from '../../trace/trace';

/** A lane goes on for at most this many slices past an edge, to follow something that crosses it. */
const MAX_OUTER_SLICES = 200;

/** Lanes on their way into an excerpt, still with the recording's rows and times. */
export class KeptLanes {
  readonly sizes: number[] = [];
  readonly row: Row[] = [];
  readonly start: number[] = [];
  readonly value: number[] = [];
  /** Each slice's place in the recording's lanes, or -1 for one that stands for what was left out. */
  readonly source: Slice[] = [];

  /** `unknown` is the value for the time that is left out. */
  constructor(
    private readonly lanes: Lanes,
    private readonly range: TimeRange,
    private readonly unknown: number,
  ) {}

  /** Keeps the slices that touch `wanted`, which holds the range, and one more at each end. */
  keep(lane: number, wanted: TimeRange, earliest?: (first: Slice) => Slice): void {
    const { lanes, range } = this;
    const [laneFirst, laneEnd] = [lanes.first[lane], lanes.end[lane]];
    const inner = lanes.within(lane, range.fromNs, range.toNs);
    const outer = lanes.within(lane, wanted.fromNs, wanted.toNs);
    const reach = Math.min(outer[0] - 1, earliest?.(inner[0]) ?? Infinity);
    const first = Math.max(reach, inner[0] - MAX_OUTER_SLICES, laneFirst);
    const end = Math.min(outer[1] + 1, inner[1] + MAX_OUTER_SLICES, laneEnd);
    const before = this.row.length;
    if (first > laneFirst) this.push(lanes.row[first], lanes.startNs(laneFirst), this.unknown, -1);
    for (let slice = first; slice < end; slice++)
      this.push(lanes.row[slice], lanes.startNs(slice), lanes.value[slice], slice);
    if (end < laneEnd) this.push(lanes.row[end - 1], lanes.startNs(end), this.unknown, -1);
    this.sizes.push(this.row.length - before);
  }

  /** A lane of one slice, for a thread that is only mentioned. */
  standIn(row: Row, ns: number, value: number): void {
    this.push(row, ns, value, -1);
    this.sizes.push(1);
  }

  private push(row: Row, ns: number, value: number, source: Slice): void {
    this.row.push(row);
    this.start.push(ns);
    this.value.push(value);
    this.source.push(source);
  }
}

/** For each of many lanes, the range widened to hold what crosses its edges. */
export class Windows {
  private readonly widened = new Map<number, TimeRange>();

  constructor(private readonly range: TimeRange) {}

  of(lane: number): TimeRange {
    return this.widened.get(lane) ?? this.range;
  }

  widen(lane: number, fromNs: number, toNs: number): void {
    const old = this.of(lane);
    if (fromNs < old.fromNs || toNs > old.toNs)
      this.widened.set(lane, {
        fromNs: Math.min(fromNs, old.fromNs),
        toNs: Math.max(toNs, old.toNs),
      });
  }
}
