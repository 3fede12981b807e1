import { CounterDetail, type CounterPicture } from '../../analysis/counter-detail';
import type { Lanes } from '../../analysis/lanes';
import { LevelOfDetail, type Grid, type LanePicture } from '../../analysis/level-of-detail';
import type { CounterTrack, SpansTrack, StatesTrack, Track } from '../../analysis/track';
import { CpuUse } from '../../base/thread-state';
import type { TrackId } from '../../base/tracks';
import { currentAnalysis } from '../open-analysis';
import { layersOf, type Layer } from './track-rows';

/** Its slices hold the index of a look. `names` has an entry for each, in a track of spans. */
export type SlicesPicture = LanePicture & { names?: (string | undefined)[] };

/** `track` is the id of the track that it draws a lane of. */
export type TrackPicture = { track: string } & (
  | ({ kind: 'states' | 'spans' } & SlicesPicture)
  | { kind: 'marks'; columns: number[] }
  | ({ kind: 'counter' } & CounterPicture)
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

function markedColumns(marks: Lanes, lane: number, { fromNs, stepNs, columns }: Grid): number[] {
  const marked: number[] = [];
  let next = Math.max(marks.sliceAt(lane, fromNs - 0.5) + 1, marks.first[lane]);
  while (next < marks.end[lane]) {
    const column = Math.max(Math.floor((marks.startNs(next) - fromNs) / stepNs), 0);
    if (column >= columns) break;
    marked.push(column);
    next = Math.max(marks.sliceAt(lane, fromNs + (column + 1) * stepNs), next) + 1;
  }
  return marked;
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
    return { track: track.id, kind: track.kind, columns: markedColumns(track.lanes, lane, grid) };
  if (track.kind === 'counter')
    return { track: track.id, kind: track.kind, ...detailOf(track).picture(lane, grid) };
  return { track: track.id, kind: track.kind, ...slicesPicture(track, lane, grid) };
}

/** `mainId` picks among the main tracks of a row that has several. */
export function trackPictures(rows: readonly TrackId[], grid: Grid, mainId?: string) {
  const picturesOf = (id: TrackId) =>
    layersOf(currentAnalysis(), id, mainId).map((layer) => pictureOf(layer, grid));
  return { grid, rows: new Map(rows.map((id) => [id, picturesOf(id)])) };
}

/** For each column of the whole trace, how many CPUs were busy on average. */
export function overview(columns: number): Float32Array {
  const { schedule, tracks } = currentAnalysis();
  const { cpus, trace } = schedule;
  const cpuUse = tracks.find(({ lanes }) => lanes === cpus);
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
