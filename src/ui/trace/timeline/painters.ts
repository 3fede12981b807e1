/** One painter for each kind of track. */
import { max, sum } from 'd3';
import type { CounterPicture } from '../../../analysis/counter-detail';
import type { Grid } from '../../../analysis/level-of-detail';
import { formatValue } from '../../../base/table';
import type { TrackInfo } from '../../../engine/trace-queries/track-rows';
import type {
  MarksPicture,
  SlicesPicture,
  SummaryPicture,
  TrackPicture,
} from '../../../engine/trace-queries/tracks';
import { Batch } from './batch';
import { drawLabel, hatchOf, type Surface } from './surface';

/** One lane's place on the canvas, and what is needed to draw it. */
export interface Strip {
  surface: Surface;
  grid: Grid;
  track: TrackInfo;
  top: number;
  height: number;
}

/** However brief, a category keeps this many pixels, so that a burst of activity shows from afar. */
const LEAST_PIXELS = 2;
const MOST_OF_A_COLUMN = 127;

/** The right edge of a slice, less a pixel where there is room, so that neighbours of one colour stay apart. */
const parted = (left: number, right: number) => right - Number(right - left > 6);

type SliceVisitor = (left: number, right: number, look: number, name: string | undefined) => void;

function eachSlice(
  { xOf, viewport }: Surface,
  { slices, names }: SlicesPicture,
  visit: SliceVisitor,
) {
  for (let at = 0; at < slices.length; at += 3) {
    if (slices[at + 1] < viewport.fromNs || slices[at] > viewport.toNs) continue;
    visit(xOf(slices[at]), xOf(slices[at + 1]), slices[at + 2], names?.[at / 3]);
  }
}

/** The picture's `shares` holds a column's looks from `at` on. */
function eachMix(
  { surface: { xOf, viewport }, grid: { fromNs, stepNs } }: Strip,
  { mixedColumns, categories }: SlicesPicture,
  visit: (left: number, right: number, at: number) => void,
) {
  mixedColumns.forEach((column, index) => {
    const startNs = fromNs + column * stepNs;
    if (startNs + stepNs < viewport.fromNs || startNs > viewport.toNs) return;
    visit(xOf(startNs), xOf(startNs + stepNs), index * categories);
  });
}

function paintSlices(strip: Strip, picture: SlicesPicture): void {
  const { surface, track, top, height } = strip;
  const { palette, context } = surface;
  const { looks } = track;
  const { shares } = picture;
  const batch = new Batch();
  const fills = looks.map(({ colour, isHatched }) =>
    isHatched ? hatchOf(surface, palette.colour(colour)) : palette.colour(colour),
  );
  const bar = (left: number, right: number, look: number, name?: string) => {
    const size = Math.ceil(looks[look].height * height);
    if (name !== undefined) batch.add(palette.tintOf(name), left, parted(left, right), top, height);
    else if (size > 0) batch.add(fills[look], left, right, top + height - size, size);
  };
  eachMix(strip, picture, (left, right, at) => {
    for (let look = 0; look < looks.length; look++)
      if (looks[look].isQuiet && shares[at + look] > MOST_OF_A_COLUMN) bar(left, right, look);
  });
  eachSlice(surface, picture, bar);
  batch.paint(surface);
  eachMix(strip, picture, (left, right, at) => {
    let bottom = top + height;
    for (let look = 0; look < looks.length; look++) {
      if (shares[at + look] === 0 || looks[look].isQuiet || looks[look].height === 0) continue;
      const wanted = Math.round((looks[look].height * height * shares[at + look]) / 255);
      const size = Math.min(Math.max(wanted, LEAST_PIXELS), bottom - top);
      bottom -= size;
      batch.add(fills[look], left, right, bottom, size);
    }
  });
  batch.paint(surface);
  if (!picture.names) return;
  context.fillStyle = palette.colour('on-series');
  eachSlice(surface, picture, (left, right, _, name = '') =>
    drawLabel(surface, name, left, right, top + height / 2 + 0.5),
  );
}

function paintMarks({ surface, grid, top, height }: Strip, { columns, bars }: MarksPicture): void {
  const { context, palette, xOf } = surface;
  if (bars) {
    const batch = new Batch();
    const edge = (column: number) => xOf(grid.fromNs + column * grid.stepNs);
    columns.forEach((column, at) => {
      const size = Math.max(Math.round(height * bars.shares[at]), LEAST_PIXELS);
      batch.add(
        palette.colour('state-running'),
        edge(column + 1 - bars.width),
        edge(column + 1),
        top + height - size,
        size,
      );
    });
    return batch.paint(surface);
  }
  const diamonds = columns.map(
    (column) => `M${xOf(grid.fromNs + column * grid.stepNs)} ${top + height / 2 - 4}l4 4-4 4-4-4z`,
  );
  context.fillStyle = palette.colour('accent');
  context.fill(new Path2D(diamonds.join('')));
}

/** The scale starts at zero, or below it, and its top is labelled. */
function paintCounter(strip: Strip, { lows, highs, low, high }: CounterPicture): void {
  const { surface, grid, track, top, height } = strip;
  const { palette, xOf, width } = surface;
  if (low > high) return;
  const [floor, ceiling] = [Math.min(low, 0), Math.max(high, 0)];
  const yOf = (number: number) =>
    top +
    Math.round(((height - 1) * (ceiling - number)) / (ceiling - floor) || 0) +
    (ceiling === floor ? height - 1 : 0);
  const [area, line] = [new Batch(), new Batch()];
  for (let column = 0; column < grid.columns; column++) {
    const left = xOf(grid.fromNs + column * grid.stepNs);
    const right = xOf(grid.fromNs + (column + 1) * grid.stepNs);
    if (Number.isNaN(highs[column]) || right < 0 || left > width) continue;
    const [upper, lower, zero] = [yOf(highs[column]), yOf(lows[column]), yOf(0)];
    area.add(
      palette.colour('counter-area'),
      left,
      right,
      Math.min(lower, zero),
      Math.abs(zero - lower) + 1,
    );
    line.add(palette.colour('counter-line'), left, right, upper, lower - upper + 1);
  }
  area.paint(surface);
  line.paint(surface);
  const format = (number: number) => formatValue(track.unit ?? 'number', number);
  labelScale(strip, low < 0 ? `${format(low)} to ${format(high)}` : `max ${format(high)}`);
}

function labelScale({ surface: { context, palette }, top }: Strip, label: string): void {
  Object.assign(context, {
    strokeStyle: palette.colour('surface'),
    lineWidth: 3,
    lineJoin: 'round',
  });
  context.strokeText(label, 4, top + 7);
  context.fillStyle = palette.colour('text-muted');
  context.fillText(label, 4, top + 7);
}

/** Stacks how many of a group's lanes have each look that is not quiet. */
function paintSummary(strip: Strip, { stride, counts, full }: SummaryPicture): void {
  const { surface, grid, track, top, height } = strip;
  const { looks } = track;
  const drawn = looks.flatMap(({ isQuiet, height: share }, look) =>
    isQuiet || share === 0 ? [] : look,
  );
  const columns = Array.from({ length: counts.length / looks.length }, (_, column) =>
    drawn.map((look) => counts[column * looks.length + look]),
  );
  const most = full ?? Math.max(Math.ceil(max(columns, (column) => sum(column))! - 0.01), 1);
  const batch = new Batch();
  const edge = (column: number) => surface.xOf(grid.fromNs + column * stride * grid.stepNs);
  columns.forEach((parts, column) => {
    let [stacked, bottom] = [0, top + height];
    parts.forEach((count, at) => {
      const y =
        top + height - Math.min(Math.ceil((height * (stacked += count)) / most - 0.05), height);
      if (y < bottom)
        batch.add(
          surface.palette.colour(looks[drawn[at]].colour),
          edge(column),
          edge(column + 1),
          y,
          bottom - y,
        );
      bottom = Math.min(y, bottom);
    });
  });
  batch.paint(surface);
  labelScale(strip, `max ${most}`);
}

export function paintTrack(strip: Strip, picture: TrackPicture): void {
  if (picture.kind === 'marks') paintMarks(strip, picture);
  else if (picture.kind === 'counter') paintCounter(strip, picture);
  else if (picture.kind === 'summary') paintSummary(strip, picture);
  else paintSlices(strip, picture);
}
