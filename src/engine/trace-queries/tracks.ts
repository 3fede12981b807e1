import { CounterDetail, type CounterPicture } from '../../analysis/counter-detail';
import { LevelOfDetail, type Grid, type LanePicture } from '../../analysis/level-of-detail';
import type {
  CounterTrack,
  MarksTrack,
  SpansTrack,
  StatesTrack,
  Track,
} from '../../analysis/track';
import { CpuUse } from '../../base/thread-state';
import { cpuTrack, pidOfSummary, threadTrack, type TrackId } from '../../base/tracks';
import { currentAnalysis } from '../open-analysis';
import { layersOf, type Layer } from './track-rows';

/** Its slices hold the index of a look. `names` has an entry for each, in a track of spans. */
export type SlicesPicture = LanePicture & { names?: (string | undefined)[] };

/** The columns that hold a mark. Where marks are drawn by density, each has a bar of `width` columns. */
export interface MarksPicture {
  columns: number[];
  bars?: { width: number; shares: number[] };
}

/** Many lanes in one: for each `stride` columns, how many had each look on average. */
export interface SummaryPicture {
  stride: number;
  counts: Float32Array;
  /** The count that fills the height, if it is fixed. */
  full?: number;
}

/** `track` is the id of the track that it draws a lane of. */
export type TrackPicture = { track: string } & (
  | ({ kind: 'states' | 'spans' } & SlicesPicture)
  | ({ kind: 'marks' } & MarksPicture)
  | ({ kind: 'counter' } & CounterPicture)
  | ({ kind: 'summary' } & SummaryPicture)
);

function onceForEach<Key extends Track, Value>(make: (track: Key) => Value) {
  const made = new WeakMap<Key, Value>();
  return (track: Key) => {
    if (!made.has(track)) made.set(track, make(track));
    return made.get(track)!;
  };
}

const levelOf = onceForEach(
  (track: StatesTrack | SpansTrack) =>
    new LevelOfDetail(track.lanes, track.looks.length, track.lookOf),
);
const detailOf = onceForEach(
  (track: CounterTrack) => new CounterDetail(track.lanes, track.numberOf),
);

function marksPicture({ lanes, density }: MarksTrack, lane: number, grid: Grid): MarksPicture {
  const { fromNs, stepNs } = grid;
  const [columns, counts]: number[][] = [[], []];
  // Sampled at its period, a column narrower than that holds one sample or none, so each sample fills its period.
  const width = Math.max(Math.ceil((density?.periodNs ?? 0) / stepNs), 1);
  let next = Math.max(lanes.sliceAt(lane, fromNs - 0.5) + 1, lanes.first[lane]);
  while (next < lanes.end[lane]) {
    const column = Math.max(Math.floor((lanes.startNs(next) - fromNs) / stepNs), 0);
    if (column >= grid.columns) break;
    const after = Math.max(lanes.sliceAt(lane, fromNs + (column + 1) * stepNs), next) + 1;
    columns.push(column);
    counts.push(after - next);
    next = after;
  }
  if (!density) return { columns };
  const full = density.periodNs ? Math.max(stepNs / density.periodNs, 1) : Math.max(...counts);
  return { columns, bars: { width, shares: counts.map((count) => Math.min(count / full, 1)) } };
}

function slicesPicture(track: StatesTrack | SpansTrack, lane: number, grid: Grid): SlicesPicture {
  const picture = levelOf(track).picture(lane, grid);
  const { slices } = picture;
  const names: SlicesPicture['names'] = track.kind === 'spans' ? [] : undefined;
  for (let at = 2; at < slices.length; at += 3) {
    if (track.kind === 'spans') names?.push(track.nameOf(slices[at]));
    slices[at] = track.lookOf(slices[at]);
  }
  return { ...picture, names };
}

function pictureOf({ track, lane }: Layer, grid: Grid): TrackPicture {
  if (track.kind === 'marks')
    return { track: track.id, kind: track.kind, ...marksPicture(track, lane, grid) };
  if (track.kind === 'counter')
    return { track: track.id, kind: track.kind, ...detailOf(track).picture(lane, grid) };
  return { track: track.id, kind: track.kind, ...slicesPicture(track, lane, grid) };
}

/** A summary gets a wider column for each this many lanes, so that its cost stays bounded. */
const LANES_PER_STRIDE = 32;

function summaryPicture(pid: number, grid: Grid, mainId?: string): TrackPicture[] {
  const analysis = currentAnalysis();
  const rows =
    pid === 0
      ? Array.from(analysis.schedule.cpus.first.keys(), cpuTrack)
      : analysis.threads
          .filter((thread) => thread.pid === pid)
          .map(({ index }) => threadTrack(index));
  const layers = rows.flatMap((row) =>
    layersOf(analysis, row, mainId).filter(({ track }) => track.band === 'main'),
  );
  const track = layers.at(0)?.track;
  if (track?.kind !== 'states' && track?.kind !== 'spans') return [];
  const stride =
    2 ** Math.min(Math.ceil(Math.log2(Math.ceil(layers.length / LANES_PER_STRIDE))), 5);
  const wide = {
    fromNs: grid.fromNs,
    stepNs: stride * grid.stepNs,
    columns: Math.ceil(grid.columns / stride),
  };
  const { length } = track.looks;
  const counts = new Float32Array(wide.columns * length);
  for (const { lane } of layers)
    levelOf(track).eachColumn(lane, wide, (column, timeNs) => {
      for (let look = 0; look < length; look++)
        counts[column * length + look] += timeNs[look] / wide.stepNs;
    });
  return [
    {
      track: track.id,
      kind: 'summary',
      stride,
      counts,
      full: pid === 0 ? layers.length : undefined,
    },
  ];
}

/** `mainId` picks among the main tracks of a row that has several. */
export function trackPictures(rows: readonly TrackId[], grid: Grid, mainId?: string) {
  const picturesOf = (id: TrackId) => {
    const pid = pidOfSummary(id);
    if (pid !== undefined) return summaryPicture(pid, grid, mainId);
    return layersOf(currentAnalysis(), id, mainId).map((layer) => pictureOf(layer, grid));
  };
  return { grid, rows: new Map(rows.map((id) => [id, picturesOf(id)])) };
}

/** For each column of the whole trace, how many CPUs were busy on average. */
export function overview(columns: number): Float32Array {
  const { schedule, tracks } = currentAnalysis();
  const { cpus, trace } = schedule;
  const cpuUse = tracks.find(({ id }) => id === 'cpu-use');
  const grid = { fromNs: 0, stepNs: trace.durationNs / columns, columns };
  const busy = new Float32Array(columns);
  for (let cpu = 0; cpuUse?.kind === 'spans' && cpu < cpus.count; cpu++) {
    levelOf(cpuUse).eachColumn(
      cpu,
      grid,
      (column, timeNs) => (busy[column] += timeNs[CpuUse.Busy] / grid.stepNs),
    );
  }
  return busy;
}
