import type { Lanes, Slice } from './lanes';
import type { Grid } from './level-of-detail';

/** One lane of numbers on a grid. */
export interface CounterPicture {
  /** Each column's least and greatest number; NaN where none is known. */
  lows: Float64Array;
  highs: Float64Array;
  /** The same over the whole lane, so that the scale stays as the view moves. */
  low: number;
  high: number;
}

/** Each level of a pyramid sums up this many entries of the level below. */
const FAN_OUT = 16;

type Level = { lows: Float64Array; highs: Float64Array };
type Extent = { low: number; high: number };

/** A comparison with NaN fails, so unknown numbers are passed over. */
function widen(extent: Extent, { lows, highs }: Level, from: number, to: number): void {
  for (let at = from; at < to; at++) {
    if (lows[at] < extent.low) extent.low = lows[at];
    if (highs[at] > extent.high) extent.high = highs[at];
  }
}

function levelAbove(below: Level): Level {
  const length = Math.ceil(below.lows.length / FAN_OUT);
  const level = { lows: new Float64Array(length), highs: new Float64Array(length) };
  for (let at = 0; at < length; at++) {
    const extent = { low: Infinity, high: -Infinity };
    widen(extent, below, at * FAN_OUT, Math.min((at + 1) * FAN_OUT, below.lows.length));
    level.lows[at] = extent.low;
    level.highs[at] = extent.high;
  }
  return level;
}

/** Gives the least and greatest number in any time from a pyramid, so that cost follows the columns. */
export class CounterDetail {
  private readonly pyramids = new Map<number, Level[]>();

  constructor(
    private readonly lanes: Lanes,
    private readonly numberOf: (value: number) => number,
  ) {}

  picture(lane: number, { fromNs, stepNs, columns }: Grid): CounterPicture {
    const { lanes } = this;
    const lows = new Float64Array(columns).fill(NaN);
    const highs = lows.slice();
    for (let column = 0; column < columns; column++) {
      const leftNs = fromNs + column * stepNs;
      const [first, end] = lanes.within(lane, leftNs, leftNs + stepNs);
      // A slice that ends on the left edge, or starts on the right one, is the neighbour's.
      const start = Math.max(first, lanes.sliceAt(lane, leftNs));
      const stop = end > start && lanes.startNs(end - 1) >= leftNs + stepNs ? end - 1 : end;
      const { low, high } = this.extent(lane, start, stop);
      if (low <= high) [lows[column], highs[column]] = [low, high];
    }
    return { lows, highs, ...this.extent(lane, lanes.first[lane], lanes.end[lane]) };
  }

  private extent(lane: number, first: Slice, end: Slice): Extent {
    const extent = { low: Infinity, high: -Infinity };
    let [from, to] = [first - this.lanes.first[lane], end - this.lanes.first[lane]];
    for (const level of this.pyramidOf(lane)) {
      const [above, aboveEnd] = [Math.ceil(from / FAN_OUT), Math.floor(to / FAN_OUT)];
      if (above >= aboveEnd) {
        widen(extent, level, from, to);
        break;
      }
      widen(extent, level, from, above * FAN_OUT);
      widen(extent, level, aboveEnd * FAN_OUT, to);
      [from, to] = [above, aboveEnd];
    }
    return extent;
  }

  private pyramidOf(lane: number): Level[] {
    let levels = this.pyramids.get(lane);
    if (levels) return levels;
    const { first, end, value } = this.lanes;
    const numbers = Float64Array.from(value.subarray(first[lane], end[lane]), (each) =>
      this.numberOf(each),
    );
    levels = [{ lows: numbers, highs: numbers }];
    while (levels.at(-1)!.lows.length > 1) levels.push(levelAbove(levels.at(-1)!));
    this.pyramids.set(lane, levels);
    return levels;
  }
}
