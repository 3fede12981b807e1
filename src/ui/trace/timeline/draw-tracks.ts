import type { Grid, LanePicture } from '../../../analysis/level-of-detail';
import { CPU_UNKNOWN, CpuUse, InterruptUse, State, STATE_KEYS } from '../../../base/thread-state';
import type { TraceInfo } from '../../../engine/trace-queries/info';
import type { TrackPicture } from '../../../engine/trace-queries/tracks';
import { lookOf } from '../common/states';
import type { TimelineRow } from './rows';
import { drawLabel, hatchOf, type Surface } from './surface';

type Fill = string | CanvasPattern;

/** Where a lane is drawn. */
interface Band {
  top: number;
  height: number;
}

/** From the bottom of a mixed column up. */
const STACKING = [
  State.Running,
  State.Runnable,
  State.Preempted,
  State.Uninterruptible,
  State.Misreported,
  State.Stopped,
];
const BAR_HEIGHTS = STATE_KEYS.map((_, state) => lookOf(state).height);

/** The right edge of a slice, less a pixel where there is room, so that neighbours of one colour stay apart. */
const parted = (left: number, right: number) => right - Number(right - left > 6);

/** Gathers rectangles, to paint each colour once. */
class Batch {
  private readonly rectangles = new Map<Fill, number[]>();
  private readonly pixel = 1 / devicePixelRatio;

  add(fill: Fill, left: number, right: number, top: number, height: number): void {
    let numbers = this.rectangles.get(fill);
    if (!numbers) this.rectangles.set(fill, (numbers = []));
    const width = Math.max(right - left, this.pixel);
    const last = numbers.length - 4;
    // From afar, most columns only continue their neighbour.
    const continues =
      last >= 0 &&
      numbers[last + 1] === top &&
      numbers[last + 3] === height &&
      numbers[last] + numbers[last + 2] === left;
    if (continues) numbers[last + 2] += width;
    else numbers.push(left, top, width, height);
  }

  paint({ context }: Surface): void {
    for (const [fill, numbers] of this.rectangles) {
      context.fillStyle = fill;
      for (let at = 0; at < numbers.length; at += 4) {
        context.fillRect(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]);
      }
    }
    this.rectangles.clear();
  }
}

export class TrackPainter {
  private readonly batch = new Batch();
  private readonly unknown: Fill;

  constructor(
    private readonly surface: Surface,
    private readonly grid: Grid,
    private readonly info: TraceInfo,
  ) {
    this.unknown = hatchOf(surface, surface.palette.states[State.Unknown]);
  }

  paint(row: TimelineRow, picture: TrackPicture): void {
    const band = { top: row.top + 2, height: row.height - 4 };
    if (row.kind === 'cpu') return this.cpu(picture, band);
    const spansHeight = row.kind === 'thread' ? row.spansHeight : 0;
    const states = { top: band.top, height: band.height - spansHeight - 1 };
    this.states(picture.main, states);
    const { palette } = this.surface;
    if (picture.lockWaits)
      this.presence(
        picture.lockWaits,
        { top: states.top + states.height, height: 2 },
        palette['state-lock'],
      );
    if (spansHeight > 0)
      this.markers(picture, {
        top: band.top + band.height - spansHeight + 2,
        height: spansHeight - 1,
      });
  }

  private eachSlice(
    { slices }: LanePicture,
    visit: (left: number, right: number, value: number, index: number) => void,
  ) {
    const { xOf, viewport } = this.surface;
    for (let at = 0; at < slices.length; at += 3) {
      if (slices[at + 1] < viewport.fromNs || slices[at] > viewport.toNs) continue;
      visit(xOf(slices[at]), xOf(slices[at + 1]), slices[at + 2], at / 3);
    }
  }

  /** `shares` holds the column's categories from `at` on. */
  private eachMix(picture: LanePicture, visit: (left: number, right: number, at: number) => void) {
    const { xOf, viewport } = this.surface;
    const { fromNs, stepNs } = this.grid;
    picture.mixedColumns.forEach((column, index) => {
      const startNs = fromNs + column * stepNs;
      if (startNs + stepNs < viewport.fromNs || startNs > viewport.toNs) return;
      visit(xOf(startNs), xOf(startNs + stepNs), index * picture.categories);
    });
  }

  private states(picture: LanePicture, { top, height }: Band): void {
    const { batch, surface } = this;
    const colours = surface.palette.states;
    const bar = (state: number, left: number, right: number) => {
      const size = Math.ceil(BAR_HEIGHTS[state] * height);
      const fill = state === State.Unknown ? this.unknown : colours[state];
      if (size > 0) batch.add(fill, left, right, top + height - size, size);
    };
    const { shares } = picture;
    this.eachMix(picture, (left, right, at) => {
      for (const state of [State.Unknown, State.Idle, State.Sleeping]) {
        if (shares[at + state] > 127) bar(state, left, right);
      }
    });
    this.eachSlice(picture, (left, right, state) => bar(state, left, right));
    batch.paint(surface);
    this.eachMix(picture, (left, right, at) => {
      let bottom = top + height;
      for (const state of STACKING) {
        if (shares[at + state] === 0) continue;
        // However brief, a state keeps two pixels, so that a burst of activity shows from afar.
        const size = Math.min(
          Math.max(Math.round((BAR_HEIGHTS[state] * height * shares[at + state]) / 255), 2),
          bottom - top,
        );
        bottom -= size;
        batch.add(colours[state], left, right, bottom, size);
      }
    });
    batch.paint(surface);
  }

  private cpu({ main, interrupts }: TrackPicture, band: Band): void {
    const { batch, surface } = this;
    const { palette, context } = surface;
    const stripHeight = interrupts ? 4 : 0;
    const [top, height] = [band.top + stripHeight, band.height - stripHeight];
    this.eachMix(main, (left, right, at) => {
      if (main.shares[at + CpuUse.Unknown] > 127) batch.add(this.unknown, left, right, top, height);
      const size = Math.ceil((height * main.shares[at + CpuUse.Busy]) / 255);
      if (size > 0) batch.add(palette.busy, left, right, top + height - size, size);
    });
    this.eachSlice(main, (left, right, thread) => {
      const fill =
        thread === CPU_UNKNOWN ? this.unknown : palette.threads[thread % palette.threads.length];
      if (thread >= 0 || thread === CPU_UNKNOWN)
        batch.add(fill, left, parted(left, right), top, height);
    });
    batch.paint(surface);
    context.fillStyle = palette['on-series'];
    this.eachSlice(main, (left, right, thread) => {
      if (thread >= 0)
        drawLabel(surface, this.info.threads[thread].name, left, right, top + height / 2 + 0.5);
    });
    if (interrupts) this.interrupts(interrupts, band.top);
  }

  /** Hard interrupts are the taller marks. */
  private interrupts(picture: LanePicture, top: number): void {
    const { batch, surface } = this;
    const mark = (use: number, left: number, right: number) => {
      if (use === InterruptUse.Hard) batch.add(surface.palette.bad, left, right, top - 1, 4);
      if (use === InterruptUse.Soft) batch.add(surface.palette.warn, left, right, top + 1, 2);
    };
    this.eachSlice(picture, (left, right, use) => mark(use, left, right));
    this.eachMix(picture, (left, right, at) => {
      for (const use of [InterruptUse.Soft, InterruptUse.Hard])
        if (picture.shares[at + use] > 0) mark(use, left, right);
    });
    batch.paint(surface);
  }

  private presence(picture: LanePicture, { top, height }: Band, fill: Fill): void {
    const { batch } = this;
    this.eachSlice(picture, (left, right, value) => {
      if (value >= 0) batch.add(fill, left, parted(left, right), top, height);
    });
    this.eachMix(picture, (left, right, at) => {
      if (picture.shares[at + 1] > 0) batch.add(fill, left, right, top, height);
    });
    batch.paint(this.surface);
  }

  private markers({ spans, marks = [] }: TrackPicture, band: Band): void {
    const { surface, grid } = this;
    const { context, palette, xOf } = surface;
    const middle = band.top + band.height / 2;
    if (spans) {
      this.presence(spans, band, palette.threads[2]);
      context.fillStyle = palette['on-series'];
      this.eachSlice(spans, (left, right, _, index) =>
        drawLabel(surface, spans.labels[index], left, right, middle + 0.5),
      );
    }
    const diamonds = marks.map(
      (column) => `M${xOf(grid.fromNs + column * grid.stepNs)} ${middle - 4}l4 4-4 4-4-4z`,
    );
    context.fillStyle = palette.accent;
    context.fill(new Path2D(diamonds.join('')));
  }
}
