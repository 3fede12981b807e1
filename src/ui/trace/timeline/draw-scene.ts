import { State } from '../../../base/thread-state';
import { cpuOfTrack, cpuTrack, threadOfTrack, threadTrack } from '../../../base/tracks';
import type { Target, TimeRange, TrackId } from '../../../base/tracks';
import type { Result } from '../../../engine/areas';
import type { TraceInfo } from '../../../engine/trace-queries/info';
import type { PathDetails } from '../../../engine/trace-queries/paths';
import type { SliceDetails } from '../../../engine/trace-queries/slices';
import { paintTrack } from './painters';
import { drawnTrackOf, lineHeight, type TimelineRow, type TrackRow } from './rows';
import { hatchOf, type Surface } from './surface';

export interface Scene {
  info: TraceInfo;
  rows: TimelineRow[];
  pictures: Result<'trace', 'trackPictures'> | undefined;
  ticks: { ns: number }[];
  range: TimeRange | null;
  selectedTrack: TrackId | undefined;
  /** The selected slice of a thread, or of another track. */
  slice: SliceDetails | undefined;
  point: Target | undefined;
  path: PathDetails | undefined;
  span: TimeRange | undefined;
}

const GAP_LABEL = 'Not recorded';
const STRIP_PIXELS = { top: 4, bottom: 2 };

/** Pinned rows come last, so a track that shows twice is found where it is pinned. */
const rowOf = ({ rows }: Scene, track: TrackId) =>
  rows.findLast((row) => row.kind === 'track' && row.track === track);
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

/** A picture may outlast a track that the user has removed. */
function layersIn({ info, pictures }: Pick<Scene, 'info' | 'pictures'>, row: TimelineRow) {
  const drawn = drawnTrackOf(row);
  return ((drawn && pictures?.rows.get(drawn)) ?? []).flatMap((picture) => {
    const track = info.tracks.find(({ id }) => id === picture.track);
    return track ? { picture, track } : [];
  });
}

/** Lays the row's tracks out in their bands, and paints them. */
function drawTracks(
  surface: Surface,
  { info, pictures }: Scene,
  row: TimelineRow & TrackRow,
): void {
  if (!pictures) return;
  const layers = layersIn({ info, pictures }, row);
  const line = lineHeight(surface.rem);
  const top =
    row.top + 2 + (layers.some(({ track }) => track.band === 'top') ? STRIP_PIXELS.top : 0);
  const linesTop = row.top + row.height - 1 - line * row.lines.length;
  const bottom = linesTop - STRIP_PIXELS.bottom;
  for (const { picture, track } of layers) {
    const bands = {
      main: { top, height: bottom - top },
      top: { top: row.top + 1, height: STRIP_PIXELS.top },
      bottom: { top: bottom, height: STRIP_PIXELS.bottom },
      below: { top: linesTop + line * row.lines.indexOf(track.id), height: line - 1 },
    };
    paintTrack({ surface, grid: pictures.grid, track, ...bands[track.band] }, picture);
  }
}

function drawRows(surface: Surface, scene: Scene): void {
  const { context, palette, width, xOf, viewport } = surface;
  const { info } = scene;
  const gaps = info.gaps.filter(
    ({ fromNs, toNs }) => toNs >= viewport.fromNs && fromNs <= viewport.toNs,
  );
  for (const row of scene.rows) {
    context.fillStyle =
      row.kind === 'group' ? palette.colour('backdrop') : palette.colour('surface');
    context.fillRect(0, row.top, width, row.height);
    if (row.kind === 'track' && row.track === scene.selectedTrack)
      tint(surface, palette.colour('accent'), 0.09, 0, row.top, width, row.height);
    for (const { ns } of scene.ticks)
      tint(surface, palette.colour('line'), 0.7, xOf(ns), row.top, 1, row.height);
    tint(surface, palette.colour('line'), 0.5, 0, row.top + row.height - 1, width, 1);
    if (row.kind === 'unrecorded') drawGap(surface, row, { fromNs: 0, toNs: info.durationNs });
    for (const { picture, track } of row.kind === 'group' ? layersIn(scene, row) : [])
      paintTrack(
        { surface, grid: scene.pictures!.grid, track, top: row.top + 2, height: row.height - 3 },
        picture,
      );
    if (row.kind !== 'track') continue;
    drawTracks(surface, scene, row);
    const cpu = cpuOfTrack(row.track);
    for (const gap of cpu === undefined ? [] : gaps)
      if (gap.cpu === cpu) drawGap(surface, row, gap);
  }
}

function drawGap(surface: Surface, row: TimelineRow, { fromNs, toNs }: TimeRange): void {
  const { context, palette, xOf, width } = surface;
  const [left, right] = [Math.max(xOf(fromNs), 0), Math.min(xOf(toNs), width)];
  const box = [left, row.top + 2, Math.max(right - left, 1), row.height - 4] as const;
  tint(surface, palette.colour('surface'), 1, ...box);
  context.fillStyle = hatchOf(surface, palette.colour('bad'));
  context.fillRect(...box);
  const labelWidth = context.measureText(GAP_LABEL).width + 8;
  if (right - left < labelWidth + 8) return;
  tint(surface, palette.colour('surface'), 1, left + 4, row.top + 4, labelWidth, row.height - 8);
  context.fillStyle = palette.colour('text-muted');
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
  const target = rowOf(scene, threadTrack(thread));
  if (!waker || !target) return;
  const ofThread = waker.thread === undefined ? undefined : rowOf(scene, threadTrack(waker.thread));
  const origin =
    ofThread ?? (waker.cpu === undefined ? undefined : rowOf(scene, cpuTrack(waker.cpu)));
  const x = xOf(waker.ns);
  const fromY = origin ? middleOf(origin) : target.top - 14;
  const direction = Math.sign(middleOf(target) - fromY) || 1;
  const tipY = middleOf(target) - direction * (target.height / 2 - 3);
  const shaft = new Path2D(`M${x} ${fromY}V${tipY - direction * 6}`);
  const ends = new Path2D(`M${x} ${tipY}l-4.5 ${-direction * 8}h9z`);
  if (origin) ends.addPath(new Path2D(`M${x} ${fromY - 5}l5 5-5 5-5-5z`));
  for (const [colour, lineWidth] of [
    [palette.colour('surface'), 4],
    [palette.colour('text'), 1.5],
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
    scene.rows.flatMap((row) => (row.kind === 'track' ? [[threadOfTrack(row.track), row]] : [])),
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
    [palette.colour('surface'), 4.5],
    [palette.colour('accent'), 2.5],
  ] as const) {
    Object.assign(context, { strokeStyle, lineWidth, lineJoin: 'round' }).stroke(line);
  }
}

export function drawRange(surface: Surface, range: TimeRange | null, alpha: number): void {
  if (!range) return;
  const { palette, height, xOf } = surface;
  const [left, right] = [xOf(range.fromNs), xOf(range.toNs)];
  tint(surface, palette.colour('accent'), alpha, left, 0, right - left, height);
  for (const x of [left, right]) tint(surface, palette.colour('accent'), 1, x - 0.5, 0, 1, height);
}

export function drawScene(surface: Surface, scene: Scene): void {
  const { slice, point, path } = scene;
  drawRows(surface, scene);
  drawRange(surface, scene.range, 0.08);
  Object.assign(surface.context, { strokeStyle: surface.palette.colour('text'), lineWidth: 1.5 });
  if (point) outline(surface, rowOf(scene, point.track), point);
  if (scene.span && scene.selectedTrack)
    outline(surface, rowOf(scene, scene.selectedTrack), scene.span);
  else if (slice && !path) {
    outline(surface, rowOf(scene, threadTrack(slice.thread)), slice);
    if (slice.state === State.Running && slice.cpu !== undefined)
      outline(surface, rowOf(scene, cpuTrack(slice.cpu)), slice);
  }
  if (path) drawPath(surface, scene, path);
  else if (slice) drawWakeup(surface, scene, slice);
}
