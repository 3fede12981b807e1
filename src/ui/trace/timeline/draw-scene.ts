import type { TimeRange } from '../../../analysis/sched/thread-stats';
import { State } from '../../../base/thread-state';
import type { Result } from '../../../engine/areas';
import type { TraceInfo } from '../../../engine/trace-queries/info';
import type { PathDetails, SliceDetails } from '../../../engine/trace-queries/slices';
import type { TrackKey } from '../../../engine/trace-queries/tracks';
import { TrackPainter } from './draw-tracks';
import type { TimelineRow } from './rows';
import { hatchOf, type Surface } from './surface';

export interface Scene {
  info: TraceInfo;
  rows: TimelineRow[];
  pictures: Result<'trace', 'trackPictures'> | undefined;
  ticks: { ns: number }[];
  range: TimeRange | null;
  selectedThread: number | undefined;
  slice: SliceDetails | undefined;
  path: PathDetails | undefined;
}

const GAP_LABEL = 'Not recorded';

/** Pinned rows come last, so a thread that shows twice is found where it is pinned. */
const rowOf = ({ rows }: Scene, track: TrackKey) =>
  rows.findLast((row) => 'track' in row && row.track === track);
const middleOf = (row: TimelineRow) => row.top + row.height / 2;

function tint(
  { context }: Surface,
  colour: string,
  alpha: number,
  ...box: [number, number, number, number]
): void {
  context.fillStyle = colour;
  context.globalAlpha = alpha;
  context.fillRect(...box);
  context.globalAlpha = 1;
}

function drawRows(surface: Surface, scene: Scene): void {
  const { context, palette, width, xOf, viewport } = surface;
  const { info, pictures } = scene;
  const painter = pictures && new TrackPainter(surface, pictures.grid, info);
  const gaps = info.gaps.filter(
    ({ fromNs, toNs }) => toNs >= viewport.fromNs && fromNs <= viewport.toNs,
  );
  for (const row of scene.rows) {
    context.fillStyle = row.kind === 'group' ? palette.backdrop : palette.surface;
    context.fillRect(0, row.top, width, row.height);
    if (row.kind === 'thread' && row.thread.index === scene.selectedThread) {
      tint(surface, palette.accent, 0.09, 0, row.top, width, row.height);
    }
    for (const { ns } of scene.ticks)
      tint(surface, palette.line, 0.7, xOf(ns), row.top, 1, row.height);
    tint(surface, palette.line, 0.5, 0, row.top + row.height - 1, width, 1);
    if (row.kind === 'group') continue;
    if (row.kind === 'unrecorded') {
      drawGap(surface, row, { fromNs: 0, toNs: info.durationNs });
      continue;
    }
    const picture = pictures?.tracks.get(row.track);
    if (picture) painter?.paint(row, picture);
    for (const gap of row.kind === 'cpu' ? gaps : [])
      if (row.track === `c${gap.cpu}`) drawGap(surface, row, gap);
  }
}

function drawGap(surface: Surface, row: TimelineRow, { fromNs, toNs }: TimeRange): void {
  const { context, palette, xOf, width } = surface;
  const [left, right] = [Math.max(xOf(fromNs), 0), Math.min(xOf(toNs), width)];
  const box = [left, row.top + 2, Math.max(right - left, 1), row.height - 4] as const;
  tint(surface, palette.surface, 1, ...box);
  context.fillStyle = hatchOf(surface, palette.bad);
  context.fillRect(...box);
  const labelWidth = context.measureText(GAP_LABEL).width + 8;
  if (right - left < labelWidth + 8) return;
  tint(surface, palette.surface, 1, left + 4, row.top + 4, labelWidth, row.height - 8);
  context.fillStyle = palette['text-muted'];
  context.fillText(GAP_LABEL, left + 8, middleOf(row) + 0.5);
}

function outline(
  { context, xOf }: Surface,
  row: TimelineRow | undefined,
  { fromNs, toNs }: TimeRange,
): void {
  if (row) context.strokeRect(xOf(fromNs), row.top + 1, xOf(toNs) - xOf(fromNs), row.height - 2);
}

/** From the waker's track, or from its CPU for an interrupt, to the woken thread. */
function drawWakeup(surface: Surface, scene: Scene, { thread, waker }: SliceDetails): void {
  const { context, palette, xOf } = surface;
  const target = rowOf(scene, `t${thread}`);
  if (!waker || !target) return;
  const ofThread = waker.thread === undefined ? undefined : rowOf(scene, `t${waker.thread}`);
  const origin = ofThread ?? (waker.cpu === undefined ? undefined : rowOf(scene, `c${waker.cpu}`));
  const x = xOf(waker.ns);
  const fromY = origin ? middleOf(origin) : target.top - 14;
  const direction = Math.sign(middleOf(target) - fromY) || 1;
  const tipY = middleOf(target) - direction * (target.height / 2 - 3);
  const shaft = new Path2D(`M${x} ${fromY}V${tipY - direction * 6}`);
  const ends = new Path2D(`M${x} ${tipY}l-4.5 ${-direction * 8}h9z`);
  if (origin) ends.addPath(new Path2D(`M${x} ${fromY - 5}l5 5-5 5-5-5z`));
  for (const [colour, lineWidth] of [
    [palette.surface, 4],
    [palette.text, 1.5],
  ] as const) {
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth });
    context.stroke(shaft);
    context.stroke(ends);
    context.fill(ends);
  }
}

/** One line through time, which steps to whichever thread held things up. */
function drawPath(surface: Surface, scene: Scene, { segments }: PathDetails): void {
  const { context, palette, xOf, viewport } = surface;
  const line = new Path2D();
  const rows = new Map(
    scene.rows.flatMap((row) => (row.kind === 'thread' ? [[row.thread.index, row]] : [])),
  );
  let isJoined = false;
  for (const { thread, fromNs, toNs } of segments) {
    const row = toNs >= viewport.fromNs && fromNs <= viewport.toNs ? rows.get(thread) : undefined;
    if (row) {
      line[isJoined ? 'lineTo' : 'moveTo'](xOf(fromNs), row.top + 2);
      line.lineTo(xOf(toNs), row.top + 2);
    }
    isJoined = row !== undefined;
  }
  for (const [strokeStyle, lineWidth] of [
    [palette.surface, 4.5],
    [palette.accent, 2.5],
  ] as const) {
    Object.assign(context, { strokeStyle, lineWidth, lineJoin: 'round' }).stroke(line);
  }
}

export function drawRange(surface: Surface, range: TimeRange | null, alpha: number): void {
  if (!range) return;
  const { palette, height, xOf } = surface;
  const [left, right] = [xOf(range.fromNs), xOf(range.toNs)];
  tint(surface, palette.accent, alpha, left, 0, right - left, height);
  for (const x of [left, right]) tint(surface, palette.accent, 1, x - 0.5, 0, 1, height);
}

export function drawScene(surface: Surface, scene: Scene): void {
  const { slice, path } = scene;
  drawRows(surface, scene);
  drawRange(surface, scene.range, 0.08);
  if (slice && !path) {
    Object.assign(surface.context, { strokeStyle: surface.palette.text, lineWidth: 1.5 });
    outline(surface, rowOf(scene, `t${slice.thread}`), slice);
    if (slice.state === State.Running && slice.cpu !== undefined)
      outline(surface, rowOf(scene, `c${slice.cpu}`), slice);
  }
  if (path) drawPath(surface, scene, path);
  else if (slice) drawWakeup(surface, scene, slice);
}
